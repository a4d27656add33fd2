; Bodies for the DXIL operations that random programs use. A handle is a register number.
; `lli.rs` adds @shader, @main, and the tables @buffers and @strides, which registers index.

%dx.types.Handle = type { ptr }
%dx.types.CBufRet.i16 = type { i16, i16, i16, i16, i16, i16, i16, i16 }
%dx.types.CBufRet.f16 = type { half, half, half, half, half, half, half, half }
%dx.types.CBufRet.i32 = type { i32, i32, i32, i32 }
%dx.types.CBufRet.f32 = type { float, float, float, float }
%dx.types.CBufRet.i64 = type { i64, i64 }
%dx.types.CBufRet.f64 = type { double, double }
%dx.types.splitdouble = type { i32, i32 }

%dx.types.ResRet.$T = type { $type, $type, $type, $type, i32 }

@group = global i32 0

declare i64 @write(i32, ptr, i64)

define i32 @dx.op.groupId.i32(i32 %op, i32 %axis) {
  %group = load i32, ptr @group
  ret i32 %group
}

define %dx.types.Handle @dx.op.createHandle(i32 %op, i8 %class, i32 %range, i32 %register, i1 %varies) {
  %number = inttoptr i32 %register to ptr
  %handle = insertvalue %dx.types.Handle poison, ptr %number, 0
  ret %dx.types.Handle %handle
}

; Buffers

define ptr @address(%dx.types.Handle %handle, i32 %element, i32 %offset) {
  %number = extractvalue %dx.types.Handle %handle, 0
  %register = ptrtoint ptr %number to i32
  %buffer.at = getelementptr ptr, ptr @buffers, i32 %register
  %stride.at = getelementptr i32, ptr @strides, i32 %register
  %buffer = load ptr, ptr %buffer.at
  %stride = load i32, ptr %stride.at
  %start = mul i32 %element, %stride
  %is.raw = icmp eq i32 %stride, 1
  %inside = select i1 %is.raw, i32 0, i32 %offset
  %bytes = add i32 %start, %inside
  %address = getelementptr i8, ptr %buffer, i32 %bytes
  ret ptr %address
}

define %dx.types.CBufRet.$T @dx.op.cbufferLoadLegacy.$T(i32 %op, %dx.types.Handle %handle, i32 %row) {
  %offset = mul i32 %row, 16
  %address = call ptr @address(%dx.types.Handle %handle, i32 0, i32 %offset)
  %value = load %dx.types.CBufRet.$T, ptr %address
  ret %dx.types.CBufRet.$T %value
}

define %dx.types.ResRet.$T @dx.op.bufferLoad.$T(i32 %op, %dx.types.Handle %handle, i32 %element, i32 %offset) {
  %address = call ptr @address(%dx.types.Handle %handle, i32 %element, i32 %offset)
  %value = load %dx.types.ResRet.$T, ptr %address, align 2
  ret %dx.types.ResRet.$T %value
}

define void @dx.op.bufferStore.$T(i32 %op, %dx.types.Handle %handle, i32 %element, i32 %offset,
                                  $type %x, $type %y, $type %z, $type %w, i8 %mask) {
  %address = call ptr @address(%dx.types.Handle %handle, i32 %element, i32 %offset)
  %1 = insertelement <4 x $type> poison, $type %x, i32 0
  %2 = insertelement <4 x $type> %1, $type %y, i32 1
  %3 = insertelement <4 x $type> %2, $type %z, i32 2
  %value = insertelement <4 x $type> %3, $type %w, i32 3
  %bits = trunc i8 %mask to i4
  %lanes = bitcast i4 %bits to <4 x i1>
  call void @llvm.masked.store(<4 x $type> %value, ptr align 2 %address, <4 x i1> %lanes)
  ret void
}

define %dx.types.ResRet.$T @dx.op.rawBufferLoad.$T(i32 %op, %dx.types.Handle %handle, i32 %element, i32 %offset,
                                                   i8 %mask, i32 %alignment) {
  %value = call %dx.types.ResRet.$T @dx.op.bufferLoad.$T(i32 %op, %dx.types.Handle %handle, i32 %element, i32 %offset)
  ret %dx.types.ResRet.$T %value
}

define void @dx.op.rawBufferStore.$T(i32 %op, %dx.types.Handle %handle, i32 %element, i32 %offset,
                                     $type %x, $type %y, $type %z, $type %w, i8 %mask, i32 %alignment) {
  call void @dx.op.bufferStore.$T(i32 %op, %dx.types.Handle %handle, i32 %element, i32 %offset,
                                  $type %x, $type %y, $type %z, $type %w, i8 %mask)
  ret void
}

define i32 @dx.op.atomicBinOp.i32(i32 %op, %dx.types.Handle %handle, i32 %kind, i32 %element, i32 %offset,
                                  i32 %unused, i32 %value) {
  %at = call ptr @address(%dx.types.Handle %handle, i32 %element, i32 %offset)
  switch i32 %kind, label %xchg [ i32 0, label %add  i32 1, label %and  i32 2, label %or  i32 3, label %xor
                                  i32 4, label %min  i32 5, label %max  i32 6, label %umin  i32 7, label %umax ]
add:  %1 = atomicrmw add ptr %at, i32 %value seq_cst              ret i32 %1
and:  %2 = atomicrmw and ptr %at, i32 %value seq_cst              ret i32 %2
or:   %3 = atomicrmw or ptr %at, i32 %value seq_cst               ret i32 %3
xor:  %4 = atomicrmw xor ptr %at, i32 %value seq_cst              ret i32 %4
min:  %5 = atomicrmw min ptr %at, i32 %value seq_cst              ret i32 %5
max:  %6 = atomicrmw max ptr %at, i32 %value seq_cst              ret i32 %6
umin: %7 = atomicrmw umin ptr %at, i32 %value seq_cst             ret i32 %7
umax: %8 = atomicrmw umax ptr %at, i32 %value seq_cst             ret i32 %8
xchg: %9 = atomicrmw xchg ptr %at, i32 %value seq_cst             ret i32 %9
}

define i32 @dx.op.atomicCompareExchange.i32(i32 %op, %dx.types.Handle %handle, i32 %element, i32 %offset,
                                            i32 %unused, i32 %expected, i32 %value) {
  %at = call ptr @address(%dx.types.Handle %handle, i32 %element, i32 %offset)
  %outcome = cmpxchg ptr %at, i32 %expected, i32 %value seq_cst seq_cst
  %old = extractvalue { i32, i1 } %outcome, 0
  ret i32 %old
}

; Waves, which have one lane

define i32 @dx.op.waveGetLaneIndex(i32 %op) { ret i32 0 }

define $type @dx.op.waveReadLaneFirst.$T(i32 %op, $type %a) { ret $type %a }
define $type @dx.op.waveReadLaneAt.$T(i32 %op, $type %a, i32 %lane) { ret $type %a }
define $type @dx.op.waveActiveOp.$T(i32 %op, $type %a, i8 %kind, i8 %sign) { ret $type %a }

; The kind is 0 for a sum and 1 for a product, and so is the result.
define $type @dx.op.wavePrefixOp.$I(i32 %op, $type %a, i8 %kind, i8 %sign) {
  %identity = zext i8 %kind to $type
  ret $type %identity
}

define $type @dx.op.wavePrefixOp.$F(i32 %op, $type %a, i8 %kind, i8 %sign) {
  %identity = uitofp i8 %kind to $type
  ret $type %identity
}

; Textures, which are eight texels square and have the harness's default contents

define i32 @texel(i32 %x, i32 %y, i32 %level) {
  %thousands = mul i32 %level, 1000
  %tens = mul i32 %y, 10
  %row = add i32 %thousands, %tens
  %texel = add i32 %row, %x
  ret i32 %texel
}

define %dx.types.ResRet.i32 @dx.op.textureLoad.i32(i32 %op, %dx.types.Handle %handle, i32 %level,
                                                   i32 %x, i32 %y, i32 %z, i32 %dx, i32 %dy, i32 %dz) {
  %red = call i32 @texel(i32 %x, i32 %y, i32 %level)
  %green = add i32 %red, 10000
  %blue = add i32 %red, 20000
  %alpha = add i32 %red, 30000
  %1 = insertvalue %dx.types.ResRet.i32 poison, i32 %red, 0
  %2 = insertvalue %dx.types.ResRet.i32 %1, i32 %green, 1
  %3 = insertvalue %dx.types.ResRet.i32 %2, i32 %blue, 2
  %4 = insertvalue %dx.types.ResRet.i32 %3, i32 %alpha, 3
  ret %dx.types.ResRet.i32 %4
}

define i32 @nearest(float %coordinate, i32 %level) {
  %scaled = fmul float %coordinate, 8.0
  %finest = fptoui float %scaled to i32
  %nearest = lshr i32 %finest, %level
  ret i32 %nearest
}

define %dx.types.ResRet.f32 @dx.op.sampleLevel.f32(i32 %op, %dx.types.Handle %handle, %dx.types.Handle %sampler,
                                                   float %u, float %v, float %w, float %slice,
                                                   i32 %dx, i32 %dy, i32 %dz, float %lod) {
  %level = fptoui float %lod to i32
  %x = call i32 @nearest(float %u, i32 %level)
  %y = call i32 @nearest(float %v, i32 %level)
  %texel = call i32 @texel(i32 %x, i32 %y, i32 %level)
  %red = uitofp i32 %texel to float
  %result = insertvalue %dx.types.ResRet.f32 poison, float %red, 0
  ret %dx.types.ResRet.f32 %result
}

; Arithmetic

define $type @dx.op.unary.$F(i32 %op, $type %a) {
  switch i32 %op, label %unknown [ i32 6, label %abs  i32 7, label %saturate  i32 22, label %frac
                                   i32 26, label %round  i32 27, label %floor  i32 28, label %ceil
                                   i32 29, label %trunc ]
abs:      %size = call $type @llvm.fabs($type %a)                 ret $type %size
saturate: %positive = call $type @llvm.maxnum($type %a, $type 0.0)
          %unit = call $type @llvm.minnum($type %positive, $type 1.0)  ret $type %unit
frac:     %whole = call $type @llvm.floor($type %a)
          %rest = fsub $type %a, %whole                           ret $type %rest
round:    %even = call $type @llvm.rint($type %a)                 ret $type %even
floor:    %down = call $type @llvm.floor($type %a)                ret $type %down
ceil:     %up = call $type @llvm.ceil($type %a)                   ret $type %up
trunc:    %inwards = call $type @llvm.trunc($type %a)             ret $type %inwards
unknown:  call void @llvm.trap()                                  unreachable
}

; Only `Bfrev`.
define i32 @dx.op.unary.i32(i32 %op, i32 %a) {
  %reversed = call i32 @llvm.bitreverse(i32 %a)
  ret i32 %reversed
}

define i32 @dx.op.unaryBits.i32(i32 %op, i32 %a) {
  switch i32 %op, label %count [ i32 32, label %low  i32 33, label %high  i32 34, label %signed ]
count:  %ones = call i32 @llvm.ctpop(i32 %a)                      ret i32 %ones
low:    %reversed = call i32 @llvm.bitreverse(i32 %a)             br label %high
signed: %sign = ashr i32 %a, 31
        %unlike = xor i32 %a, %sign                               br label %high
high:   %bits = phi i32 [ %a, %0 ], [ %reversed, %low ], [ %unlike, %signed ]
        %zeros = call i32 @llvm.ctlz(i32 %bits, i1 false)
        %none = icmp eq i32 %bits, 0
        %first = select i1 %none, i32 -1, i32 %zeros              ret i32 %first
}

define $type @dx.op.binary.$F(i32 %op, $type %a, $type %b) {
  switch i32 %op, label %min [ i32 35, label %max ]
max: %larger = call $type @llvm.maxnum($type %a, $type %b)        ret $type %larger
min: %smaller = call $type @llvm.minnum($type %a, $type %b)       ret $type %smaller
}

define $type @dx.op.binary.$I(i32 %op, $type %a, $type %b) {
  switch i32 %op, label %umin [ i32 37, label %smax  i32 38, label %smin  i32 39, label %umax ]
smax: %1 = call $type @llvm.smax($type %a, $type %b)                    ret $type %1
smin: %2 = call $type @llvm.smin($type %a, $type %b)                    ret $type %2
umax: %3 = call $type @llvm.umax($type %a, $type %b)                    ret $type %3
umin: %4 = call $type @llvm.umin($type %a, $type %b)                    ret $type %4
}

; Both of these are only `mad`.
define $type @dx.op.tertiary.$I(i32 %op, $type %a, $type %b, $type %c) {
  %product = mul $type %a, %b
  %sum = add $type %product, %c
  ret $type %sum
}

define $type @dx.op.tertiary.$F(i32 %op, $type %a, $type %b, $type %c) {
  %sum = call $type @llvm.fmuladd($type %a, $type %b, $type %c)
  ret $type %sum
}

define $type @dx.op.dot2.$F(i32 %op, $type %ax, $type %ay, $type %bx, $type %by) {
  %x = fmul $type %ax, %bx
  %sum = call $type @llvm.fmuladd($type %ay, $type %by, $type %x)
  ret $type %sum
}

define $type @dx.op.dot3.$F(i32 %op, $type %ax, $type %ay, $type %az, $type %bx, $type %by, $type %bz) {
  %xy = call $type @dx.op.dot2.$F(i32 %op, $type %ax, $type %ay, $type %bx, $type %by)
  %sum = call $type @llvm.fmuladd($type %az, $type %bz, $type %xy)
  ret $type %sum
}

define double @dx.op.makeDouble.f64(i32 %op, i32 %low, i32 %high) {
  %1 = insertelement <2 x i32> poison, i32 %low, i32 0
  %2 = insertelement <2 x i32> %1, i32 %high, i32 1
  %double = bitcast <2 x i32> %2 to double
  ret double %double
}

define %dx.types.splitdouble @dx.op.splitDouble.f64(i32 %op, double %a) {
  %at = alloca double
  store double %a, ptr %at
  %words = load %dx.types.splitdouble, ptr %at
  ret %dx.types.splitdouble %words
}
