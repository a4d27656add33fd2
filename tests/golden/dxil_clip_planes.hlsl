// Each plane adds an output after the declared ones: the dot product of the plane and the position.
// golden: dxil -T vs_6_0
// golden: diagnostics -T vs_6_0 -E unplaced
struct Planes { float4 sides[2]; };
ConstantBuffer<Planes> planes;
float4 ground;

[clipplanes(ground, planes.sides[1])]
float4 main(float4 position : POSITION, out float shade : SHADE) : SV_Position {
    shade = 1;
    return position;
}

[clipplanes(ground)]
float4 unplaced() : COLOR { return 0; }
