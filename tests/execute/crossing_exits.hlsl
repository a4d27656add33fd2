// Exits that cross switches and loops, which SPIR-V has no branch for. Lanes take different ways.
// only: spirv
RWStructuredBuffer<uint> Out;

// A continue from inside two switches.
uint digits(uint choices) {
    uint result = 0;
    [loop] for (; choices != 0; choices >>= 2) {
        switch (choices & 1) {
        case 1:
            switch (choices & 2) {
            case 2:
                result = result * 10 + 3;
                continue;
            }
            result = result * 10 + 1;
            break;
        }
        result = result * 10 + 9;
    }
    return result;
}

// A return from inside a switch inside two loops, beside a break and a continue.
uint search(uint wanted) {
    [loop] for (uint row = 0; row < 3; row++) {
        uint column = 0;
        [loop] do {
            if (column == row)
                continue;
            if (column == 2)
                break;
            switch (row * 3 + column - wanted) {
            case 0:
                return row * 10 + column;
            }
        } while (++column < 3);
    }
    return 99;
}

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Out[lane] = digits(lane);      // => 0 19 9 3 919 1919 919 319
    Out[8 + lane] = search(lane);  // => 99 1 99 10 99 99 20 21
}
