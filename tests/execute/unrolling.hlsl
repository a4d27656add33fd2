// Unrolled loops give the values of the loops that they were, however their bounds are known.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..8

int sum(int values[4], int count) {
    int total = 0;
    for (int i = 0; i < count; i++)
        total += values[i];
    return total;
}

[numthreads(1, 1, 1)]
void main() {
    int around = 0;
    [unroll] for (int x = In[5] - 1; x <= In[5] + 1; x++)
        around += x;
    Out[0] = around;                    // => 15

    int masked = 0;
    [unroll] for (int m = 0; m < (In[6] & 3); m++)
        masked += 10;
    Out[1] = masked;                    // => 20

    int squares[4];
    [unroll] for (int s = 0; s < 4; s++)
        squares[s] = In[s] * In[s];
    int before[4] = squares;
    squares[In[1]] = 100;
    Out[2] = sum(before, In[4]);        // => 14
    Out[3] = sum(squares, In[4]);       // => 113

    int found = -1;
    [unroll] for (int row = 0; row < 3; row++) {
        [unroll] for (int column = 0; column <= row; column++) {
            if (In[column] == 0)
                continue;
            if (In[row] + In[column] > 3)
                break;
            found = row * 10 + column;
        }
    }
    Out[4] = found;                     // => 21

    int capped = 0;
    [unroll(8)] for (int c = 0; c < In[3]; c++)
        capped += c;
    Out[5] = capped;                    // => 3
}
