//! Steps through SPIR-V by its `NonSemantic.Shader.DebugInfo.100`.

use std::collections::HashMap;
use std::iter::successors;

use anyhow::{Context, Result, ensure};
use hlslc_tests::Tools;

use crate::debugger::{GROUP, Number, Registers, Trace, Watched, operate, snapshot};

/// A line of `spirv-dis`. An extended instruction has its own name as `op`.
#[derive(Clone, Copy)]
struct Line<'a> {
    id: &'a str,
    op: &'a str,
    /// Those of an ordinary instruction start with its result type, if it has one.
    operands: &'a [&'a str],
}

#[derive(Default)]
struct Machine<'a> {
    definitions: HashMap<&'a str, Line<'a>>,
    registers: Registers,
    /// The variable and the first scalar that each pointer points to.
    pointers: HashMap<&'a str, (&'a str, usize)>,
    /// By `DebugLocalVariable` and `DebugInlinedAt`.
    watched: HashMap<(&'a str, Option<&'a str>), Watched>,
    scope: &'a [&'a str],
    /// 0 for none.
    line: u32,
    /// The `DebugFunction` in which each line has been shown.
    functions: HashMap<u32, &'a str>,
    trace: Trace,
}

pub fn run(tools: &Tools, module: &[u8]) -> Result<Trace> {
    let text = String::from_utf8(tools.run("spirv-dis", &["--raw-id", "--no-header", "-"], module)?)?;
    let words: Vec<Vec<&str>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let lines: Vec<Line> = (words.iter())
        .filter_map(|words| match words[..] {
            [id, "=", "OpExtInst", _, _, op, ref operands @ ..] | [id, "=", op, ref operands @ ..] => {
                Some(Line { id, op, operands })
            }
            [op, ref operands @ ..] => Some(Line { id: "", op, operands }),
            [] => None,
        })
        .collect();
    let mut machine =
        Machine { definitions: lines.iter().map(|it| (it.id, *it)).collect(), ..Machine::default() };
    let (mut at, mut block) = (0, "");
    loop {
        let line = lines[at];
        at += 1;
        let target = match (line.op, line.operands) {
            ("OpReturn", _) => return Ok(machine.trace),
            ("OpLabel", _) => {
                let phis = lines[at..].iter().take_while(|phi| phi.op == "OpPhi");
                let given = |phi: &Line| {
                    Some(phi.operands[1..].chunks(2).find(|pair| pair[1] == block)?[0].to_owned())
                };
                let values: Vec<_> = phis
                    .map(|phi| (phi.id.into(), machine.registers[&given(phi).unwrap()].clone()))
                    .collect();
                at += values.len();
                machine.registers.extend(values);
                block = line.id;
                continue;
            }
            ("OpBranch", [target]) => target,
            ("OpBranchConditional", [condition, yes, no]) => {
                if machine.number(condition) != 0 {
                    yes
                } else {
                    no
                }
            }
            ("OpSwitch", [selector, default, cases @ ..]) => {
                let selector = machine.number(selector).to_string();
                cases.chunks(2).find(|case| case[0] == selector).map_or(default, |case| &case[1])
            }
            _ => {
                machine.execute(line).with_context(|| format!("at {} of\n{text}", line.id))?;
                continue;
            }
        };
        at = lines.iter().position(|line| line.id == *target).context("a block is missing")?;
    }
}

impl<'a> Machine<'a> {
    fn number(&self, id: &str) -> usize {
        self.registers[id][0].expect("it is defined") as usize
    }

    /// The types of the parts of a type, or of a debug type.
    fn parts(&self, ty: &str) -> Vec<&'a str> {
        let Line { op, operands, .. } = self.definitions[ty];
        match op {
            "OpTypeVector" | "OpTypeMatrix" => vec![operands[0]; operands[1].parse().unwrap()],
            "OpTypeArray" | "DebugTypeArray" | "DebugTypeVector" | "DebugTypeMatrix" => {
                vec![operands[0]; self.number(operands[1])]
            }
            "OpTypeStruct" => operands.into(),
            "DebugTypeComposite" => {
                operands[9..].iter().map(|member| self.definitions[member].operands[1]).collect()
            }
            _ => Vec::new(),
        }
    }

    fn size(&self, ty: &str) -> usize {
        let is_scalar =
            ["OpTypeInt", "OpTypeFloat", "OpTypeBool", "DebugTypeBasic"].contains(&self.definitions[ty].op);
        usize::from(is_scalar) + self.parts(ty).iter().map(|part| self.size(part)).sum::<usize>()
    }

    /// The scalars of a `ty` that `indices` lead to.
    fn descend(&self, ty: &'a str, indices: impl Iterator<Item = usize>) -> std::ops::Range<usize> {
        let (ty, start) = indices.fold((ty, 0), |(ty, start), index| {
            let parts = self.parts(ty);
            (parts[index], start + parts[..index].iter().map(|part| self.size(part)).sum::<usize>())
        });
        start..start + self.size(ty)
    }

    fn type_of(&self, id: &str) -> &'a str {
        self.definitions[id].operands[0]
    }

    fn pointee(&self, pointer: &str) -> &'a str {
        self.definitions[self.type_of(pointer)].operands[1]
    }

    fn execute(&mut self, Line { id, op, operands }: Line<'a>) -> Result<()> {
        let literals = |words: &'a [&str]| words.iter().map(|word| word.parse::<usize>().unwrap());
        let joined = |ids: &[&str]| ids.iter().flat_map(|&id| self.registers[id].clone()).collect::<Vec<_>>();
        let value: Vec<Number> = match (op, operands) {
            ("OpConstant", [_, number]) => vec![Some(number.parse()?)],
            ("OpConstantTrue" | "OpConstantFalse", _) => vec![Some(f64::from(op == "OpConstantTrue"))],
            ("OpConstantNull", [ty]) => vec![Some(0.0); self.size(ty)],
            ("OpUndef", [ty]) => vec![None; self.size(ty)],
            ("OpConstantComposite" | "OpCompositeConstruct", [_, parts @ ..]) => joined(parts),
            ("OpCompositeExtract", [_, whole, path @ ..]) => {
                self.registers[*whole][self.descend(self.type_of(whole), literals(path))].into()
            }
            ("OpCompositeInsert", [ty, part, whole, path @ ..]) => {
                let mut whole = joined(&[whole]);
                whole[self.descend(ty, literals(path))].copy_from_slice(&self.registers[*part]);
                whole
            }
            ("OpVectorShuffle", [_, a, b, lanes @ ..]) => {
                literals(lanes).map(|lane| joined(&[a, b])[lane]).collect()
            }
            ("OpVectorExtractDynamic", [_, vector, index]) => {
                vec![self.registers[*vector][self.number(index)]]
            }
            ("OpVariable", [_, class, first @ ..]) => {
                let contents = match (*class, first) {
                    ("Input", _) => GROUP.map(Some).into(),
                    (_, [_]) => joined(first),
                    _ => vec![None; self.size(self.pointee(id))],
                };
                self.pointers.insert(id, (id, 0));
                contents
            }
            ("OpAccessChain", [_, base, indices @ ..]) => {
                let (variable, start) = self.pointers[base];
                let part = self.descend(self.pointee(base), indices.iter().map(|index| self.number(index)));
                self.pointers.insert(id, (variable, start + part.start));
                Vec::new()
            }
            ("OpLoad", [ty, pointer]) => {
                let (variable, start) = self.pointers[pointer];
                self.registers[variable][start..][..self.size(ty)].into()
            }
            ("OpStore", [pointer, value]) => {
                let ((variable, start), value) = (self.pointers[pointer], joined(&[value]));
                self.registers.get_mut(variable).unwrap()[start..][..value.len()].copy_from_slice(&value);
                Vec::new()
            }
            _ if id.is_empty() || op.starts_with("Debug") => {
                if op == "DebugValue" {
                    self.check_function()?;
                }
                self.observe(op, operands);
                Vec::new()
            }
            _ if op.starts_with("OpType") || ["OpString", "OpExtInstImport", "OpFunction"].contains(&op) => {
                Vec::new()
            }
            _ => {
                if op == "OpCopyObject" {
                    self.check_function()?;
                    self.trace.stops.push(self.line);
                }
                let lane = |lane: usize| {
                    let scalars = operands[1..].iter().map(|&id| &self.registers[id]);
                    operate(op, &scalars.map(|it| it[lane.min(it.len() - 1)]).collect::<Vec<_>>())
                };
                (0..self.size(operands[0])).map(lane).collect::<Result<_>>()?
            }
        };
        self.registers.insert(id.into(), value);
        Ok(())
    }

    /// `scope` and the blocks and the function around it.
    fn outwards(&self, scope: &'a str) -> Vec<&'a str> {
        let parent = |scope: &&str| Some(self.definitions[scope]).filter(|it| it.op == "DebugLexicalBlock");
        successors(Some(scope), |scope| Some(parent(scope)?.operands[3])).collect()
    }

    /// A debugger steps over a call until a new line has the caller's stack, so no line may show in two functions.
    fn check_function(&mut self) -> Result<()> {
        let function = *self.outwards(self.scope[0]).last().expect("a scope is in a function");
        let first = *self.functions.entry(self.line).or_insert(function);
        ensure!(self.line == 0 || first == function, "line {} shows in two functions", self.line);
        Ok(())
    }

    fn observe(&mut self, op: &str, operands: &'a [&'a str]) {
        let inlined_at = self.scope.get(1).copied();
        match (op, operands) {
            ("DebugScope", _) => self.scope = operands,
            ("DebugNoLine", _) => self.line = 0,
            ("DebugLine", [_, line, ..]) => self.line = self.number(line) as u32,
            ("DebugValue" | "DebugDeclare", [variable, holder, _, indices @ ..]) => {
                let &[name, ty, _, line, _, scope, ..] = self.definitions[variable].operands else {
                    panic!()
                };
                let new = Watched {
                    name: self.definitions[name].operands[0].trim_matches('"').into(),
                    line: self.number(line) as u32,
                    depth: self.outwards(scope).len(),
                    scalars: vec![None; self.size(ty)],
                };
                let part = self.descend(ty, indices.iter().map(|index| self.number(index)));
                let scalars = &mut self.watched.entry((variable, inlined_at)).or_insert(new).scalars[part];
                (0..)
                    .zip(scalars)
                    .for_each(|(position, place)| *place = Some((holder.to_string(), position)));
            }
            ("OpImageWrite", _) => {
                let scopes = self.outwards(self.scope[0]);
                let in_scope = (self.watched.iter()).filter(|((it, call), _)| {
                    *call == inlined_at && scopes.contains(&self.definitions[it].operands[5])
                });
                self.trace.snapshots.push(snapshot(self.line, in_scope.map(|it| it.1), &self.registers));
            }
            _ => {}
        }
    }
}
