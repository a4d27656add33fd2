// Run-time indices into vectors, matrices and nested arrays, in every kind of memory.
// spirv flags: -fvk-use-dx-layout
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0 1 2 3

struct Cell {
    bool flag;
    int2x3 grid;
    int3 list[2];
};

groupshared Cell cells[3];
static const int3 table[2][2] = {{int3(1, 2, 3), int3(4, 5, 6)}, {int3(7, 8, 9), int3(10, 11, 12)}};
static const bool odd[4] = {false, true, false, true};

[numthreads(1, 1, 1)]
void main() {
    int zero = In[0], one = In[1], two = In[2], three = In[3];
    int4 v = int4(10, 20, 30, 40);
    v[two] = 5;
    Out[0] = v[three] + v.z;  // => 45

    int2x3 m = int2x3(1, 2, 3, 4, 5, 6);
    m[one][two] = 60;
    Out[1] = m[one].z + m[zero][one];  // => 62

    cells[two].flag = true;
    cells[two].grid = m;
    cells[two].list[zero] = int3(7, 8, 9);
    cells[two].list[one] = int3(70, 80, 90);
    cells[one] = cells[two];
    cells[one].grid[zero][one] = -2;
    cells[one].list[one][zero] = -70;
    Out[2] = cells[1].flag;  // => 1
    Out[3] = cells[1].grid._12 * 100 + cells[2].grid._12;  // => -198
    Out[4] = cells[1].list[1].x + cells[two].list[zero][two];  // => -61

    Out[5] = table[one][zero].y;  // => 8
    Out[6] = table[zero][one][two];  // => 6
    Out[7] = odd[three] * 10 + odd[two];  // => 10
}
