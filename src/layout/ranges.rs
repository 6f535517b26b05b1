//! The numbers, from 1, that the shader knows ranges by. A name has the same one in every pack.

use std::collections::BTreeMap;

use super::{
    fields::{EXCEPT, RANGE},
    hold::Hold,
};
use crate::{Error, Result, color::Reach, limits, sprite::RangeKey};

#[derive(Debug, Default)]
pub struct Ranges {
    numbered: Vec<Numbered>,
    /// Places in `numbered`.
    by_key: BTreeMap<RangeKey, usize>,
}

#[derive(Debug)]
struct Numbered {
    key: RangeKey,
    /// Whether a loaded pack has it.
    is_live: bool,
    hold: Hold,
}

impl Ranges {
    /// Makes `names` the live ones. Each keeps the number that it had, and on an error nothing changes.
    pub fn set<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Result<()> {
        let (mut live, mut new) = (BTreeMap::new(), Vec::new());
        for name in names {
            let key = RangeKey::of(name);
            match live.insert(key, name) {
                Some(other) if other != name => {
                    return Err(Error::Usage(format!(
                        "the ranges `{other}` and `{name}` have one hash; rename either"
                    )));
                }
                None if !self.by_key.contains_key(&key) => new.push(key),
                _ => {}
            }
        }
        let is_free =
            |&place: &usize| !live.contains_key(&self.numbered[place].key) && !self.numbered[place].hold.is_held();
        let mut free: Vec<_> = (0..self.numbered.len()).rev().filter(is_free).collect();
        limits::check(
            self.numbered.len() + new.len().saturating_sub(free.len()),
            limits::RANGES,
            "ranges in a renderer",
        )?;

        for key in new {
            let place = free.pop().unwrap_or(self.numbered.len());
            match self.numbered.get_mut(place) {
                Some(old) => drop(self.by_key.remove(&std::mem::replace(&mut old.key, key))),
                None => self.numbered.push(Numbered { key, is_live: true, hold: Hold::default() }),
            }
            self.by_key.insert(key, place);
        }
        self.numbered.iter_mut().for_each(|range| range.is_live = live.contains_key(&range.key));
        Ok(())
    }

    /// One more than the highest number.
    pub fn end(&self) -> usize {
        self.numbered.len() + 1
    }

    /// `None` if no loaded pack has the range.
    #[inline]
    pub fn number(&self, key: RangeKey) -> Option<u32> {
        self.by_key.get(&key).filter(|&&place| self.numbered[place].is_live).map(|&place| place as u32 + 1)
    }

    pub fn gave(&self, number: u32, hold: &Hold) -> bool {
        self.numbered.get(number as usize - 1).is_some_and(|range| range.hold.is(hold))
    }

    pub fn hold(&self, number: u32) -> Hold {
        self.numbered[number as usize - 1].hold.clone()
    }
}

/// A tint's reach as the shader reads it, given the number of its range.
#[inline]
pub fn reach_word<R>(reach: &Reach<R>, number: u32) -> u32 {
    RANGE.of(number) | EXCEPT.of(matches!(reach, Reach::Except(_)).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_freed_with_its_name_unless_it_is_held() {
        let mut ranges = Ranges::default();
        let number = |ranges: &Ranges, name| ranges.number(RangeKey::of(name));
        ranges.set(["liquid", "costarring"].into_iter()).unwrap();
        let liquid = number(&ranges, "liquid").unwrap();
        assert_ne!(Some(liquid), number(&ranges, "costarring"));

        let _held = ranges.hold(liquid);
        for round in 0..2 * limits::RANGES {
            let name = round.to_string();
            ranges.set([name.as_str()].into_iter()).unwrap();
            assert_eq!(ranges.number(RangeKey::of(&name)), Some(3 - liquid));
        }
        assert_eq!(number(&ranges, "liquid"), None);
        ranges.set(["liquid"].into_iter()).unwrap();
        assert_eq!(number(&ranges, "liquid"), Some(liquid));
    }
}
