//! Lists of arguments: those that clients pass, and `IDxcCompilerArgs`, in which they collect them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use widestring::{WideCString, WideChar};

use crate::abi::{Define, Fallible, HResult, Items, NarrowText, WideText, answer};
use crate::ids;
use crate::object::{ComClass, Face, View, view};

/// Copies a client's list of arguments, without its null strings.
pub fn read(arguments: Items<WideText>, count: u32) -> Fallible<Vec<String>> {
    Ok(arguments.counted(count as usize)?.iter().filter_map(|argument| argument.read()).collect())
}

/// The flags that define these macros.
fn defining(defines: Items<Define>, count: u32) -> Fallible<Vec<String>> {
    let flag = |define: &Define| {
        let value = define.value.read().map_or(String::new(), |value| format!("={value}"));
        Some(["-D".into(), define.name.read()? + &value])
    };
    Ok(defines.counted(count as usize)?.iter().filter_map(flag).flatten().collect())
}

/// The parameters in which the older methods take what `IDxcCompiler3` takes as one list.
pub struct SplitArguments<'a> {
    pub name: WideText<'a>,
    pub entry: Option<String>,
    pub profile: Option<String>,
    pub flags: (Items<'a, WideText<'a>>, u32),
    pub defines: (Items<'a, Define<'a>>, u32),
}

impl SplitArguments<'_> {
    /// Joins the parameters into one list. An entry point or a profile that is given apart replaces any among the
    /// flags.
    pub fn join(self) -> Fallible<Vec<String>> {
        let mut list = Vec::from_iter(self.name.read());
        let mut replaced = Vec::new();
        for (letter, value) in [('E', self.entry), ('T', self.profile)] {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                list.extend([format!("-{letter}"), value]);
                replaced.push(letter);
            }
        }
        let mut flags = read(self.flags.0, self.flags.1)?.into_iter();
        while let Some(flag) = flags.next() {
            // A path such as `/Engine/Shaders` is no flag.
            let name = flag.strip_prefix(['-', '/']).filter(|name| !name.contains('/'));
            match name.and_then(|name| name.strip_prefix(&replaced[..])) {
                Some("") => _ = flags.next(),
                Some(_) => {}
                None => list.push(flag),
            }
        }
        list.extend(defining(self.defines.0, self.defines.1)?);
        Ok(list)
    }
}

#[derive(Default)]
pub struct ArgumentList(Mutex<WideStrings>);

#[derive(Default)]
struct WideStrings {
    strings: Vec<WideCString>,
    /// A pointer to the start of each argument, as clients read them.
    starts: Vec<*const WideChar>,
}

impl ArgumentList {
    fn lock(&self) -> MutexGuard<'_, WideStrings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn extend(&self, arguments: Vec<String>) {
        let mut list = self.lock();
        for argument in arguments.into_iter().map(WideCString::from_str_truncate) {
            list.starts.push(argument.as_ptr());
            list.strings.push(argument);
        }
    }
}

impl ComClass for ArgumentList {
    const VIEWS: &'static [View] = &[view!(
        [ids::COMPILER_ARGS],
        [get_arguments, get_count, add_arguments, add_utf8_arguments, add_defines]
    )];
}

extern "system" fn get_arguments(this: &Face<ArgumentList>) -> *const *const WideChar {
    this.lock().starts.as_ptr()
}

extern "system" fn get_count(this: &Face<ArgumentList>) -> u32 {
    this.lock().starts.len() as u32
}

extern "system" fn add_arguments(
    this: &Face<ArgumentList>,
    arguments: Items<WideText>,
    count: u32,
) -> HResult {
    answer(|| read(arguments, count).map(|arguments| this.extend(arguments)))
}

extern "system" fn add_utf8_arguments(
    this: &Face<ArgumentList>,
    arguments: Items<NarrowText>,
    count: u32,
) -> HResult {
    answer(|| {
        this.extend(
            arguments.counted(count as usize)?.iter().filter_map(|argument| argument.read()).collect(),
        );
        Ok(())
    })
}

extern "system" fn add_defines(this: &Face<ArgumentList>, defines: Items<Define>, count: u32) -> HResult {
    answer(|| defining(defines, count).map(|flags| this.extend(flags)))
}
