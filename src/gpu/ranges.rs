use crate::{
    color::{Effect, Reach},
    sprite::RangeKey,
};

/// The numbers, from 1, that the shader knows ranges by. They are the same for every pack.
#[derive(Clone, Debug, Default)]
pub(super) struct RangeNumbers(Vec<RangeKey>);

impl RangeNumbers {
    /// The range's number, which is new if the name is.
    pub fn add(&mut self, name: &str) -> u32 {
        let key = RangeKey::of(name);
        self.get(key).unwrap_or_else(|| {
            self.0.push(key);
            self.0.len() as u32
        })
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// A tint's operation (3 bits), whether it is kept from its range, and the range or 0.
    /// `None` if no pack has had the range.
    #[inline]
    pub fn tint_rule(&self, effect: Effect, reach: Reach<RangeKey>) -> Option<u32> {
        let reach = match reach {
            Reach::All => 0,
            Reach::Only(range) => self.get(range)? << 4,
            Reach::Except(range) => self.get(range)? << 4 | 8,
        };
        Some(effect.operation as u32 | reach)
    }

    #[inline]
    fn get(&self, key: RangeKey) -> Option<u32> {
        self.0.iter().position(|&known| known == key).map(|place| place as u32 + 1)
    }
}
