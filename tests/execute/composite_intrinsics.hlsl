// The intrinsics that some target builds from simpler operations, at their edges too.
// tolerance: 1e-4
RWStructuredBuffer<float> Out;
StructuredBuffer<float> In; // data: 0..5

[numthreads(1, 1, 1)]
void main() {
    float zero = In[0], one = In[1], two = In[2], three = In[3];
    Out[0] = atan2(one, -one);                            // => 2.356194
    Out[1] = atan2(-one, -one);                           // => -2.356194
    Out[2] = atan2(-one, zero);                           // => -1.570796
    Out[3] = fmod(-5.5 * one, two);                       // => -1.5
    Out[4] = pow(-three, 2);                              // => 9
    Out[5] = ldexp(three, two);                           // => 12
    Out[6] = log10(1000 * one) + log(exp(two));           // => 5
    Out[7] = degrees(radians(90 * one)) + rcp(two);       // => 90.5
    Out[8] = step(two, two) + step(three, two);           // => 1
    Out[9] = sign(-three) * 10 + sign(zero);              // => -10

    float whole, exponent, sine, cosine;
    Out[10] = modf(-2.25 * one, whole);                   // => -0.25
    Out[11] = whole;                                      // => -2
    Out[12] = frexp(12 * one, exponent);                  // => 0.75
    Out[13] = exponent;                                   // => 4
    sincos(zero, sine, cosine);
    Out[14] = sine * 10 + cosine;                         // => 1

    float3 down = float3(0.6, -0.8, 0) * one, up = float3(0, 1, 0) * one;
    Out[15] = reflect(down, up).y;                        // => 0.8
    Out[16] = refract(down, up, 0.5).y;                   // => -0.953939
    Out[17] = length(refract(down, up, two));             // => 0
    Out[18] = faceforward(up, up, up).y;                  // => -1
    Out[19] = dst(In[2].xxxx, float4(1, 3, 5, 7)).y;      // => 6
    Out[20] = lit(one, 0.5, three).z;                     // => 0.125
    Out[21] = lit(-one, 0.5, three).y;                    // => 0
    Out[22] = determinant(float4x4(2, 0, 1, 3, 1, 1, 0, 2, 0, 3, 1, 1, 1, 0, 2, 1) * one);  // => -1
    Out[23] = isfinite(one / zero) * 10 + isfinite(one);  // => 1
    Out[24] = length(-two) + dot(two, three);             // => 8
}
