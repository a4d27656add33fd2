; Bodies for DXIL's operations, each under its numbers. `%aN` is argument N, `$TN` its type, and `$N` both. The result
; is `%r`, of type `$R`, whose first field has the type `$F`. `$B` is `$R` with `i1` for `i32`.
; A handle is an address and a stride, which is 0 for bytes.
%dx.types.Handle = type { ptr, i32 }
declare i64 @write(i32, ptr, i64)
define ptr @address(%dx.types.Handle %handle, i32 %index, i32 %offset) {
  %buffer = extractvalue %dx.types.Handle %handle, 0
  %stride = extractvalue %dx.types.Handle %handle, 1
  %is.raw = icmp eq i32 %stride, 0
  %start = mul i32 %index, %stride
  %inside = add i32 %start, %offset
  %bytes = select i1 %is.raw, i32 %index, i32 %inside
  %address = getelementptr i8, ptr %buffer, i32 %bytes
  ret ptr %address
}

; 217 CreateHandleFromBinding
%at = getelementptr ptr, ptr @buffers, $2
%buffer = load ptr, ptr %at
%r = insertvalue $R poison, ptr %buffer, 0

; 216 AnnotateHandle
%stride = extractvalue $2, 1
%r = insertvalue $1, i32 %stride, 1

; 139 RawBufferLoad
%at = call ptr @address($1, $2, $3)
%r = load $R, ptr %at, align 1

; 303 RawBufferVectorLoad
%at = call ptr @address($1, $2, $3)
%vector = load $F, ptr %at, align 1
%r = insertvalue $R zeroinitializer, $F %vector, 0

; 140 RawBufferStore
%at = call ptr @address($1, $2, $3)
%x = insertelement <4 x $T4> poison, $4, i32 0
%xy = insertelement <4 x $T4> %x, $5, i32 1
%xyz = insertelement <4 x $T4> %xy, $6, i32 2
%xyzw = insertelement <4 x $T4> %xyz, $7, i32 3
%bits = trunc $8 to i4
%lanes = bitcast i4 %bits to <4 x i1>
call void @llvm.masked.store(<4 x $T4> %xyzw, ptr align 1 %at, <4 x i1> %lanes)

; 304 RawBufferVectorStore
%at = call ptr @address($1, $2, $3)
store $4, ptr %at, align 1

; 8 IsNaN
%r = fcmp uno $1, %a1

; 10 IsFinite
%difference = fsub $1, %a1
%r = fcmp ord $T1 %difference, %difference

; 24 Sqrt
%r = call $R @llvm.sqrt($1)

; 25 Rsqrt
%root = call $R @llvm.sqrt($1)
%r = fdiv $R 1.0, %root

; 29 Round_z
%r = call $R @llvm.trunc($1)

; 31 Countbits
%r = call $R @llvm.ctpop($1)

; 33 FirstbitHi
%zeros = call $R @llvm.ctlz($1, i1 false)
%is.zero = icmp eq $1, zeroinitializer
%none = sext $B %is.zero to $R
%r = or $R %zeros, %none

; 37 IMax
%r = call $R @llvm.smax($1, $2)

; 38 IMin
%r = call $R @llvm.smin($1, $2)

; 47 Fma
%r = call $R @llvm.fma($1, $2, $3)

; 48 IMad
%product = mul $1, %a2
%r = add $3, %product

; 118 WaveReadLaneFirst, 119 WaveActiveOp
%r = freeze $1

; 130 LegacyF32ToF16
%half = fptrunc $1 to half
%bits = bitcast half %half to i16
%r = zext i16 %bits to i32

; 131 LegacyF16ToF32
%bits = trunc $1 to i16
%half = bitcast i16 %bits to half
%r = fpext half %half to float

; 309 VectorReduceAnd
%r = call $R @llvm.vector.reduce.and($1)

; 310 VectorReduceOr
%r = call $R @llvm.vector.reduce.or($1)

; 311 FDot
%products = fmul $1, %a2
%r = call $R @llvm.vector.reduce.fadd($R 0.0, $T1 %products)
