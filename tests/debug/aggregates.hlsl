// Vectors, matrices, structs and arrays, in values and in memory, and as `inout` arguments. `id` is 3, 4, 5.

RWBuffer<float> Out;

static int calls = 40;

struct Base { int kind; };
struct Light : Base {
    float2 direction;
    RWBuffer<float> log;
    int steps[2];

    void turn(float by) {
        direction.y += by;
        Out[0] = direction.y;  // => this ~ 7 3 6 0 5; by = 2
    }
};

void bump(inout int value) {
    calls++;
    value += 1;
    Out[1] = value;  // => value ~ 9 | value ~ 6 | value ~ 21
}

[numthreads(1, 1, 1)]
void main(int3 id : SV_GroupID) {
    float3 position = id;
    float4 partly = float4(position.x + 1, position.y + 1, position.z + 1, position.x + 2) * position.xyzz;
    Out[2] = partly.x;  // => position ~ 3 4 5; partly ~ 12 20 30 25

    float2x3 rows = { position, 7, 8, 9 };
    rows._22 = position.z;
    Out[3] = rows._22;  // => rows ~ 3 4 5 7 5 9

    Light light;
    light.kind = 7;
    light.direction = position.xy;
    light.log = Out;
    light.steps[0] = 0;
    light.steps[1] = id.z;
    light.turn(2);
    light.kind++;
    bump(light.kind);
    bump(light.steps[1]);
    Out[4] = light.direction.x;  // => light ~ 9 3 6 0 6

    int table[3];
    int2 pairs[2];
    for (int i = 0; i < id.x; i++) {
        table[i] = i * 10;
        pairs[i & 1] = int2(i, id.y + i);
    }
    bump(table[id.y - 2]);
    Out[5] = table[id.x - 3] + pairs[id.x - 2].x + pairs[id.x - 3].y;  // => table = 0 10 21; pairs = 2 6 1 5; calls ~ 43
}
