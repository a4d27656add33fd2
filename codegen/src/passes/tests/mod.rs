//! The passes on small functions: text in, text out.

mod memory;

use config::{Options, Profile, Target};
use insta::assert_snapshot;
use stdlib::{ShaderModel, Stage};

use super::{INLINING_PASSES, SHARED_PASSES, TARGET_PASSES, apply, run};
use crate::ir::Module;

fn options() -> Options {
    Options::new(Target::Dxil, Profile::Stage(Stage::Pixel), ShaderModel(0))
}

fn parse(text: &str) -> Module {
    let module: Module = text.parse().unwrap();
    module.verify().unwrap();
    module
}

/// The entry point's body after the named passes, whose text must also read back as itself.
pub(super) fn check(passes: &str, text: &str) -> String {
    let mut module = parse(text);
    for name in passes.split(' ') {
        let pass = INLINING_PASSES
            .iter()
            .chain(SHARED_PASSES)
            .chain(TARGET_PASSES)
            .find(|pass| pass.name == name)
            .unwrap();
        if let Err(error) = apply(pass, &mut module, &options()) {
            return format!("error: {}", error.message);
        }
    }
    let printed = module.to_string();
    assert_eq!(parse(&printed).to_string(), printed);
    let body = printed
        .lines()
        .skip_while(|line| !line.starts_with("fn "))
        .filter_map(|line| line.strip_prefix("  "));
    body.collect::<Vec<_>>().join("\n")
}

/// The errors of the whole pipeline.
fn errors(options: &Options, text: &str) -> String {
    let mut module = parse(text);
    if let Profile::Stage(stage) = options.profile {
        module.interface.entry_points[crate::ir::EntryId::new(0)].stage = stage;
    }
    let errors = run(&mut module, options, &[], &mut |_, _| {});
    errors.into_iter().map(|error| error.message).collect::<Vec<_>>().join("\n")
}

const CHOICE: &str = "
    resource @many: handle<Buffer<float>>[4]
    resource @one: handle<Buffer<float>>
    fn main(%c: bool, %i: uint) {
        %a: handle<Buffer<float>> = extract @many, %i
        %b: handle<Buffer<float>> = extract @many, 2u
        %h: handle<Buffer<float>> = if ^a %c { exit ^a %a } else { exit ^a OTHER }
        %r: float = resource.load.texel handle: %h, coord: 0u
        return %r
    }";

#[test]
fn handle_must_come_from_one_binding() {
    assert_snapshot!(errors(&options(), &CHOICE.replace("OTHER", "@one")), @"the resource used here depends on a run-time choice");
    let unwritten = "fn main() {
        %v: handle<Buffer<float>>* = variable; %h: handle<Buffer<float>> = load %v
        %r: float = resource.load.texel handle: %h, coord: 0u; return %r
    }";
    assert_snapshot!(errors(&options(), unwritten), @"this resource is used before a resource has been assigned to it");
}

#[test]
fn what_feeds_a_precise_variable_is_not_rearranged() {
    let text = "fn main(%x: float, %y: float) {
        %v: float* = precise variable
        %a: float = div %x, 3.0; %b: float = add %a, 0.0; store %v, %b
        %c: float = div %y, 4.0; %d: float = add %c, 0.0
        %r: float = load %v; return %r, %d
    }";
    assert_snapshot!(check("inline precise unroll prune", text), @"
    %2: float = precise div %0, 3.0
    %3: float = precise add %2, 0.0
    %4: float = mul %1, 0.25
    return %3, %4
    ");
}

#[test]
fn early_exits_become_nesting_and_then_selects() {
    let text = "fn main(%c: bool, %d: bool, %x: int) {
        %r: int = block ^b {
            if ^p %c { exit ^b 1 } else { exit ^p }
            if ^q %d { exit ^b 2 } else { exit ^q }
            %n: int = neg %x; exit ^b %n
        }
        return %r
    }";
    assert_snapshot!(check("nest flatten prune", text), @"
    %3: int = neg %2
    %4: int = select %1, 2, %3
    %5: int = select %0, 1, %4
    return %5
    ");
}

#[test]
fn derivatives_and_marked_branches_are_not_flattened() {
    let text = "fn main(%c: bool, %x: float) {
        %r: float = if ^a %c [flatten] { %d: float = ddx %x; exit ^a %d } else { exit ^a %x }
        %s: float = if ^b %c [branch] { exit ^b 1.0 } else { exit ^b %x }
        return %r, %s
    }";
    assert_snapshot!(check("flatten", text), @"
    %2: float = if ^1 %0 [flatten] {
      %3: float = ddx %1
      exit ^1 %3
    } else {
      exit ^1 %1
    }
    %4: float = if ^2 %0 [branch] {
      exit ^2 1.0
    } else {
      exit ^2 %1
    }
    return %2, %4
    ");
}

#[test]
fn dead_loops_results_and_stores_go() {
    let text = "fn main(%n: int) {
        %v: int[2]* = variable; %p: int* = access %v, %n; store %p, %n
        %r: int, %s: int = switch ^s %n {
        case 1, -2: exit ^s 1, 2
        default:
            %k: int = loop ^l (%i: int = 0) {
                %j: int = add %i, 1; %c: bool = lt %j, %n
                if ^a %c { exit ^a } else { exit ^l %j }
                repeat ^l %j
            }
            exit ^s %k, 3
        }
        return %s
    }";
    assert_snapshot!(check("prune", text), @"
    %1: int = switch ^1 %0 {
    case 1, -2:
      exit ^1 2
    default:
      exit ^1 3
    }
    return %1
    ");
}

#[test]
fn derivatives_need_their_stage_and_model() {
    let text = "fn main(%x: float) { %d: float = ddx %x; return %d }";
    let at =
        |stage, model| errors(&Options::new(Target::Dxil, Profile::Stage(stage), ShaderModel(model)), text);
    assert_snapshot!(at(Stage::Vertex, 6), @"`ddx` is not available in a vertex shader");
    assert_snapshot!(at(Stage::Compute, 5), @"`ddx` in a compute shader needs shader model 6.6");
    assert_eq!(at(Stage::Compute, 6), "");
}

#[test]
fn verifier_rejects_broken_functions() {
    let fault = |text: &str| text.parse::<Module>().unwrap().verify().unwrap_err();
    assert!(fault("fn f() { block ^b { %x: int = neg 1; exit ^b }; return %x }").contains("not visible"));
    assert!(fault("fn f() { %x: int = neg 1 }").contains("must end"));
    assert!(fault("fn f() { %x: int = block ^b { exit ^b 1.0 }; return }").contains("wrong number or types"));
}

#[test]
fn what_only_feeds_an_unread_component_goes() {
    let text = "fn main(%x: float, %v: float2) {
        %s: float = sin %x; %c: float2 = construct %s, %x; %m: float2 = mul %c, %v
        %r: float = extract %m, 1u; return %r
    }";
    assert_snapshot!(check("lanes prune", text), @"
    %2: float2 = construct %0, %0
    %3: float2 = mul %2, %1
    %4: float = extract %3, 1u
    return %4
    ");
}

#[test]
fn constants_gather_but_a_rounding_trick_survives() {
    let text = "fn main(%x: float, %i: int, %u: uint) {
        %a: float = add %x, 0.25; %b: float = sub 1.0, %a
        %c: float = add %x, 12582912.0; %d: float = sub %c, 12582912.0
        %e: int = sub 5, %i; %f: int = sub 7, %e
        %g: uint = rem %u, 8u; %h: int = rem %i, 8
        %l: bool = lt %x, 1.0; %n: bool = not %l
        return %b, %d, %f, %g, %h, %n
    }";
    assert_snapshot!(check("precise unroll prune", text), @"
    %3: float = sub 0.75, %0
    %4: float = add %0, 12582912.0
    %5: float = sub %4, 12582912.0
    %6: int = add %1, 2
    %7: uint = and %2, 7u
    %8: int = rem %1, 8
    %9: bool = lt %0, 1.0
    %10: bool = not %9
    return %3, %5, %6, %7, %8, %10
    ");
}

#[test]
fn unroll_sees_through_a_masked_bound_and_a_moving_start() {
    let text = "fn main(%n: int) {
        %end: int = END
        %r: int = loop ^l (%i: int = START, %sum: int = 1) [unroll] {
            %c: bool = lt %i, %end
            if ^a %c { exit ^a } else { exit ^l %sum }
            %next: int = mul %sum, %n; %j: int = add %i, 1; repeat ^l %j, %next
        }
        return %r
    }";
    let unrolled = |start, end| check("unroll prune", &text.replace("START", start).replace("END", end));
    assert_snapshot!(unrolled("%n", "add %n, 3"), @"
    %1: int = mul %0, %0
    %2: int = mul %0, %1
    return %2
    ");
    assert_snapshot!(unrolled("0", "and %n, 1"), @"
    %1: int = and %0, 1
    %2: bool = lt 0, %1
    %3: int = block ^1 {
      if ^2 %2 {
        exit ^2
      } else {
        exit ^1 1
      }
      exit ^1 %0
    }
    return %3
    ");
}

#[test]
fn loop_that_waits_for_another_lane_stays() {
    let text = "
        groupshared @ready: bool
        fn main() {
            loop ^l () { %c: bool = load @ready; if ^a %c { exit ^l } else { exit ^a }; repeat ^l }
            return
        }";
    assert!(check("prune", text).contains("load @ready"));
}

#[test]
fn non_uniform_mark_reaches_the_next_iteration_but_not_past_a_wave_operation() {
    let text = "
        fn main(%a: uint, %c: bool) {
            loop ^l (%i: uint = 0u) {
                %twice: uint = add %i, %i
                %first: uint = wave.read.first %twice
                if ^t %c { return %first } else { exit ^t }
                %next: uint = nonuniform %a
                repeat ^l %next
            }
        }";
    let printed = check("nonuniform", text);
    assert!(printed.contains("divergent add") && !printed.contains("divergent wave"), "{printed}");
}
