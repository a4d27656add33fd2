// Common intrinsics. Each value is computed twice: from constants, then at run time.
// tolerance: 1e-4
RWStructuredBuffer<float2> Out;
StructuredBuffer<float> Zero; // data: 0

#define BOTH(expression) { float z = 0; Out[n].x = expression; z = Zero[0]; Out[n++].y = expression; }

[numthreads(1, 1, 1)]
void main() {
    uint n = 0;
    BOTH(round(z + 2.5))                                              // => 2*2
    BOTH(frac(z - 1.25))                                              // => 0.75*2
    BOTH(fmod(z - 7.5, 2))                                            // => -1.5*2
    BOTH(floor(z - 1.5) + 10 * ceil(z + 1.5) + 100 * trunc(z - 1.5))  // => -82*2
    BOTH(lerp(2, 10, z + 0.25))                                       // => 4*2
    BOTH(smoothstep(1, 5, z + 2))                                     // => 0.15625*2
    BOTH(step(z + 1, 1) + saturate(z + 7))                            // => 2*2
    BOTH(pow(z + 2, 10) * rsqrt(z + 16))                              // => 256*2
    BOTH(log(exp(z + 2)) + log10(z + 1000))                           // => 5*2
    BOTH(degrees(atan2(z + 1, -1)))                                   // => 135*2
    BOTH(sin(radians(z + 30)) + cos(z))                               // => 1.5*2
    BOTH(length(float3(z + 2, 3, 6)))                                 // => 7*2
    BOTH(normalize(float2(z + 3, 4)).y)                               // => 0.8*2
    BOTH(cross(float3(z + 1, 2, 3), float3(4, 5, 6)).y)               // => 6*2
    BOTH(reflect(float2(z + 1, -2), float2(0, 1)).y)                  // => 2*2
    BOTH(refract(float2(z + 0.6, -0.8), float2(0, 1), 0.5).x)         // => 0.3*2
    BOTH(f16tof32(f32tof16(z + 1.5)))                                 // => 1.5*2
}
