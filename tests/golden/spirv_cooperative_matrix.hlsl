// The built-in header for cooperative matrices, which is inline SPIR-V throughout.
// golden-lines: OpCapability OpExtension OpMemoryModel Cooperative
// golden: spirv -T cs_6_2 -fspv-target-env=vulkan1.3
#include "vk/khr/cooperative_matrix.h"

RWStructuredBuffer<float> numbers;

[numthreads(32, 1, 1)]
void main() {
    using A = vk::khr::CooperativeMatrixA<float, vk::ScopeSubgroup, 16, 8>;
    using B = vk::khr::CooperativeMatrixB<float, vk::ScopeSubgroup, 8, 16>;
    using Sum = vk::khr::CooperativeMatrixAccumulator<float, vk::ScopeSubgroup, 16, 16>;
    A a = A::Load<vk::CooperativeMatrixLayoutRowMajorKHR>(numbers, 0, 8);
    B b = B::Load<vk::CooperativeMatrixLayoutRowMajorKHR>(numbers, 128, 16);
    Sum sum = vk::khr::cooperativeMatrixMultiplyAdd(a, b, Sum::Splat(1));
    sum.Store<vk::CooperativeMatrixLayoutRowMajorKHR>(numbers, 256, 16);
}
