//! The formulas that no execution test reaches: on constants, the builder computes them.

use config::{Chip, Options, Profile, Target};
use stdlib::{ShaderModel, Stage};

use crate::ir::{Module, Value};

fn options(target: Target) -> Options {
    Options::new(target, Profile::Stage(Stage::Hull), ShaderModel(0))
}

#[test]
fn transcendental_formulas_are_as_good_as_a_float() {
    type Function = fn(f64) -> f64;
    let functions: [(&str, Function); 7] = [
        ("tan", f64::tan),
        ("asin", f64::asin),
        ("acos", f64::acos),
        ("atan", f64::atan),
        ("sinh", f64::sinh),
        ("cosh", f64::cosh),
        ("tanh", f64::tanh),
    ];
    for (name, function) in functions {
        for x in [-40.0, -1.25, -1.0, -0.5, 0.0, 0.125, 0.875, 1.0, 3.0]
            .into_iter()
            .filter(|&x| !function(x).is_nan())
        {
            let mut module: Module =
                format!("fn f() {{\n%0: float = {name} {x:?}\nreturn %0\n}}").parse().unwrap();
            let entry = module.roots()[0];
            super::expand(&mut module, entry, &options(Target::Amdgpu(Chip::Gfx1201)));
            let code = &module.functions[entry];
            let returned = code.operands(*code.body().last().unwrap())[0];
            let found = f64::from_bits(code.constant(returned).unwrap());
            assert!(
                (found - function(x)).abs() <= 4e-6 * function(x).abs().max(1.0),
                "{name}({x}) is {found}"
            );
        }
    }
}

#[test]
fn tessellation_factors_follow_the_partitioning() {
    use crate::ir::interface::Partitioning::*;
    let (triangle, quad) = ("(float3, float, float)", "(float4, float2, float2)");
    let rows: [(_, _, _, &[f64]); 6] = [
        (Integer, "(float, float)", "tess.isoline 2.5, 99.0", &[3.0, 64.0]),
        (Integer, triangle, "tess.max float3(0.0, 2.5, 9.0), 0.5", &[1.0, 3.0, 9.0, 5.0, 4.5]),
        (Pow2, quad, "tess.avg float4(2.0, 3.0, 4.5, 10.5), 7.0", &[2.0, 4.0, 8.0, 16.0, 8.0, 8.0, 5.0, 5.0]),
        (FractionalEven, triangle, "tess.min float3(1.0, 5.5, 70.0), 1.0", &[2.0, 5.5, 64.0, 2.0, 2.0]),
        (FractionalOdd, triangle, "tess.max float3(1.0, 2.5, 70.0), 0.0", &[1.0, 2.5, 63.0, 3.0, 3.0]),
        (
            FractionalOdd,
            quad,
            "tess.avg float4(1.0, 2.0, 2.0, 3.0), float2(1.0, 0.5)",
            &[1.0, 2.0, 2.0, 3.0, 2.5, 2.5, 2.5, 2.5],
        ),
    ];
    for (partitioning, ty, operation, expected) in rows {
        let mut module: Module = format!("fn f() {{\n%0: {ty} = {operation}\nreturn %0\n}}").parse().unwrap();
        module.interface.entry_points[crate::ir::EntryId::new(0)].execution.partitioning = Some(partitioning);
        let entry = module.roots()[0];
        super::expand(&mut module, entry, &options(Target::Dxil));
        let code = &module.functions[entry];
        assert_eq!(floats(code, code.operands(*code.body().last().unwrap())[0]), expected, "{operation}");
    }
}

fn floats(code: &crate::ir::Function, constant: Value) -> Vec<f64> {
    match code.parts(constant) {
        Some(parts) => parts.iter().flat_map(|&part| floats(code, part)).collect(),
        None => vec![f64::from_bits(code.constant(constant).unwrap())],
    }
}
