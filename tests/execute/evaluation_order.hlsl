// Each operand and index is evaluated once, and only if it is needed.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..4

static int trace;
int note(int digit) { trace = trace * 10 + digit; return digit; }
int taken() { int result = trace; trace = 0; return result; }
void set(out int x, int value) { x = value; }

[numthreads(1, 1, 1)]
void main() {
    int list[4] = { 10, 20, 30, 40 };
    int sum = note(1) + note(2) * note(3);
    Out[0] = taken();                            // => 123
    list[note(1)] += 5;
    list[note(2)]++;
    Out[1] = taken();                            // => 12
    Out[2] = list[1] + list[2];                  // => 56

    bool either = note(In[1]) || note(2);
    bool each = note(In[0]) && note(3);
    int chosen = In[1] ? note(4) : note(5);
    Out[3] = taken();                            // => 104

    int i = In[0];
    set(list[i++], 99);
    Out[4] = list[0] + i;                        // => 100
    int2 doubled = note(7).xx;
    Out[5] = taken();                            // => 7
    Out[6] = (note(1), note(2)) + taken();       // => 14

    int a, b;
    a = b = In[3];
    Out[7] = a++ * 10 + --b;                     // => 32
    int2 v = int2(1, 2) * In[1];
    v.yx = v;
    Out[8] = v.x * 10 + v.y;                     // => 21
}
