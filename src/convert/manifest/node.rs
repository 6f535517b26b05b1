//! TOML values that know their place in the file, so that every mistake can point at its line.

use std::{
    fmt,
    ops::{Range, RangeInclusive},
};

use toml::{Spanned, de::DeValue};

use super::document::Mistake;
use crate::{Color, Error, Result, convert::files::paths, palette::position};

pub(super) type Parsed<T> = Result<T, Mistake>;

#[derive(Clone, Copy)]
pub(super) struct Node<'a>(pub &'a Spanned<DeValue<'a>>);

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

impl<'a> Node<'a> {
    pub fn fault(&self, cause: impl fmt::Display) -> Mistake {
        Mistake { span: self.0.span(), cause: Error::input(cause) }
    }

    /// Points an error at this value.
    pub fn blame<T>(&self, outcome: Result<T>) -> Parsed<T> {
        outcome.map_err(|cause| Mistake { span: self.0.span(), cause })
    }

    pub fn is_text(&self) -> bool {
        self.0.get_ref().is_str()
    }

    pub fn is_table(&self) -> bool {
        self.0.get_ref().is_table()
    }

    pub fn text(&self) -> Parsed<&'a str> {
        self.0.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    /// The value that this names.
    pub fn one_of<T: Copy>(&self, kind: &str, known: &[(&str, T)]) -> Parsed<T> {
        Ok(known[self.blame(position(kind, self.text()?, known, |(name, _)| name))?].1)
    }

    pub fn boolean(&self) -> Parsed<bool> {
        self.0.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn color(&self) -> Parsed<Color> {
        self.blame(self.text()?.parse())
    }

    /// With `/` between folders, whichever slash was typed.
    pub fn path(&self) -> Parsed<String> {
        self.text().map(paths::portable)
    }

    pub fn number(&self, allowed: RangeInclusive<f64>) -> Parsed<f64> {
        let number = match self.0.get_ref() {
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

    pub fn whole(&self, allowed: RangeInclusive<usize>) -> Parsed<usize> {
        let number = self.number(*allowed.start() as f64..=*allowed.end() as f64)?;
        if number.fract() == 0.0 { Ok(number as usize) } else { Err(self.fault("expected a whole number")) }
    }

    /// The items of a list. Anything else is a list of itself.
    pub fn items(&self) -> Vec<Self> {
        match self.0.get_ref() {
            DeValue::Array(items) => items.iter().map(Self).collect(),
            _ => vec![*self],
        }
    }

    pub fn each<T>(&self, read: impl FnMut(&Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.items().iter().map(read).collect()
    }

    pub fn two<T>(&self, read: impl FnMut(&Self) -> Parsed<T>) -> Parsed<[T; 2]> {
        self.each(read)?.try_into().map_err(|_| self.fault("expected two numbers, like [32, 32]"))
    }

    /// A table's lines, in the order of the file.
    pub fn pairs(&self) -> Parsed<Vec<Pair<'a>>> {
        let table = self.0.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let mut pairs: Vec<_> = table
            .iter()
            .map(|(key, value)| Pair { name: key.get_ref(), value: Self(value), key: key.span() })
            .collect();
        pairs.sort_by_key(|pair| pair.key.start);
        Ok(pairs)
    }

    pub fn fields(&self, known: &[&str]) -> Parsed<Fields<'a>> {
        let pairs = self.pairs()?;
        match pairs.iter().find(|pair| !known.contains(&pair.name)) {
            Some(odd) => odd.blame(Err(Error::unknown("key", odd.name, known.iter().copied()))),
            None => Ok(Fields { table: *self, pairs }),
        }
    }

    fn expected(&self, what: &str) -> Mistake {
        self.fault(format_args!("expected {what}, but this is of type {}", self.0.get_ref().type_str()))
    }
}

impl Pair<'_> {
    /// Points an error at the key.
    pub fn blame<T>(&self, outcome: Result<T>) -> Parsed<T> {
        outcome.map_err(|cause| Mistake { span: self.key.clone(), cause })
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        self.pairs.iter().find(|pair| pair.name == name).map(|pair| pair.value)
    }

    pub fn require(&self, name: &str) -> Parsed<Node<'a>> {
        self.get(name).ok_or_else(|| self.table.fault(format_args!("`{name}` is missing")))
    }

    /// Reads a key if it is there.
    pub fn read<T>(&self, name: &str, read: impl FnOnce(&Node<'a>) -> Parsed<T>) -> Parsed<Option<T>> {
        self.get(name).as_ref().map(read).transpose()
    }

    /// A switch, which is off if it is not there.
    pub fn flag(&self, name: &str) -> Parsed<bool> {
        Ok(self.read(name, Node::boolean)?.unwrap_or(false))
    }

    /// The lines of a table that may be missing.
    pub fn pairs(&self, name: &str) -> Parsed<Vec<Pair<'a>>> {
        Ok(self.read(name, Node::pairs)?.unwrap_or_default())
    }
}
