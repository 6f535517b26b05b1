//! The looks that an export has a palette row for.

use std::collections::{BTreeSet, HashMap};

use crate::{Look, Palette, Range};

#[derive(Default)]
pub(super) struct Rows {
    pub names: Vec<String>,
    pub looks: Vec<Look>,
    /// The first row of each look.
    numbers: HashMap<Look, usize>,
    /// The rows of the named looks that choose each range.
    naming: HashMap<String, Vec<usize>>,
}

impl Rows {
    /// The look that chooses nothing, each named look, and each ramp.
    pub fn new(palette: &Palette, first_name: &str) -> Self {
        let mut rows = Self::default();
        rows.push(first_name.into(), Look::default());
        for (name, look) in palette.looks() {
            for choice in look.choices() {
                rows.naming.entry(choice.range().into()).or_default().push(rows.names.len());
            }
            rows.push(name.into(), look);
        }
        for look in palette.ranges.iter().flat_map(ramps) {
            rows.push(name_of(&look), look);
        }
        rows
    }

    /// Adds a row, unless the look has one.
    pub fn find_or_add(&mut self, look: &Look) -> usize {
        if !self.numbers.contains_key(look) {
            self.push(name_of(look), look.clone());
        }
        self.numbers[look]
    }

    /// The first row, and those that change any of `ranges`.
    pub fn changing(&self, ranges: &[&Range]) -> BTreeSet<usize> {
        let named = ranges.iter().filter_map(|range| self.naming.get(range.name())).flatten();
        let ramps = ranges.iter().flat_map(|range| ramps(range)).filter_map(|look| self.numbers.get(&look));
        named.chain(ramps).copied().chain([0]).collect()
    }

    fn push(&mut self, name: String, look: Look) {
        // A ramp's own row is found before a named look that equals it.
        let is_ramp = name == name_of(&look);
        if is_ramp || !self.numbers.contains_key(&look) {
            self.numbers.insert(look.clone(), self.names.len());
        }
        self.names.push(name);
        self.looks.push(look);
    }
}

fn ramps(range: &Range) -> impl Iterator<Item = Look> {
    range.ramps.iter().map(|ramp| range.choice_of(ramp).into())
}

fn name_of(look: &Look) -> String {
    let choices = look.choices().map(|choice| format!("{}={}", choice.range(), choice.ramp_name().unwrap_or_default()));
    Vec::from_iter(choices).join(",")
}
