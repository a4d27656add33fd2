// Values where control parts and merges. `id` is 3, 4, 5.

RWBuffer<int> Out;

int clamped(int value, int limit) {
    if (value > limit)
        return limit;
    int doubled = value * 2;
    Out[9] = doubled;  // => value = 4; limit = 9; doubled = 8
    return doubled;
}

[numthreads(1, 1, 1)]
void main(int3 id : SV_GroupID) {
    int chosen = id.x + 10;
    int dead = id.x + 20;
    Out[0] = chosen + dead;  // => chosen = 13; dead = 23

    // It becomes a `select`, of which one is never used.
    if (id.y > 100) {
        chosen = id.z + 30;
        dead = 1;
    }
    Out[1] = chosen;  // => chosen = 13; dead ~ 23

    // The last value that is computed is not the variable's.
    dead = id.y * 11;
    Out[2] = 0;  // => dead ~ 44

    int known = 1;
    if (id.x == 0) {
        known = 2;
        Out[3] = known;
    } else {
        int chosen = id.z - 1;
        Out[4] = chosen;  // => known = 1; chosen = 4
        known = 3;
    }
    Out[5] = chosen;  // => known ~ 3; chosen = 13

    bool isLarge = id.z > 4;
    int late;
    Out[6] = isLarge;  // => isLarge = 1; late ~ _
    late = clamped(id.z, 2) + clamped(id.y, 9);
    Out[7] = late;  // => late = 10; no doubled
}
