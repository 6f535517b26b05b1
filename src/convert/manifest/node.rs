//! TOML values that know their place in the file, so that every mistake can point at its line.

use std::{fmt, ops::Range, ops::RangeInclusive, path::Path};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use toml::{Spanned, de::DeValue};

use crate::{Color, Error, Result};

/// The keys whose values are paths.
const PATH_KEYS: [&str; 3] = ["file", "files", "exclude"];

pub(super) struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    root: Spanned<DeValue<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    document: &'a Document<'a>,
    value: &'a Spanned<DeValue<'a>>,
}

/// One line of a table.
#[derive(Clone)]
pub(super) struct Pair<'a> {
    pub name: &'a str,
    pub value: Node<'a>,
    key: Range<usize>,
}

/// A table whose keys are all known.
pub(super) struct Fields<'a> {
    pub table: Node<'a>,
    pairs: Vec<Pair<'a>>,
}

impl<'a> Document<'a> {
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        let (root, errors) = toml::de::DeTable::parse_recoverable(text);
        let document = Self { path, text, root: Spanned::new(0..0, DeValue::Table(root.into_inner())) };
        // A Windows path is full of bad escapes, and `Node::path` reads it as it was typed.
        let mut paths = Vec::new();
        document.root().collect_paths(false, &mut paths);
        let in_a_path = |at: usize| paths.iter().any(|path| path.start < at && at < path.end);
        let excused = |error: &&toml::de::Error| {
            error.span().is_some_and(|span| in_a_path(span.start))
                && ["escape", "unicode", "hex"].iter().any(|word| error.message().contains(word))
        };
        match errors.iter().find(|error| !excused(error)) {
            Some(error) => Err(document.fault(error.span().unwrap_or_default(), error.message())),
            None => Ok(document),
        }
    }

    pub fn root(&'a self) -> Node<'a> {
        Node { document: self, value: &self.root }
    }

    fn fault(&self, span: Range<usize>, cause: impl fmt::Display) -> Error {
        let (cause, path) = (cause.to_string(), self.path.display().to_string());
        // The first line of a long value is enough to find it by.
        let line = self.text.get(span.clone()).unwrap_or_default().lines().next().unwrap_or_default();
        let start =
            (0..=span.start.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or_default();
        let mark = AnnotationKind::Primary.span(start..start + line.len());
        let report =
            Level::ERROR.no_name().primary_title(cause).element(Snippet::source(self.text).path(path).annotation(mark));
        Error::Input(Renderer::plain().render(&[report]))
    }
}

impl<'a> Node<'a> {
    pub fn fault(&self, cause: impl fmt::Display) -> Error {
        self.document.fault(self.value.span(), cause)
    }

    /// Points an error at this value.
    pub fn blame<T>(&self, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|error| self.fault(error))
    }

    pub fn line(&self) -> usize {
        self.document.text.bytes().take(self.value.span().start).filter(|&byte| byte == b'\n').count() + 1
    }

    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn boolean(&self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn color(&self) -> Result<Color> {
        self.blame(self.text()?.parse())
    }

    /// With `/` between folders, whichever slash was typed and whether or not it was escaped.
    pub fn path(&self) -> Result<String> {
        let typed = &self.document.text[self.value.span()];
        let is_escape = |rest: &str| {
            rest.strip_prefix('u')
                .and_then(|rest| rest.get(..4))
                .is_some_and(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()))
        };
        let bare_backslash =
            typed.replace("\\\\", "/").split('\\').skip(1).any(|rest| !rest.starts_with('"') && !is_escape(rest));
        let text = if self.is_text() && bare_backslash && typed.starts_with('"') {
            typed.trim_matches('"')
        } else {
            self.text()?
        };
        Ok(text.replace('\\', "/"))
    }

    pub fn number(&self, allowed: RangeInclusive<f64>) -> Result<f64> {
        let number = match self.value.get_ref() {
            DeValue::Integer(integer) => {
                i64::from_str_radix(integer.as_str(), integer.radix()).ok().map(|integer| integer as f64)
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        };
        let number = number.filter(|number| allowed.contains(number));
        number
            .ok_or_else(|| self.fault(format_args!("expected a number from {} to {}", allowed.start(), allowed.end())))
    }

    pub fn whole(&self, allowed: RangeInclusive<usize>) -> Result<usize> {
        let number = self.number(*allowed.start() as f64..=*allowed.end() as f64)?;
        if number.fract() == 0.0 { Ok(number as usize) } else { Err(self.fault("expected a whole number")) }
    }

    /// The items of a list. Anything else is a list of itself.
    pub fn items(&self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Self { value, ..*self }).collect(),
            _ => vec![*self],
        }
    }

    pub fn each<T>(&self, read: impl FnMut(&Self) -> Result<T>) -> Result<Vec<T>> {
        self.items().iter().map(read).collect()
    }

    pub fn two<T>(&self, read: impl FnMut(&Self) -> Result<T>) -> Result<[T; 2]> {
        self.each(read)?.try_into().map_err(|_| self.fault("expected two numbers, like [32, 32]"))
    }

    /// A table's lines, in the order of the file.
    pub fn pairs(&self) -> Result<Vec<Pair<'a>>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let pair = |(key, value): (&'a Spanned<toml::de::DeString<'a>>, _)| Pair {
            name: key.get_ref(),
            value: Self { value, ..*self },
            key: key.span(),
        };
        let mut pairs: Vec<_> = table.iter().map(pair).collect();
        pairs.sort_by_key(|pair| pair.key.start);
        Ok(pairs)
    }

    pub fn fields(&self, known: &[&str]) -> Result<Fields<'a>> {
        let pairs = self.pairs()?;
        match pairs.iter().find(|pair| !known.contains(&pair.name)) {
            Some(odd) => Err(odd.fault(Error::unknown("key", odd.name, known.iter().copied()))),
            None => Ok(Fields { table: *self, pairs }),
        }
    }

    fn expected(&self, what: &str) -> Error {
        self.fault(format_args!("expected {what}, but this is of type {}", self.value.get_ref().type_str()))
    }

    fn collect_paths(&self, is_path: bool, spans: &mut Vec<Range<usize>>) {
        match self.value.get_ref() {
            DeValue::String(_) if is_path => spans.push(self.value.span()),
            DeValue::Array(_) => self.items().iter().for_each(|item| item.collect_paths(is_path, spans)),
            DeValue::Table(table) => table.iter().for_each(|(key, value)| {
                Self { value, ..*self }.collect_paths(PATH_KEYS.contains(&key.get_ref().as_ref()), spans);
            }),
            _ => {}
        }
    }
}

impl Pair<'_> {
    /// An error that points at the key.
    pub fn fault(&self, cause: impl fmt::Display) -> Error {
        self.value.document.fault(self.key.clone(), cause)
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        self.pairs.iter().find(|pair| pair.name == name).map(|pair| pair.value)
    }

    pub fn require(&self, name: &str) -> Result<Node<'a>> {
        self.get(name).ok_or_else(|| self.table.fault(format_args!("`{name}` is missing")))
    }

    /// Reads a key if it is there.
    pub fn read<T>(&self, name: &str, read: impl FnOnce(&Node<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(name).as_ref().map(read).transpose()
    }

    /// The lines of a table that may be missing.
    pub fn pairs(&self, name: &str) -> Result<Vec<Pair<'a>>> {
        Ok(self.read(name, Node::pairs)?.unwrap_or_default())
    }
}
