use crate::{Color, color::hash_slot};

/// A map from RGB to a value, so sparse that a lookup is one multiply and nearly always one probe.
#[derive(Clone, Debug)]
pub(crate) struct ShadeIndex<T> {
    /// Keys are opaque colours, so 0 marks a free slot.
    slots: Vec<(u32, T)>,
}

impl<T: Copy + Default> ShadeIndex<T> {
    /// An index with room for `count` colours.
    pub fn new(count: usize) -> Self {
        let slots = (count * 64).clamp(256, 1 << 16).max(count * 2).next_power_of_two();
        Self { slots: vec![(0, T::default()); slots] }
    }

    /// Returns the value that the colour had.
    pub fn insert(&mut self, color: Color, value: T) -> Option<T> {
        let (old, slot) = (self.get(color), self.slot(color));
        self.slots[slot] = (color.opaque().bits(), value);
        old
    }

    #[inline]
    pub fn get(&self, color: Color) -> Option<T> {
        let (key, value) = self.slots[self.slot(color)];
        (key != 0).then_some(value)
    }

    #[inline]
    fn slot(&self, color: Color) -> usize {
        let key = color.bits() | 0xff00_0000;
        let mut slot = hash_slot(key, self.slots.len().trailing_zeros());
        while ![0, key].contains(&self.slots[slot].0) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }
}
