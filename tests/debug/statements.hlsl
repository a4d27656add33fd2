// Each statement is a place to stop, though it does nothing. So are a loop's test and step, and a function's last brace.
// stops: 12 13 14 15 17 18 20 20 21 7 8 20 20 21 7 8 20 20 23 25 26 30 31

RWBuffer<int> Out;

void idle(int unused) {
    int nothing;
}

[numthreads(1, 1, 1)]
void main(uint3 id : SV_GroupID) {
    int constant = 2;
    int copy = constant;
    int unused = id.x * 5;
    if (id.x == 0)
        copy = 9;
    else if (id.y == 4) {
        copy;
    }
    for (int i = 0; i < 2; i++)
        idle(i);

    switch (id.z) {
    case 5:
        unused += 1;
        break;
    default:
        unused = 0;
    }
    Out[0] = copy;  // => id ~ 3 4 5; constant = 2; copy = 2; unused ~ 16; no i
}
