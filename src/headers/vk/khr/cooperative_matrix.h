// SPV_KHR_cooperative_matrix: matrices whose components are shared out among the threads of a scope.
#pragma once
#if __SPIRV_MAJOR_VERSION__ == 1 && __SPIRV_MINOR_VERSION__ < 6
#error "cooperative matrices need -fspv-target-env=vulkan1.3"
#endif
#include <vk/opcode_selector.h>

namespace vk {
namespace detail {

static const uint StorageClassFunction = 7;
static const uint CapabilityVulkanMemoryModel = 5345;
static const uint CapabilityCooperativeMatrixKHR = 6022;

// The memory operands that make one load or store coherent. A scope follows them.
static const uint CoherentLoad = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask;
static const uint CoherentStore = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask;

template <typename Matrix, typename T>
[[vk::ext_instruction(OpCooperativeMatrixLoadKHR)]]
Matrix load([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access);

template <typename Matrix, typename T>
[[vk::ext_instruction(OpCooperativeMatrixLoadKHR)]]
Matrix load([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename P>
[[vk::ext_instruction(OpCooperativeMatrixLoadKHR)]]
Matrix loadThrough(P pointer, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename T, typename Matrix>
[[vk::ext_instruction(OpCooperativeMatrixStoreKHR)]]
void store([[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access);

template <typename T, typename Matrix>
[[vk::ext_instruction(OpCooperativeMatrixStoreKHR)]]
void store([[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename P, typename Matrix>
[[vk::ext_instruction(OpCooperativeMatrixStoreKHR)]]
void storeThrough(P pointer, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename Component, typename Matrix>
[[vk::ext_instruction(OpAccessChain)]]
Pointer<StorageClassFunction, Component> component([[vk::ext_reference]] Matrix value, uint index);

template <typename Result, typename A, typename B>
[[vk::ext_instruction(OpCooperativeMatrixMulAddKHR)]]
Result multiplyAdd(A a, B b, Result c, [[vk::ext_literal]] uint operands);

// The operands that say that all of a multiplication's components are signed, if they are.
template <typename Component>
uint signs() {
    const uint all = CooperativeMatrixOperandsMatrixASignedComponentsKHRMask | CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask |
                     CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask | CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask;
    return Number<Component>::isSigned && !Number<Component>::isFloat ? all : 0;
}

} // namespace detail

namespace khr {

// In each load and store, `stride` counts elements of the buffer from one row or column to the next, and `access`
// is a combination of MemoryAccessMask.
template <typename Component, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
struct CooperativeMatrix {
    using SpirvMatrixType =
        vk::SpirvOpaqueType<detail::OpTypeCooperativeMatrixKHR, Component, vk::integral_constant<uint, scope>,
                            vk::integral_constant<uint, rows>, vk::integral_constant<uint, columns>, vk::integral_constant<uint, use> >;
    using Arithmetic = util::ArithmeticSelector<Component>;

    static const bool hasSignedIntegerComponentType = detail::Number<Component>::isSigned && !detail::Number<Component>::isFloat;

    [[vk::ext_extension("SPV_KHR_cooperative_matrix")]]
    [[vk::ext_capability(detail::CapabilityCooperativeMatrixKHR)]]
    [[vk::ext_capability(detail::CapabilityVulkanMemoryModel)]]
    SpirvMatrixType _matrix;

    static CooperativeMatrix wrap(SpirvMatrixType value) {
        CooperativeMatrix result = { value };
        return result;
    }

    static CooperativeMatrix Splat(Component value) {
        return wrap(detail::unary<detail::OpCompositeConstruct, SpirvMatrixType>(value));
    }

    // How many of the components each thread holds.
    static uint GetLength() {
        return detail::unary<detail::OpCooperativeMatrixLengthKHR, uint>(Splat(0)._matrix);
    }

    // One of this thread's components.
    Component Get(uint index) {
        return detail::unary<detail::OpLoad, Component>(detail::component<Component>(_matrix, index));
    }

    void Set(Component value, uint index) {
        detail::binary<detail::OpStore, void>(detail::component<Component>(_matrix, index), value);
    }

    template <typename To>
    CooperativeMatrix<To, scope, rows, columns, use> cast() {
        using Result = CooperativeMatrix<To, scope, rows, columns, use>;
        return Result::wrap(util::ConversionSelector<Component, To>::template Convert<typename Result::SpirvMatrixType>(_matrix));
    }

    // These work on each component alone.
    CooperativeMatrix negate() { return wrap(Arithmetic::Negate(_matrix)); }
    CooperativeMatrix operator+(CooperativeMatrix other) { return wrap(Arithmetic::Add(_matrix, other._matrix)); }
    CooperativeMatrix operator-(CooperativeMatrix other) { return wrap(Arithmetic::Sub(_matrix, other._matrix)); }
    CooperativeMatrix operator*(CooperativeMatrix other) { return wrap(Arithmetic::Mul(_matrix, other._matrix)); }
    CooperativeMatrix operator/(CooperativeMatrix other) { return wrap(Arithmetic::Div(_matrix, other._matrix)); }
    CooperativeMatrix operator*(Component scalar) {
        return wrap(detail::binary<detail::OpMatrixTimesScalar, SpirvMatrixType>(_matrix, scalar));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) {
        return wrap(detail::load<SpirvMatrixType>(data[index], layout, stride, access));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) {
        return wrap(detail::load<SpirvMatrixType>(data[index], layout, stride, access));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        return wrap(detail::load<SpirvMatrixType>(data[index], layout, stride, access | detail::CoherentLoad, ScopeQueueFamily));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<T> data, uint stride) {
        return wrap(detail::loadThrough<SpirvMatrixType>(data, layout, stride, access | detail::CoherentLoad, ScopeWorkgroup));
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint index, uint stride) {
        detail::store(data[index], _matrix, layout, stride, access);
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        detail::store(data[index], _matrix, layout, stride, access | detail::CoherentStore, ScopeQueueFamily);
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    void Store(WorkgroupSpirvPointer<T> data, uint stride) {
        detail::storeThrough(data, _matrix, layout, stride, access | detail::CoherentStore, ScopeWorkgroup);
    }

    // The same, with no memory operands.
    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) { return Load<0, layout>(data, index, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) { return Load<0, layout>(data, index, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        return CoherentLoad<0, layout>(data, index, stride);
    }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<T> data, uint stride) { return Load<0, layout>(data, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint index, uint stride) { Store<0, layout>(data, index, stride); }

    template <CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        CoherentStore<0, layout>(data, index, stride);
    }

    template <CooperativeMatrixLayout layout, typename T>
    void Store(WorkgroupSpirvPointer<T> data, uint stride) { Store<0, layout>(data, stride); }
};

template <typename Component, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<Component, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;

template <typename Component, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<Component, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;

template <typename Component, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator = CooperativeMatrix<Component, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// a * b + c
template <typename Component, Scope scope, uint rows, uint columns, uint depth>
CooperativeMatrixAccumulator<Component, scope, rows, columns> cooperativeMatrixMultiplyAdd(
    CooperativeMatrixA<Component, scope, rows, depth> a, CooperativeMatrixB<Component, scope, depth, columns> b,
    CooperativeMatrixAccumulator<Component, scope, rows, columns> c) {
    return c.wrap(detail::multiplyAdd(a._matrix, b._matrix, c._matrix, detail::signs<Component>()));
}

// a * b + c, where the addition stops at the limits of the integer type.
template <typename Component, Scope scope, uint rows, uint columns, uint depth>
CooperativeMatrixAccumulator<Component, scope, rows, columns> cooperativeMatrixSaturatingMultiplyAdd(
    CooperativeMatrixA<Component, scope, rows, depth> a, CooperativeMatrixB<Component, scope, depth, columns> b,
    CooperativeMatrixAccumulator<Component, scope, rows, columns> c) {
    const uint operands = detail::signs<Component>() | CooperativeMatrixOperandsSaturatingAccumulationKHRMask;
    return c.wrap(detail::multiplyAdd(a._matrix, b._matrix, c._matrix, operands));
}

} // namespace khr
} // namespace vk
