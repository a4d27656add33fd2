// Cases that run on into the next, a default in the middle, and jumps out of a switch.
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<int> In : register(t1); // data: 0..8

int path(int selector) {
    int trace = 0;
    switch (selector) {
    case 0:
        trace = 1;
    case 1:
    case 2:
        trace = trace * 10 + 2;
        if (selector == 2) break;
    default:
        trace = trace * 10 + 3;
    case 4:
        trace = trace * 10 + 4;
        break;
    case 5:
        return -5;
    case 6:
        int late;
        late = 6;
        trace = late;
    case 7:
        late = 7;
        trace = trace * 10 + late;
    }
    return trace;
}

[numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < 8; i++) Out[i] = path(In[i]);  // => 1234 234 2 34 4 -5 67 7
    Out[8] = path(0) + path(3);                        // => 1268

    int sum = 0;
    for (int j = 0; j < In[5]; j++) {
        switch (j) {
        case 1: continue;
        case 2: sum += 100;
        case 3: break;
        }
        sum += 1;
    }
    Out[9] = sum;                                      // => 104
}
