//! Small edits to a TOML document that keep its comments and layout.

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value};

/// The `[[sheets]]` tables, however they were written: `[sheets]` and inline tables count too.
pub fn take_entries(document: &mut DocumentMut) -> ArrayOfTables {
    let Some((key, item)) = document.remove_entry("sheets") else { return ArrayOfTables::new() };
    let as_one = |item: Item| ArrayOfTables::from_iter(item.into_table());
    let mut entries = item.into_array_of_tables().unwrap_or_else(as_one);
    for table in entries.iter_mut() {
        table.set_dotted(false);
    }
    // A comment above `sheets = [...]` belongs to its key, which is about to go.
    let comment = key.leaf_decor().prefix().filter(|text| text.as_str().is_some_and(|text| text.contains('#')));
    if let (Some(first), Some(comment)) = (entries.get_mut(0), comment) {
        first.decor_mut().set_prefix(comment.clone());
    }
    entries
}

/// A new entry, with the options of `old`.
pub fn copy_of(old: &Table) -> Table {
    let mut new = Table::from_iter([("files", Array::new())]);
    let options = old.iter().filter(|(key, _)| *key != "files");
    new.extend(options.filter_map(|(key, item)| Some((key, item.clone().into_value().ok()?))));
    new
}

/// Replaces a value, and keeps the comment on its line.
pub fn set(table: &mut Table, key: &str, mut new: Value) {
    if let Some(old) = table.get(key).and_then(Item::as_value) {
        *new.decor_mut() = old.decor().clone();
    }
    table[key] = Item::Value(new);
}

pub fn one_to_a_line(names: &[String]) -> Array {
    let mut list = Array::new();
    names.iter().for_each(|name| list.push_formatted(Value::from(name).decorated("\n    ", "")));
    list.set_trailing_comma(true);
    list.set_trailing("\n");
    list
}
