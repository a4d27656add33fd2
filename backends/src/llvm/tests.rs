use insta::assert_snapshot;

use super::bitstream::Bitstream;
use super::*;

/// Builds `main`, removes dead code and prints the module from its third line on.
fn run(build: impl FnOnce(&mut Builder)) -> String {
    let mut module = Module::new("dxil-ms-dx", "e");
    let main = module.declare("main", Type::VOID, &[], Effect::Writes);
    let mut builder = Builder::new(&mut module, main, Span::NONE);
    build(&mut builder);
    builder.return_void();
    module.remove_dead_code();
    codegen::ir::listing::render(&print(&module, |_| None)[3..])
}

fn call(b: &mut Builder, name: &str, result: Type, arguments: &[Value], effect: Effect) -> Value {
    let parameters: Vec<_> = arguments.iter().map(|&argument| b.type_of(argument)).collect();
    let callee = b.declare(name, result, &parameters, effect);
    b.call(callee, arguments)
}

fn global(b: &mut Builder, name: &str, ty: Type, space: u32, initializer: Option<Value>) -> Value {
    let linkage = if initializer.is_some() { Linkage::Internal } else { Linkage::External };
    b.add_global(Global {
        name: name.into(),
        ty,
        space,
        linkage,
        is_constant: initializer.is_some(),
        initializer,
    })
}

#[test]
fn loops_have_phis_and_hints() {
    let text = run(|b| {
        let [zero, one] = [0, 1].map(|number| b.i32(number));
        let [entry, body, done] = [b.entry_block(), b.new_block(), b.new_block()];
        b.jump(body);
        b.enter(body);
        let [count, unused] = [Type::I32; 2].map(|ty| b.phi(ty));
        let [next, unused_next] = [count, unused].map(|phi| b.binary(BinaryOp::Add, phi, one));
        for (phi, next) in [(count, next), (unused, unused_next)] {
            b.add_incoming(phi, zero, entry);
            b.add_incoming(phi, next, body);
        }
        let minus_seven = b.i32(-7i32 as u32);
        let branch = b.switch(next, body, &[(minus_seven, done)]);
        let hint = b.metadata_string("llvm.loop.unroll.disable");
        let hint = b.metadata_node(&[Some(hint)]);
        let hints = b.distinct_node(&[Some(hint)]);
        b.attach(branch, "llvm.loop", hints);
        b.enter(done);
    });
    assert_snapshot!(text, @r#"
    define void @main() #2 {
    ; <label>:%0
      br label %1

    ; <label>:%1
      %2 = phi i32 [ 0, %0 ], [ %3, %1 ]
      %3 = add i32 %2, 1
      switch i32 %3, label %1 [ i32 -7, label %4 ], !llvm.loop !0

    ; <label>:%4
      ret void
    }

    attributes #2 = { nounwind }

    !0 = distinct !{!0, !1}
    !1 = !{!"llvm.loop.unroll.disable"}
    "#);
}

#[test]
fn only_precise_arithmetic_is_not_fast() {
    let text = run(|b| {
        let x = call(b, "source", Type::F32, &[], Effect::ReadNone);
        call(b, "unused", Type::F32, &[x], Effect::ReadOnly);
        let [tenth, large] = [0.1, -1.5e10].map(|number| b.f32(number));
        let sum = b.binary(BinaryOp::Div, x, tenth);
        let is_less = b.compare(Predicate::FOlt, sum, x);
        b.fast = false;
        let quarter = b.f32(0.25);
        let product = b.binary(BinaryOp::Mul, sum, quarter);
        let choice = b.select(is_less, product, large);
        let arguments =
            [b.cast(CastOp::FpTrunc, choice, Type::F16), b.i1(true), b.scalar(Type::I64, 1 << 63)];
        call(b, "sink", Type::VOID, &arguments, Effect::NoDuplicate);
    });
    assert_snapshot!(text, @r"
    define void @main() #2 {
    ; <label>:%0
      %1 = call float @source()
      %2 = fdiv fast float %1, 0x3FB99999A0000000
      %3 = fcmp fast olt float %2, %1
      %4 = fmul float %2, 2.500000e-01
      %5 = select i1 %3, float %4, float 0xC20BF08EC0000000
      %6 = fptrunc float %5 to half
      call void @sink(half %6, i1 true, i64 -9223372036854775808)
      ret void
    }

    declare void @sink(half, i1, i64) #3
    declare float @source() #0

    attributes #0 = { nounwind readnone }
    attributes #2 = { nounwind }
    attributes #3 = { noduplicate nounwind }
    ");
}

#[test]
fn constant_addresses_are_no_instructions() {
    let text = run(|b| {
        let [zero, one] = [0, 1].map(|number| b.i32(number));
        let pair = b.array_type(Type::I32, 2);
        let contents = b.aggregate(pair, &[one, zero]);
        let table = global(b, "table", pair, 0, Some(contents));
        let shared = global(b, "group shared", pair, 3, None);
        global(b, "unused", pair, 3, None);
        let slot = b.element_pointer(shared, &[zero, one]);
        let old = b.atomic(AtomicOp::UMax, slot, one);
        let index = b.compare_exchange(slot, old, zero);
        let entry = b.element_pointer(table, &[zero, index]);
        let (value, local) = (b.load(entry), b.alloca(Type::I32));
        b.store(local, value);
        let (copy, unread) = (b.load(local), b.alloca(Type::I32));
        b.store(unread, copy);
        b.store(slot, copy);
    });
    assert_snapshot!(text, @r#"
    @table = internal constant [2 x i32] [i32 1, i32 0], align 4
    @"group shared" = external addrspace(3) global [2 x i32], align 4

    define void @main() #2 {
    ; <label>:%0
      %1 = alloca i32, align 4
      %2 = atomicrmw umax i32 addrspace(3)* getelementptr inbounds ([2 x i32], [2 x i32] addrspace(3)* @"group shared", i32 0, i32 1), i32 1 seq_cst
      %3 = cmpxchg i32 addrspace(3)* getelementptr inbounds ([2 x i32], [2 x i32] addrspace(3)* @"group shared", i32 0, i32 1), i32 %2, i32 0 seq_cst seq_cst
      %4 = extractvalue { i32, i1 } %3, 0
      %5 = getelementptr inbounds [2 x i32], [2 x i32]* @table, i32 0, i32 %4
      %6 = load i32, i32* %5, align 4
      store i32 %6, i32* %1, align 4
      %7 = load i32, i32* %1, align 4
      store i32 %7, i32 addrspace(3)* getelementptr inbounds ([2 x i32], [2 x i32] addrspace(3)* @"group shared", i32 0, i32 1), align 4
      ret void
    }

    attributes #2 = { nounwind }
    "#);
}

#[test]
fn blocks_know_their_length_and_large_operands_take_chunks() {
    let mut stream = Bitstream::default();
    stream.enter_block(8);
    stream.record(1, &[33]);
    stream.end_block();
    let enter = 1 | 8 << 2 | 2 << 10;
    let record = 3 | 1 << 2 | 1 << 8 | 0b100001 << 14 | 1 << 20;
    assert_eq!(stream.into_bytes(), [enter, 1, record].map(u32::to_le_bytes).concat());
}
