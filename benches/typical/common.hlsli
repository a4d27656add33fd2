/* What an engine's shaders share. */
#ifndef COMMON_HLSLI
#define COMMON_HLSLI

#pragma warning(disable : 3571)

#if defined(__spirv__) && __HLSL_VERSION >= 2021
#define SLOT(number) [[vk::binding(number, 0)]]
#else
#define SLOT(number)
#endif

#define CONSTANTS(name, slot) cbuffer name : register(b##slot)
#define ROOT_SIGNATURE \
    "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0), RootConstants(num32BitConstants = 4, b1), " \
    "DescriptorTable(SRV(t0, numDescriptors = 8), UAV(u0, numDescriptors = 4)), " \
    "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_LINEAR, addressU = TEXTURE_ADDRESS_CLAMP), StaticSampler(s1)"

typedef float3 Colour;

static const float PI = 3.14159265f;
static const uint LIGHTS = 4;
static const float2 TAPS[3] = { float2(-1, 0), float2(0, 1.5), float2(1, 0) };

enum Kind { SUN, LAMP = 1 << 1 };

struct Light {
    float3 position;
    uint flags;
    Colour colour;
    float range;

    bool is(Kind kind) { return (flags & kind) != 0; }
};

CONSTANTS(Frame, 0) {
    float4x4 viewProjection : packoffset(c0);
    float3x3 rotation : packoffset(c4);
    float4 eye : packoffset(c7);
    Light lights[LIGHTS] : packoffset(c8);
};

SLOT(1) SamplerState smooth : register(s0);
SLOT(2) SamplerComparisonState nearer : register(s1);

namespace maths {
    template <typename T> T square(T x) { return x * x; }
}

inline float luminance(in Colour colour) { return dot(colour, Colour(0.2126, 0.7152, 0.0722)); }
inline float luminance(float4 colour) { return luminance(colour.rgb); }

void unpack(uint bits, out float2 pair) { pair = f16tof32(uint2(bits & 0xFFFFu, bits >> 16)); }

#endif
