//! Bodies are checked on their own, and keep what the source said.

use super::{analyse, options, parse};
use crate::{ExprKind, FunctionId, Program, StatementKind, Wanted};

const HEADER: &str = "
    static const int Scale = 10, Shadow = 1;
    template<typename T> struct Box { T held; T get() { return held * Scale; } };
    int pick(float x) { return 1; }
    namespace n {
        int early(int x) {
            struct Local { int v; int twice() { return v * 2; } };
            static int count = 3;
            Box<uint> box; Local local; Texture2D<float> t;
            int Later = 1; (Later) - 1;
            return pick(x) + (Shadow) - x + Scale + box.get() + local.twice() + count + t.mips[0][0.xx];
        }
    }";

/// Each declaration here would change the meaning of `n::early`, if that saw it.
const LATER: &str = "
    int pick(int x) { return 2; }
    namespace n { typedef float Shadow, Later; static const int Scale = 500; template<typename T> struct Box {}; }
    Box<uint> other;
    void main() { n::early(pick(1)); }";

fn function(program: &Program, name: &str) -> FunctionId {
    program.functions.iter().find(|(_, it)| program.symbols.text(it.result.name) == name).unwrap().0
}

/// The type and text of each expression in `n::early`, and how far from it each of its names is declared.
fn checked(program: &Program) -> (Vec<String>, Vec<u32>) {
    let early = &program.functions[function(program, "early")];
    let body = early.body.as_ref().unwrap();
    let text = |id| format!("{}: {}", program.types.name(body.exprs[id].ty), program.expr_text(body, id));
    (
        body.exprs.ids().map(text).collect(),
        body.uses.iter().map(|it| it.definition.start.abs_diff(early.result.span.start)).collect(),
    )
}

#[test]
fn a_body_is_the_same_whenever_and_however_often_it_is_checked() {
    let (alone, diagnostics) = analyse(HEADER, 2021);
    assert!(!diagnostics.iter().any(|it| it.is_error()), "{diagnostics:?}");
    assert!(checked(&alone).0.contains(&"int: pick((float)x)".into()));

    let whole = format!("{HEADER}{LATER}");
    assert_eq!(checked(&analyse(&whole, 2021).0), checked(&alone));

    let (mut unit, analysis, mut again) = parse(&whole, &options(2021));
    let declarations = analysis.into_declarations(unit.ast(), &mut again);
    for name in ["early", "main", "early"] {
        let program =
            declarations.check_function(&mut unit, function(declarations.program(), name), &mut again);
        assert!(name != "early" || checked(&program) == checked(&alone));
    }
    assert_eq!(again.len(), 2 * diagnostics.len());
    assert!(declarations.program().functions.values().all(|function| function.body.is_none()));
}

#[test]
fn blocks_constants_and_qualified_names_are_kept() {
    let source = "namespace a { enum E { One = 1 }; static const int Two = 2;
        struct S { static int f() { { const int three = 3; } for (int i = 0; i < 2; i++) {} return One; } }; }";
    let (program, diagnostics) = analyse(source, 2021);
    assert_eq!(diagnostics, []);
    let constants = program.constants.values().map(|it| (program.qualified_name(it.home, it.name), it.bits));
    assert_eq!(Vec::from_iter(constants), [("a::E::One".into(), 1), ("a::Two".into(), 2)]);

    let function = &program.functions[function(&program, "f")];
    assert_eq!(program.qualified_name(function.home, function.result.name), "a::S::f");
    let body = function.body.as_ref().unwrap();
    let declared_in = |block: crate::Block| match body.statements[block.statements][0].kind {
        StatementKind::Declare(local, _) => program.symbols.text(body.locals[local].name),
        _ => "",
    };
    let scopes = body.statements[body.root.statements].iter().filter_map(|statement| match statement.kind {
        StatementKind::Block(block) => Some(declared_in(block)),
        _ => None,
    });
    assert_eq!(Vec::from_iter(scopes), ["three", "i"]);
    assert_eq!(Vec::from_iter(body.uses.iter().map(|it| it.definition)), [program.constants[0].span]);
}

#[test]
fn a_mistake_is_a_node_with_its_good_parts() {
    let (program, errors) =
        analyse("struct S {}; void main(float x, S s) { x = sin(x) + missing; x = s; }", 2021);
    assert_eq!(errors.len(), 2);
    let body = program.functions[function(&program, "main")].body.as_ref().unwrap();
    let values = body.statements[body.root.statements].iter().filter_map(|statement| match statement.kind {
        StatementKind::Evaluate(value) => Some(program.expr_text(body, value)),
        _ => None,
    });
    assert_eq!(Vec::from_iter(values), ["x = <mistake>(sin(x))", "x = <mistake>(s)"]);
}

#[test]
fn long_chains_do_not_nest() {
    let source = format!(
        "int main(int x) {{ if (x == 0) return 0; {} return x{}; }}",
        "else [branch] if (x == 1) return 1;".repeat(10_000),
        " + x".repeat(10_000)
    );
    let (program, diagnostics) = analyse(&source, 2021);
    assert_eq!(diagnostics, []);
    let body = program.functions[function(&program, "main")].body.as_ref().unwrap();
    let [chain, sum] = body.statements[body.root.statements] else { panic!() };
    assert!(matches!(chain.kind, StatementKind::If { branches, .. } if branches.len() == 10_001));
    assert!(
        matches!(sum.kind, StatementKind::Return(Some(value)) if matches!(body.exprs[value].kind, ExprKind::Chain(_)))
    );
}

#[test]
fn only_the_bodies_that_can_run_are_kept_but_all_are_checked() {
    let source = "int leaf() { return 1; } int for_static() { return 2; } int for_instance() { return 3; }
        template<int N> struct Late { static int value; };
        template<int N> int Late<N>::value = for_instance();
        static int early = for_static();
        int unused(float3 v) { float narrow = v; return Late<1>::value; }
        void main() { leaf(); }";
    let (mut unit, analysis, mut diagnostics) = parse(source, &options(2021));
    let program =
        analysis.finish(&mut unit, Wanted { entry: Some("main"), every_body: false }, &mut diagnostics);
    let kept = program
        .functions
        .values()
        .filter(|it| it.body.is_some())
        .map(|it| program.symbols.text(it.result.name));
    assert_eq!(Vec::from_iter(kept), ["leaf", "for_static", "for_instance", "main"]);
    assert!(matches!(&diagnostics[..], [only] if only.message.contains("truncation")), "{diagnostics:?}");
}
