// Parameters are copied in and out, overloads go by type, and `&&`, `||` and `?:` skip what they do not need.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..4
static int calls = 0;

int count(int value) { calls++; return value; }
void swap(inout int a, inout int b) { int old = a; a = b; b = old; }
void split(float value, out int whole, out float2 parts) { whole = value; parts = float2(whole, value - whole); }
int sum(int values[3]) { values[0] += values[1]; return values[0] + values[2]; }
int which(int) { return 1; }
int which(uint) { return 2; }
int which(float2) { return 3; }

[numthreads(1, 1, 1)]
void main() {
    uint n = 0;
    int3 digits = int3(In[1], In[2], In[3]);
    swap(digits.x, digits[In[2]]);
    Out[n++] = dot(digits, int3(100, 10, 1));  // => 321

    float whole;
    float4 parts = 0;
    split(In[2] + 0.75, whole, parts.wy);
    Out[n++] = whole + 10 * parts.w + 400 * parts.y;  // => 322

    int values[3] = { digits };
    Out[n++] = sum(values);                                            // => 6
    Out[n++] = values[0];                                              // => 3
    Out[n++] = 100 * which(In[0]) + 10 * which(1u) + which(parts.xy);  // => 123

    Out[n++] = count(In[0]) && count(1);     // => 0
    Out[n++] = count(In[1]) || count(1);     // => 1
    Out[n++] = In[0] ? count(5) : count(6);  // => 6
    Out[n++] = calls;                        // => 3
}
