// A call of a `vk::ext_type_def` function says what the `vk::ext_type` with its number is.
// golden: spirv -T cs_6_0
[[vk::ext_capability(39), vk::ext_type_def(1, 21)]] void defineByte([[vk::ext_literal]] int bits, [[vk::ext_literal]] int isSigned);
[[vk::ext_type_def(2, 23)]] void defineBytes([[vk::ext_reference]] vk::ext_type<1> part, [[vk::ext_literal]] int count);
[[vk::ext_instruction(124)]] vk::ext_type<2> asBytes(uint word);
[[vk::ext_instruction(113)]] uint4 widen(vk::ext_type<2> bytes);

RWStructuredBuffer<uint4> Values;

[numthreads(1, 1, 1)]
void main() {
    vk::ext_type<1> byte;
    defineByte(8, 0);
    defineBytes(byte, 4);
    Values[1] = widen(asBytes(Values[0].x));
}
