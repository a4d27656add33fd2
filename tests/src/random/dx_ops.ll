; Bodies for the DXIL operations that random programs use. A handle is a register number.
; `lli.rs` adds @shader, @main, and the tables @buffers and @strides, which registers index.

%dx.types.Handle = type { ptr }
%dx.types.CBufRet.i32 = type { i32, i32, i32, i32 }
%dx.types.CBufRet.f32 = type { float, float, float, float }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }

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
  %bytes = add i32 %start, %offset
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
  %value = load %dx.types.ResRet.$T, ptr %address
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
  call void @llvm.masked.store(<4 x $type> %value, ptr align 4 %address, <4 x i1> %lanes)
  ret void
}

; Only addition.
define i32 @dx.op.atomicBinOp.i32(i32 %op, %dx.types.Handle %handle, i32 %kind, i32 %element, i32 %offset,
                                  i32 %unused, i32 %amount) {
  %address = call ptr @address(%dx.types.Handle %handle, i32 %element, i32 %offset)
  %old = atomicrmw add ptr %address, i32 %amount seq_cst
  ret i32 %old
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

define float @dx.op.unary.f32(i32 %op, float %a) {
  switch i32 %op, label %unknown [ i32 6, label %abs  i32 7, label %saturate  i32 22, label %frac
                                   i32 26, label %round  i32 27, label %floor  i32 28, label %ceil
                                   i32 29, label %trunc ]
abs:      %size = call float @llvm.fabs(float %a)                 ret float %size
saturate: %positive = call float @llvm.maxnum(float %a, float 0.0)
          %unit = call float @llvm.minnum(float %positive, float 1.0)  ret float %unit
frac:     %whole = call float @llvm.floor(float %a)
          %rest = fsub float %a, %whole                           ret float %rest
round:    %even = call float @llvm.rint(float %a)                 ret float %even
floor:    %down = call float @llvm.floor(float %a)                ret float %down
ceil:     %up = call float @llvm.ceil(float %a)                   ret float %up
trunc:    %inwards = call float @llvm.trunc(float %a)             ret float %inwards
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

define float @dx.op.binary.f32(i32 %op, float %a, float %b) {
  switch i32 %op, label %min [ i32 35, label %max ]
max: %larger = call float @llvm.maxnum(float %a, float %b)        ret float %larger
min: %smaller = call float @llvm.minnum(float %a, float %b)       ret float %smaller
}

define i32 @dx.op.binary.i32(i32 %op, i32 %a, i32 %b) {
  switch i32 %op, label %umin [ i32 37, label %smax  i32 38, label %smin  i32 39, label %umax ]
smax: %1 = call i32 @llvm.smax(i32 %a, i32 %b)                    ret i32 %1
smin: %2 = call i32 @llvm.smin(i32 %a, i32 %b)                    ret i32 %2
umax: %3 = call i32 @llvm.umax(i32 %a, i32 %b)                    ret i32 %3
umin: %4 = call i32 @llvm.umin(i32 %a, i32 %b)                    ret i32 %4
}

; Both of these are only `mad`.
define i32 @dx.op.tertiary.i32(i32 %op, i32 %a, i32 %b, i32 %c) {
  %product = mul i32 %a, %b
  %sum = add i32 %product, %c
  ret i32 %sum
}

define float @dx.op.tertiary.f32(i32 %op, float %a, float %b, float %c) {
  %sum = call float @llvm.fmuladd(float %a, float %b, float %c)
  ret float %sum
}

define float @dx.op.dot2.f32(i32 %op, float %ax, float %ay, float %bx, float %by) {
  %x = fmul float %ax, %bx
  %sum = call float @llvm.fmuladd(float %ay, float %by, float %x)
  ret float %sum
}

define float @dx.op.dot3.f32(i32 %op, float %ax, float %ay, float %az, float %bx, float %by, float %bz) {
  %xy = call float @dx.op.dot2.f32(i32 %op, float %ax, float %ay, float %bx, float %by)
  %sum = call float @llvm.fmuladd(float %az, float %bz, float %xy)
  ret float %sum
}
