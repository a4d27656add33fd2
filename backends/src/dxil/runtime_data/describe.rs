//! An `RDAT` part as text, for listings.

use stdlib::Stage;

use super::subobjects;
use super::tables::{StoredTables, TableKind};

/// Titled lists of lines, or `None` if the part is damaged. The resources are left to the listing's header.
pub fn describe(part: &[u8]) -> Option<Vec<(String, Vec<String>)>> {
    let tables = StoredTables(part);
    let names: Vec<_> = tables.records::<7>(TableKind::Resources)?.iter().map(|&[.., name]| name).collect();
    let functions = tables.records(TableKind::Functions)?.into_iter().map(|it| function(tables, &names, it));
    let subobjects =
        tables.records(TableKind::Subobjects)?.into_iter().map(|it| subobjects::describe(tables, it));
    Some(vec![
        ("Functions:".into(), functions.collect::<Option<Vec<_>>>()?.concat()),
        ("Subobjects:".into(), subobjects.collect::<Option<Vec<_>>>()?.concat()),
    ])
}

fn texts(tables: StoredTables, offsets: impl Iterator<Item = Option<u32>>) -> Option<String> {
    Some(offsets.map(|offset| tables.text(offset?)).collect::<Option<Vec<_>>>()?.join(", "))
}

fn function(tables: StoredTables, resource_names: &[u32], record: [u32; 11]) -> Option<Vec<String>> {
    let [symbol, _, resources, imports, kind, payload, attributes, low, high, callers, target] = record;
    let kind =
        Stage::ALL.iter().find(|&&stage| stage as u32 == kind).map_or("function", |stage| stage.name());
    let resources =
        tables.list(resources)?.into_iter().map(|index| resource_names.get(index as usize).copied());
    let bytes = |count| if count == 0 { String::new() } else { format!("{count} bytes") };
    let (features, model) = (u64::from(high) << 32 | u64::from(low), target & 0xF);
    let details = [
        ("needs", format!("shader model 6.{model}, features {features:#x}, stages {callers:#x}")),
        ("payload", bytes(payload)),
        ("attributes", bytes(attributes)),
        ("resources", texts(tables, resources)?),
        ("calls", texts(tables, tables.list(imports)?.into_iter().map(Some))?),
    ];
    let details =
        details.iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| format!("    {key}: {text}"));
    Some([format!("{kind} {}", tables.text(symbol)?)].into_iter().chain(details).collect())
}
