// `mips` survives a copy, a parameter, a struct and an array: levels 1 to 4 come from registers 1 to 4.
// golden-lines: OpLoad OpAccessChain OpImageFetch
// golden: spirv -T ps_6_0
// golden-lines: '(i32 57' '(i32 66'
// golden: dxil -T ps_6_0
// golden-defines: SHAPE=Texture1D LOCATION=uint
// golden-defines: SHAPE=Texture1DArray|Texture2D LOCATION=uint2
// golden-defines: SHAPE=Texture2DArray|Texture3D LOCATION=uint3
SHAPE<float> copied : register(t1);
SHAPE<float> passed : register(t2);
SHAPE<float> held : register(t3);
SHAPE<float> listed[2] : register(t4);

struct Holder { SHAPE<float> image; };

float fetch(SHAPE<float> image) { return image.mips[2][(LOCATION)7]; }

float4 main(nointerpolation uint index : INDEX) : SV_Target {
    SHAPE<float> copy = copied;
    Holder holder = { held };
    LOCATION at = 7;
    return float4(copy.mips[1][at], fetch(passed), holder.image.mips[3][at], listed[index].mips[4][at]);
}
