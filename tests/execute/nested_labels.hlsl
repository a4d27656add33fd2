// A label may stand in a nested block of its `switch`.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 1 2 3 4

int pick(int selector) {
    int sum = 0;
    switch (selector) {
        case 1: {
            int step = 1;
            sum += step;
        case 2:
            step = 10;
            sum += step;
            { default: sum += 100; break; }
        }
        case 3: int step = 1000; sum += step;
    }
    return sum;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = pick(In[0]);  // => 111
    Out[1] = pick(In[1]);  // => 110
    Out[2] = pick(In[2]);  // => 1000
    Out[3] = pick(In[3]);  // => 100
}
