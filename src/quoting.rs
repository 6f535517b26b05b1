//! Names in the text of looks and tints. One that could be misread is in double quotes, with its own doubled.

use std::borrow::Cow;

pub fn quoted(name: &str) -> Cow<'_, str> {
    let is_plain = !name.is_empty() && name == name.trim() && !name.contains([',', '=', '"', '(', ')', '[', '#']);
    if is_plain { name.into() } else { format!("\"{}\"", name.replace('"', "\"\"")).into() }
}

pub fn unquoted(text: &str) -> String {
    let inside = text.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.map_or_else(|| text.trim().into(), |inside| inside.replace("\"\"", "\""))
}

/// A pattern for `split` that matches `separator` outside quotes. A quote within a plain name is a letter.
pub fn bare(separator: char) -> impl FnMut(char) -> bool {
    let (mut is_quoted, mut can_open) = (false, true);
    move |letter| {
        let is_mark = letter == '"' && (is_quoted || can_open);
        is_quoted ^= is_mark;
        can_open = is_mark || matches!(letter, ',' | '=' | '(') || (can_open && letter.is_whitespace());
        letter == separator && !is_quoted
    }
}
