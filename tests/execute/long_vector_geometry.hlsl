// The functions of whole vectors take long ones.
// profile: cs_6_9
// interpret: dxil
// spirv flags: -fvk-use-dx-layout
// tolerance: 1e-5
RWStructuredBuffer<vector<float, 5> > Out : register(u0);
StructuredBuffer<vector<float, 5> > In : register(t1); // data: 3.0 0.0 0.0 0.0 -4.0  0.0 0.0 0.0 0.0 1.0

[numthreads(1, 1, 1)]
void main() {
    vector<float, 5> ray = In[0], up = In[1];
    Out[0] = length(ray) * up + distance(ray, -4 * up); // => 3.0 3.0 3.0 3.0 8.0
    Out[1] = normalize(ray);                            // => 0.6 0.0 0.0 0.0 -0.8
    Out[2] = reflect(ray, up);                          // => 3.0 0.0 0.0 0.0 4.0
    Out[3] = faceforward(ray, up, up) + faceforward(up, ray, up); // => -3.0 0.0 0.0 0.0 5.0
    Out[4] = refract(ray / 5, up, 4.0 / 3);             // => 0.8 0.0 0.0 0.0 -0.6
    Out[5] = refract(ray / 5, up, 2);                   // => 0.0*5
}
