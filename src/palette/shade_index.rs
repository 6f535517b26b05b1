use crate::Color;

/// A map from RGB to a value, so sparse that a lookup is one multiply and nearly always one probe.
#[derive(Clone, Debug)]
pub(crate) struct ShadeIndex<T> {
    /// Keys are opaque colours, so 0 marks a free slot.
    slots: Vec<(u32, T)>,
    shift: u32,
}

impl<T: Copy + Default> ShadeIndex<T> {
    /// An index with room for `count` colours.
    pub fn new(count: usize) -> Self {
        let slots = (count * 64).clamp(256, 1 << 16).max(count * 2).next_power_of_two();
        Self { slots: vec![(0, T::default()); slots], shift: 32 - slots.trailing_zeros() }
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
        let mut slot = (key.wrapping_mul(0x9e37_79b1) >> self.shift) as usize;
        // The product is 0 if the slot is free or the key's own, and tests both without a branch.
        while u64::from(self.slots[slot].0) * u64::from(self.slots[slot].0 ^ key) != 0 {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }
}
