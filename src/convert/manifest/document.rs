//! A manifest's text, and mistakes that point into it.

use std::{ops::Range, path::Path};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::Error;

/// The keys whose values are paths.
const PATH_KEYS: [&str; 3] = ["file", "files", "exclude"];

pub(super) struct Mistake {
    pub span: Range<usize>,
    pub cause: Error,
}

impl Mistake {
    /// The cause, over the line that has it.
    pub fn report(self, path: &Path, text: &str) -> Error {
        // The first line of a long value is enough to find it by.
        let line = text.get(self.span.clone()).unwrap_or_default().lines().next().unwrap_or_default();
        let start = (0..=self.span.start.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or_default();
        let mark = AnnotationKind::Primary.span(start..start + line.len());
        let snippet = Snippet::source(text).path(path.display().to_string()).annotation(mark);
        let report = Level::ERROR.no_name().primary_title(self.cause.to_string()).element(snippet);
        let message = Renderer::plain().render(&[report]);
        if matches!(self.cause, Error::Limit(_)) { Error::Limit(message) } else { Error::Input(message) }
    }
}

pub(super) fn parse(text: &str) -> Result<Spanned<DeValue<'_>>, Mistake> {
    match DeTable::parse(text) {
        Ok(root) => Ok(Spanned::new(0..0, DeValue::Table(root.into_inner()))),
        Err(error) => Err(Mistake { span: error.span().unwrap_or_default(), cause: Error::input(error.message()) }),
    }
}

/// The text with forward slashes in each path that was typed as Windows shows it, which TOML would
/// read as escapes. Nothing moves, so spans hold for both texts.
pub(super) fn with_typed_paths_mended(text: &str) -> String {
    let mut mended = text.to_owned();
    if text.contains('\\') {
        let mut spans = Vec::new();
        collect_paths(
            &Spanned::new(0..0, DeValue::Table(DeTable::parse_recoverable(text).0.into_inner())),
            false,
            &mut spans,
        );
        for span in spans {
            if let Some(typed) = text.get(span.clone()).filter(|typed| has_bare_backslash(typed)) {
                mended.replace_range(span, &typed.replace('\\', "/"));
            }
        }
    }
    mended
}

fn has_bare_backslash(typed: &str) -> bool {
    let is_escape = |rest: &str| {
        let digits = rest.strip_prefix('u').and_then(|rest| rest.get(..4));
        rest.starts_with('"') || digits.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    typed.starts_with('"') && !typed.replace("\\\\", "/").split('\\').skip(1).all(is_escape)
}

fn collect_paths(value: &Spanned<DeValue<'_>>, is_path: bool, spans: &mut Vec<Range<usize>>) {
    match value.get_ref() {
        DeValue::String(_) if is_path => spans.push(value.span()),
        DeValue::Array(items) => items.iter().for_each(|item| collect_paths(item, is_path, spans)),
        DeValue::Table(table) => {
            for (key, value) in table {
                collect_paths(value, PATH_KEYS.contains(&key.get_ref().as_ref()), spans);
            }
        }
        _ => {}
    }
}
