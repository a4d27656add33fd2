// Beside another type an enum has no sign of its own, whatever its base.
RWStructuredBuffer<float> Out;
StructuredBuffer<int> In; // data: -7 3

enum Size : uint { Border = 1, Tile = 3 };

[numthreads(1, 1, 1)]
void main() {
    int offset = In[0];
    Size size = (Size)In[1];
    Out[0] = offset * Tile;                // => -21
    Out[1] = offset < size;                // => 1
    Out[2] = size - 5;                     // => -2
    Out[3] = offset * (Tile - Border);     // => -14
    Out[4] = offset * -Tile;               // => 21
    Out[5] = min(offset, Tile);            // => -7
    Out[6] = offset < 0 ? offset : size;   // => -7
    Out[7] = (int64_t)offset * size;       // => -21
    Out[8] = (uint)offset > size;          // => 1
    Out[9] = offset /= Tile;               // => -2
}
