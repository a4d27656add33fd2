// `GetDimensions` of each kind of resource.
RWStructuredBuffer<uint4> Out;
Texture1DArray<float> Lines; // size: 8x1x5
Texture2D<float> Plane;
Texture3D<float> Volume;
TextureCubeArray<float> Cubes;
Texture2DMSArray<float> Samples;
RWTexture2D<float> Image; // size: 3x7
StructuredBuffer<int2> Pairs; // data: 0*10
ByteAddressBuffer Bytes; // data: 0*12
Buffer<float4> Texels; // data: 0*24

[numthreads(1, 1, 1)]
void main() {
    uint a, b, c, d;
    Lines.GetDimensions(1, a, b, c);
    Out[0] = uint4(a, b, c, 0);   // => 4 5 3 0
    Plane.GetDimensions(a, b);
    Image.GetDimensions(c, d);
    Out[1] = uint4(a, b, c, d);   // => 8 4 3 7
    Volume.GetDimensions(1, a, b, c, d);
    Out[2] = uint4(a, b, c, d);   // => 4 2 2 3
    Cubes.GetDimensions(2, a, b, c, d);
    Out[3] = uint4(a, b, c, d);   // => 1 1 2 3
    Samples.GetDimensions(a, b, c, d);
    Out[4] = uint4(a, b, c, d);   // => 8 4 3 4
    Pairs.GetDimensions(a, b);
    Bytes.GetDimensions(c);
    Texels.GetDimensions(d);
    Out[5] = uint4(a, b, c, d);   // => 5 8 48 6
    float width, height;
    Plane.GetDimensions(width, height);
    Out[6] = 2 * width / height;  // => 4*4
}
