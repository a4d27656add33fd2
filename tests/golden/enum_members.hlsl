// In a buffer's layout, which reflection shows too, an enum is a `uint` if it names no base and has no negative value.
// golden-lines: OpTypeStruct
// golden: spirv -T ps_6_0
enum Side { Left, Right };
enum Slope { Down = -1, Up = 1 };
enum class Mode { Off, On };
cbuffer Settings { Side side; Slope slope; Mode mode; };

float main() : SV_Target { return (int)side + (int)slope + (int)mode; }
