//! Reads an execution test: a shader whose comments give its flags, its inputs and the values it must produce.

pub mod pipeline;
pub mod resource;
pub mod values;

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex_lite::{Captures, Regex};

use crate::{Outputs, Target};
use pipeline::{Draw, NamedEntry, SceneGeometry, SceneInstance};
use resource::{Counter, Resource};
use values::{Scalar, Value};

/// The name under which a pixel shader's colours are expected.
pub const RENDER_TARGET: &str = "SV_Target";

/// The start of a global declaration, such as `[[vk::counter_binding(4)]] RWBuffer<int2> Pairs[3] : register(u1)`.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    let attribute = r"(?:\[\[vk::counter_binding\((?<counter>\d+)\)\]\] )?(?:globallycoherent )?";
    let kind = r"(?<kind>\w+)(?:<(?:\w+ )?(?<element>\w+).*>)?";
    let name = r"(?<name>\w+)(?:\[(?<count>\d+)\])?(?: : register\(\w(?<register>\d+)\))?";
    Regex::new(&format!(r"^{attribute}{kind} {name} *(?:[;{{]|$)")).expect("the pattern is valid")
});

/// Values that a resource must hold after the run, and the line that says so.
struct Expectation {
    line: usize,
    resource: String,
    values: Vec<Value>,
}

/// A shader with its inputs and expected values.
pub struct Case {
    pub(crate) source: String,
    pub(crate) resources: Vec<Resource>,
    /// The thread groups of a compute, mesh or amplification shader, or the rays of a library.
    pub(crate) grid: [u32; 3],
    /// The size of the render target.
    pub(crate) pixels: [u32; 3],
    /// The stages before the pixel shader, or the shaders of a library.
    pub(crate) entries: Vec<NamedEntry>,
    pub(crate) draw: Draw,
    /// The hit groups, each as indices into `entries`.
    pub(crate) hit_groups: Vec<Vec<usize>>,
    pub(crate) profile: String,
    targets: Vec<Target>,
    /// The target whose code runs under [`crate::interpret`], not on the driver.
    pub interpreted: Option<Target>,
    /// Each flag, and the only target that gets it.
    flags: Vec<(String, Option<Target>)>,
    tolerance: f64,
    expectations: Vec<Expectation>,
}

impl Case {
    pub fn parse(source: &str) -> Result<Self> {
        let mut case = Self {
            source: source.into(),
            resources: Vec::new(),
            grid: [1; 3],
            pixels: [1; 3],
            entries: NamedEntry::of_library(source),
            draw: Draw::default(),
            hit_groups: Vec::new(),
            profile: "cs_6_0".into(),
            targets: Target::ALL.into(),
            interpreted: None,
            flags: Vec::new(),
            tolerance: 0.0,
            expectations: Vec::new(),
        };
        for (line, text) in (1..).zip(source.lines()) {
            case.parse_line(line, text).with_context(|| format!("line {line}"))?;
        }
        Ok(case)
    }

    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// The test's flags for `target`, without the profile.
    pub(crate) fn flags(&self, target: Target) -> impl Iterator<Item = &str> {
        let flags = self.flags.iter().filter(move |(_, only)| only.is_none_or(|only| only == target));
        flags.map(|(flag, _)| flag.as_str()).chain((target == Target::Spirv).then_some("-spirv"))
    }

    /// The profile and the flags for `target`.
    pub fn command_line(&self, target: Target) -> Vec<String> {
        ["-T", &self.profile].into_iter().chain(self.flags(target)).map(String::from).collect()
    }

    pub(crate) fn is_pixel_shader(&self) -> bool {
        self.profile.starts_with("ps_")
    }

    pub(crate) fn is_library(&self) -> bool {
        self.profile.starts_with("lib_")
    }

    /// Compares the results of a run with the expected values, and names every line that is wrong.
    pub fn check(&self, outputs: &Outputs) -> Result<()> {
        ensure!(!self.expectations.is_empty(), "the test expects no values");
        let mut unread: HashMap<_, _> =
            outputs.iter().map(|(name, bytes)| (name, bytes.as_slice())).collect();
        let mut mistakes = String::new();
        for Expectation { line, resource, values } in &self.expectations {
            let bytes =
                unread.get_mut(resource).with_context(|| format!("line {line}: {resource} is no output"))?;
            let mut read = |value: &Value| Some(value.read(bytes.split_off(..value.size())?.iter().copied()));
            let actual: Option<Vec<_>> = values.iter().map(&mut read).collect();
            let actual = actual.with_context(|| format!("line {line}: {resource} has too few values"))?;
            if !values.iter().zip(&actual).all(|(value, &actual)| value.admits(actual, self.tolerance)) {
                mistakes += &format!("\nline {line}: expected {}, got {}", list(values), list(&actual));
            }
        }
        ensure!(mistakes.is_empty(), "wrong values{mistakes}");
        Ok(())
    }

    fn parse_line(&mut self, line: usize, text: &str) -> Result<()> {
        let (code, comment) = text.split_once("//").unwrap_or((text, ""));
        let comment = comment.trim();
        if let Some(list) = comment.strip_prefix("=>") {
            let has_out = self.resources.iter().any(|resource| resource.name == "Out");
            self.expect(line, if has_out { "Out" } else { RENDER_TARGET }, list)
        } else if let Some(declaration) = DECLARATION.captures(code) {
            self.declare(&declaration, comment)
        } else if let Some((key, value)) = comment.split_once(": ") {
            self.parse_directive(line, key, value.trim())
        } else {
            Ok(())
        }
    }

    fn parse_directive(&mut self, line: usize, key: &str, value: &str) -> Result<()> {
        match key.split_once(' ').unwrap_or((key, "")) {
            ("profile", "") => self.profile = value.into(),
            ("flags", "") => self.flags.extend(value.split_whitespace().map(|flag| (flag.into(), None))),
            (target, "flags") => {
                let only = parse_target(target)?;
                self.flags.extend(value.split_whitespace().map(|flag| (flag.into(), Some(only))));
            }
            ("interpret", "") => self.interpreted = Some(parse_target(value)?),
            ("only", "") => self.targets = vec![parse_target(value)?],
            ("groups" | "rays", "") => self.grid = parse_size(value)?,
            ("pixels", "") => self.pixels = parse_size(value)?,
            ("draw", "") => self.draw = Draw::parse(value)?,
            ("hit", "group") => self.hit_groups.push(self.entries_named(value)?),
            ("instance", "") => self.scene()?.push(SceneInstance::parse(value)?),
            (opacity @ ("opaque" | "clear"), kind) => {
                let instance = self.scene()?.last_mut().context("geometry follows an instance")?;
                let geometry = SceneGeometry::parse(opacity, kind, value)?;
                let is_alike = instance.geometries.iter().all(|other| other.is_boxes == geometry.is_boxes);
                ensure!(is_alike, "one instance cannot have both triangles and boxes");
                instance.geometries.push(geometry);
            }
            ("tolerance", "") => self.tolerance = value.parse()?,
            ("expect", resource) => self.expect(line, resource, value)?,
            ("data", "") => self.resources.last_mut().context("data follows a resource")?.set(key, value)?,
            // Prose starts with a capital, so a misspelt directive need not go unnoticed.
            (word, "") => match NamedEntry::of_directive(word, value) {
                Some(entry) => self.entries.push(entry),
                None => ensure!(!word.starts_with(char::is_lowercase), "`{word}` is not a directive"),
            },
            _ => {}
        }
        Ok(())
    }

    fn entries_named(&self, names: &str) -> Result<Vec<usize>> {
        let index = |name| self.entries.iter().position(|entry| entry.name == name);
        names
            .split(' ')
            .map(|name| index(name).with_context(|| format!("`{name}` is no ray-tracing shader")))
            .collect()
    }

    /// The instances of the resource that was declared last.
    fn scene(&mut self) -> Result<&mut Vec<SceneInstance>> {
        Ok(&mut self.resources.last_mut().context("an instance follows an acceleration structure")?.instances)
    }

    fn declare(&mut self, declaration: &Captures, settings: &str) -> Result<()> {
        let text = |group| declaration.name(group).map_or("", |found| found.as_str());
        let Some(mut resource) = Resource::new(text("name"), text("kind"), text("element")) else {
            return Ok(());
        };
        resource.count = text("count").parse().unwrap_or(1);
        resource.register = text("register").parse().ok();
        resource.counter =
            text("counter").parse().ok().map(|vulkan_binding| Counter { vulkan_binding, start: 0 });
        for (key, value) in settings.split(';').filter_map(|setting| setting.split_once(':')) {
            resource.set(key.trim(), value.trim())?;
        }
        self.resources.push(resource);
        Ok(())
    }

    fn expect(&mut self, line: usize, name: &str, list: &str) -> Result<()> {
        let declared = self.resources.iter().find(|resource| resource.name == name);
        let scalar =
            if name == RENDER_TARGET { Some(Scalar::FLOAT) } else { declared.and_then(|found| found.scalar) };
        self.expectations.push(Expectation {
            line,
            resource: name.into(),
            values: values::parse(list, scalar)?,
        });
        Ok(())
    }
}

fn parse_target(name: &str) -> Result<Target> {
    Target::ALL
        .into_iter()
        .find(|target| target.name() == name)
        .with_context(|| format!("`{name}` is not a target"))
}

/// Parses `4`, `4x2` or `4x2x3`.
fn parse_size(text: &str) -> Result<[u32; 3]> {
    let mut size = [1; 3];
    for (length, word) in size.iter_mut().zip(text.splitn(3, 'x')) {
        *length = word.parse()?;
    }
    Ok(size)
}

fn list(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(expected: &str, words: &[u32]) -> String {
        let case = Case::parse(&format!("RWByteAddressBuffer Out;\n// => {expected}")).unwrap();
        let outputs =
            Outputs::from([("Out".into(), words.iter().flat_map(|word| word.to_le_bytes()).collect())]);
        case.check(&outputs).map_or_else(|error| error.to_string(), |()| "right".into())
    }

    #[test]
    fn every_spelling_of_a_value_is_accepted() {
        let words = [u32::MAX, 0x4020_0000, 7, 7, 0, 1, 99, 0xFFC0_0000, 0x3C00_4000];
        assert_eq!(check("-1 2.5 7*2 0..2 _ nan half 2 0x3c00", &words), "right");
    }

    #[test]
    fn wrong_and_missing_values_are_reported() {
        assert_eq!(check("1 2", &[1, 3]), "wrong values\nline 2: expected 1 2, got 1 3");
        assert_eq!(check("1.0", &[0x7FC0_0000]), "wrong values\nline 2: expected 1.0, got NaN");
        assert_eq!(check("inf", &[0]), "wrong values\nline 2: expected inf, got 0.0");
        assert_eq!(check("1 2", &[1]), "line 2: Out has too few values");
    }

    #[test]
    fn a_misspelt_directive_is_an_error() {
        let error = Case::parse("// Prose: fine\n// flag: -Zpr").err().unwrap();
        assert_eq!(format!("{error:#}"), "line 2: `flag` is not a directive");
    }
}
