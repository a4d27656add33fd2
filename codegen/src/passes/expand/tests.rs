//! The formulas that only AMDGPU needs, and so nothing runs: on constants, the builder computes them.

use crate::ir::{Chip, Module, Target};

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
            let entry = module.entry;
            super::expand(&mut module, entry, Target::Amdgpu(Chip::Gfx1201));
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
