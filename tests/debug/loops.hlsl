// Values from one iteration to the next. `id` is 3, 4, 5.

RWBuffer<int> Out;

[numthreads(1, 1, 1)]
void main(int3 id : SV_GroupID) {
    int sum = 0;
    int previous = -1;
    for (int i = 0; i < id.x; i++) {
        Out[i] = sum;  // => i = 0; sum = 0; previous ~ -1 | i = 1; sum = 4; previous ~ 0 | i = 2; sum = 9; previous ~ 4
        previous = sum;
        sum += i + id.y;
    }
    Out[3] = sum;  // => sum = 15; previous ~ 9

    [unroll] for (int j = 1; j < 3; j++) {
        int term = j * id.z;
        sum += term;
        Out[4] = sum;  // => j = 1; term = 5; sum = 20 | j = 2; term = 10; sum = 30
    }

    int last = 0;
    int count = 0;
    while (true) {
        count++;
        if (count == 2)
            continue;
        last = count * 100;
        if (count == id.y)
            break;
        Out[5] = count;  // => count = 1; last ~ 100 | count = 3; last ~ 300
    }
    Out[6] = count;  // => count = 4; last ~ 400
}
