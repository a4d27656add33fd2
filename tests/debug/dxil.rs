//! Steps through DXIL's debug module, as today's LLVM prints it. All of the tests' scalars have 32 bits.

use std::collections::HashMap;
use std::iter::successors;

use anyhow::{Context, Result};
use hlslc_tests::Tools;
use regex_lite::Regex;

use crate::debugger::{GROUP, Number, Registers, Trace, Watched, operate, snapshot};

const BITS: usize = 32;

#[derive(Default)]
struct Machine<'a> {
    /// The text of each metadata node.
    nodes: HashMap<&'a str, &'a str>,
    registers: Registers,
    /// The `alloca` and the element that each pointer points to.
    pointers: HashMap<&'a str, (&'a str, usize)>,
    /// By `DILocalVariable` and `inlinedAt`.
    watched: HashMap<(&'a str, Option<&'a str>), Watched>,
    trace: Trace,
}

/// The module in the `ILDB` part.
pub fn debug_module(tools: &Tools, container: &[u8]) -> Result<String> {
    // The reader takes the first part that is called `DXIL`.
    let name = container.windows(4).position(|name| name == b"ILDB").context("there is no debug module")?;
    let module = tools.read_back_dxil(&[&container[..name], b"DXIL", &container[name + 4..]].concat())?;
    // LLVM drops debug information that fails its verifier.
    anyhow::ensure!(module.contains("!DICompileUnit"), "the debug information is invalid");
    Ok(module)
}

pub fn run(tools: &Tools, container: &[u8]) -> Result<Trace> {
    let text = debug_module(tools, container)?;
    let nodes = text.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = "));
    let mut machine = Machine { nodes: nodes.collect(), ..Machine::default() };
    let body =
        text.lines().skip_while(|line| !line.starts_with("define")).skip(1).take_while(|&line| line != "}");
    // A `switch` has a line for each case.
    let body =
        Regex::new(r"\n +(i32 |\])")?.replace_all(&Vec::from_iter(body).join("\n"), " $1").into_owned();
    let lines: Vec<&str> = body.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let labelled = |name: &str| lines.iter().position(|line| line.starts_with(&format!("{}:", &name[1..])));
    let (mut at, mut block) = (0, "%0");
    loop {
        let words = words(lines[at]);
        at += 1;
        let target = match words[..] {
            ["ret", ..] => return Ok(machine.trace),
            ["br", "label", target, ..] => target,
            ["br", _, condition, _, yes, _, no, ..] => {
                if machine.read(condition) == Some(1.0) {
                    yes
                } else {
                    no
                }
            }
            ["switch", _, selector, _, default, ref cases @ ..] => {
                let taken =
                    cases.chunks_exact(4).find(|case| machine.read(case[1]) == machine.read(selector));
                taken.map_or(default, |case| case[3])
            }
            _ => {
                machine.execute(&words).with_context(|| format!("at `{}` of\n{text}", lines[at - 1]))?;
                continue;
            }
        };
        at = labelled(target).context("a block is missing")? + 1;
        let phis =
            lines[at..].iter().map(|line| self::words(line)).take_while(|words| words.get(2) == Some(&"phi"));
        let given = |phi: &[&str]| machine.read(phi[4..].chunks(2).find(|pair| pair[1] == block).unwrap()[0]);
        let values: Vec<_> = phis.map(|phi| (phi[0].to_owned(), vec![given(&phi)])).collect();
        (at, block) = (at + values.len(), target);
        machine.registers.extend(values);
    }
}

/// A line without its punctuation, and without the flags of arithmetic.
fn words(line: &str) -> Vec<&str> {
    let words = line.split([' ', ',', '(', ')', '[', ']']);
    words.filter(|word| !["", "fast", "inbounds", "nuw"].contains(word)).collect()
}

impl<'a> Machine<'a> {
    fn read(&self, word: &str) -> Number {
        match word {
            "true" | "false" => Some(f64::from(word == "true")),
            _ => self.registers.get(word).map_or(word.parse().ok(), |scalars| scalars[0]),
        }
    }

    fn field(&self, node: &str, name: &str) -> Option<&'a str> {
        let fields = self.nodes[node].split_once('(')?.1.trim_end_matches(')');
        fields.split(", ").find_map(|field| field.strip_prefix(name)?.strip_prefix(": "))
    }

    fn line(&self, node: &str) -> u32 {
        self.field(node, "line").map_or(0, |line| line.parse().unwrap())
    }

    fn size(&self, ty: &str) -> usize {
        match self.field(ty, "size") {
            Some(bits) => bits.parse::<usize>().unwrap() / BITS,
            None => self.size(self.field(ty, "baseType").unwrap()),
        }
    }

    /// The scope of `node`, and those around that.
    fn outwards(&self, node: &'a str) -> Vec<&'a str> {
        successors(self.field(node, "scope"), |scope| self.field(scope, "scope")).collect()
    }

    fn execute(&mut self, words: &[&'a str]) -> Result<()> {
        let location = words.iter().position(|&word| word == "!dbg").map(|at| words[at + 1]);
        let words =
            &words[..words.iter().position(|word| ["!dbg", "align"].contains(word)).unwrap_or(words.len())];
        let value = match *words {
            [kind @ ("#dbg_value" | "#dbg_declare"), _, holder, variable, _, ref piece @ .., location] => {
                self.update(variable, location, piece, holder, kind == "#dbg_declare");
                return Ok(());
            }
            ["store", _, value, _, pointer] => {
                let ((memory, index), value) = (self.pointers[pointer], self.read(value));
                self.registers.get_mut(memory).unwrap()[index] = value;
                return Ok(());
            }
            ["call", ..] => {
                self.show(location.context("a store has no location")?);
                return Ok(());
            }
            [id, _, "alloca", ref ty @ ..] => {
                self.pointers.insert(id, (id, 0));
                vec![None; ty[0].parse().unwrap_or(1)]
            }
            [id, _, "getelementptr", _, _, _, _, memory, .., index] => {
                self.pointers
                    .insert(id, (memory, self.read(index).context("an index is undefined")? as usize));
                Vec::new()
            }
            [_, _, "load", ..] if words.contains(&"@dx.nothing.a") => {
                self.trace.stops.push(self.line(location.context("a stop has no location")?));
                Vec::new()
            }
            [_, _, "load", .., pointer] => {
                vec![self.registers[self.pointers[pointer].0][self.pointers[pointer].1]]
            }
            [_, _, "call", _, "@dx.op.groupId.i32", .., axis] => vec![Some(GROUP[axis.parse::<usize>()?])],
            [_, _, "call", _, "@dx.op.createHandle", ..] => Vec::new(),
            [_, _, op @ "select", _, condition, _, a, _, b] => {
                vec![operate(op, &[condition, a, b].map(|it| self.read(it)))?]
            }
            [_, _, op, _, a, "to", _] => vec![operate(op, &[self.read(a)])?],
            [_, _, "icmp" | "fcmp", op, _, a, b] | [_, _, op, _, a, b] => {
                vec![operate(op, &[self.read(a), self.read(b)])?]
            }
            _ => anyhow::bail!("the test's debugger lacks this instruction"),
        };
        self.registers.insert(words[0].into(), value);
        Ok(())
    }

    /// `piece` is empty, or a fragment with its offset and size.
    fn update(&mut self, variable: &'a str, location: &str, piece: &[&str], holder: &str, is_memory: bool) {
        let size = self.size(self.field(variable, "type").unwrap());
        let new = Watched {
            name: self.field(variable, "name").unwrap().trim_matches('"').into(),
            line: self.line(variable),
            depth: self.outwards(variable).len(),
            scalars: vec![None; size],
        };
        let [start, run] = match piece {
            [_, offset, bits] => [offset, bits].map(|number| number.parse::<usize>().unwrap() / BITS),
            _ => [0, size],
        };
        if !holder.starts_with('%') {
            self.registers.insert(holder.into(), vec![self.read(holder)]);
        }
        // Today's LLVM drops `dx.dbg.varlayout`. The tests' columns are spread evenly over their variables.
        let count = if is_memory { self.registers[holder].len() } else { 1 };
        let key = (variable, self.field(location, "inlinedAt"));
        let scalars = &mut self.watched.entry(key).or_insert(new).scalars;
        for index in 0..count {
            scalars[start + index / run * (size * run / count) + index % run] = Some((holder.into(), index));
        }
    }

    fn show(&mut self, location: &'a str) {
        let (scopes, inlined_at) = (self.outwards(location), self.field(location, "inlinedAt"));
        let in_scope = (self.watched.iter()).filter(|((it, call), _)| {
            *call == inlined_at && scopes.contains(&self.field(it, "scope").unwrap())
        });
        let shown = snapshot(self.line(location), in_scope.map(|it| it.1), &self.registers);
        self.trace.snapshots.push(shown);
    }
}
