// Arithmetic and conversions by the type of a value's components, for values that HLSL's operators do not take.
#pragma once
#include <vk/spirv.h>

namespace vk {
namespace detail {

template <uint opcode, typename Result, typename A>
[[vk::ext_instruction(opcode)]] Result unary(A a);

template <uint opcode, typename Result, typename A, typename B>
[[vk::ext_instruction(opcode)]] Result binary(A a, B b);

template <typename T>
struct Number {
    static const bool isFloat = T(1) / T(2) > T(0);
    static const bool isSigned = T(T(0) - T(1)) < T(0);
};

template <uint bytes> struct Unsigned;
template <> struct Unsigned<4> { using Type = uint; };
template <> struct Unsigned<8> { using Type = uint64_t; };
#if __HLSL_ENABLE_16_BIT
template <> struct Unsigned<2> { using Type = uint16_t; };
#endif

// Converts to a scalar, vector or matrix.
template <typename From, typename To, typename Result>
struct Conversion {
    template <typename Value>
    static Result apply(Value value) { return (Result)value; }
};

// Converts to a cooperative matrix.
template <typename From, typename To, typename Component, typename MatrixScope, typename Rows, typename Columns, typename Use>
struct Conversion<From, To, vk::SpirvOpaqueType<OpTypeCooperativeMatrixKHR, Component, MatrixScope, Rows, Columns, Use> > {
    template <typename T>
    using Matrix = vk::SpirvOpaqueType<OpTypeCooperativeMatrixKHR, T, MatrixScope, Rows, Columns, Use>;

    static const bool fromFloat = Number<From>::isFloat;
    static const bool toFloat = Number<To>::isFloat;
    static const bool fromSigned = Number<From>::isSigned;
    static const bool toSigned = Number<To>::isSigned;
    static const uint opcode = fromFloat && !toFloat        ? (toSigned ? OpConvertFToS : OpConvertFToU)
                               : toFloat && !fromFloat      ? (fromSigned ? OpConvertSToF : OpConvertUToF)
                               : sizeof(From) == sizeof(To) ? (fromSigned == toSigned ? OpCopyObject : OpBitcast)
                               : toFloat                    ? OpFConvert
                               : fromSigned                 ? OpSConvert
                                                            : OpUConvert;

    template <typename Value>
    static Matrix<Component> apply(Value value) {
        // OpUConvert gives only unsigned integers.
        if (opcode == OpUConvert && toSigned)
            return unary<OpBitcast, Matrix<Component> >(unary<opcode, Matrix<typename Unsigned<sizeof(To)>::Type> >(value));
        return unary<opcode, Matrix<Component> >(value);
    }
};

} // namespace detail

namespace util {

template <typename Component>
struct ArithmeticSelector {
    static const bool isFloat = detail::Number<Component>::isFloat;
    static const uint integerDivision = detail::Number<Component>::isSigned ? detail::OpSDiv : detail::OpUDiv;

    template <typename T> static T Negate(T a) { return detail::unary<isFloat ? detail::OpFNegate : detail::OpSNegate, T>(a); }
    template <typename T> static T Add(T a, T b) { return detail::binary<isFloat ? detail::OpFAdd : detail::OpIAdd, T>(a, b); }
    template <typename T> static T Sub(T a, T b) { return detail::binary<isFloat ? detail::OpFSub : detail::OpISub, T>(a, b); }
    template <typename T> static T Mul(T a, T b) { return detail::binary<isFloat ? detail::OpFMul : detail::OpIMul, T>(a, b); }
    template <typename T> static T Div(T a, T b) { return detail::binary<isFloat ? detail::OpFDiv : integerDivision, T>(a, b); }
};

template <typename From, typename To>
struct ConversionSelector {
    template <typename Result, typename Value>
    static Result Convert(Value value) { return detail::Conversion<From, To, Result>::apply(value); }
};

} // namespace util
} // namespace vk
