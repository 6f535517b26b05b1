use super::Sprite;

/// Puts sprites in drawing order, in linear time. Sprites that tie keep the order given.
///
/// Keep one from frame to frame, and it allocates nothing.
///
/// ```
/// # use palswap::{DrawOrder, Pack, Sprite};
/// # let frame = Pack::from_bytes(include_bytes!("../../examples/assets/art.pack"))?.find("knight.png")?.frame(0);
/// let sprites = [Sprite::new(frame).at(0.0, 9.0), Sprite::new(frame).at(0.0, 2.0)];
/// assert_eq!(DrawOrder::default().by_y(&sprites).indices(), [1, 0]);
/// # Ok::<(), palswap::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct DrawOrder {
    /// The key of a sprite in the high half, and its index in the low.
    items: Vec<u64>,
    spare: Vec<u64>,
    indices: Vec<u32>,
}

/// Sprites in drawing order, for `Batch::prepare` or [`Packs::pick`](crate::Packs::pick).
#[derive(Clone, Debug)]
pub struct Sorted<'a> {
    sprites: &'a [Sprite],
    indices: std::slice::Iter<'a, u32>,
}

impl DrawOrder {
    /// By layer, and within a layer from the top of the world to the bottom, by [`Sprite::sort_y`] or else the position.
    pub fn by_y<'a>(&'a mut self, sprites: &'a [Sprite]) -> Sorted<'a> {
        // The bits of a float sort as it does once the sign is flipped, and for negatives the rest.
        self.sorted(sprites, |sprite| match (sprite.get_sort_y() + 0.0).to_bits() {
            bits if bits >> 31 == 1 => !bits,
            bits => bits | 1 << 31,
        })
    }

    /// By layer alone.
    pub fn by_layer<'a>(&'a mut self, sprites: &'a [Sprite]) -> Sorted<'a> {
        self.sorted(sprites, |_| 0)
    }

    fn sorted<'a>(&'a mut self, sprites: &'a [Sprite], key: impl Fn(&Sprite) -> u32) -> Sorted<'a> {
        let layer = |sprite: &Sprite| u32::from(sprite.layer as u16 ^ 0x8000);
        self.items.clear();
        self.indices.clear();
        for (sprite, index) in sprites.iter().zip(0..) {
            self.items.push(u64::from(key(sprite)) << 32 | index);
            self.indices.push(layer(sprite));
        }
        self.sort_by_high_half();
        // `indices` lends its room to the layers, which are far closer together there than in `sprites`.
        for item in &mut self.items {
            *item = u64::from(self.indices[*item as u32 as usize]) << 32 | u64::from(*item as u32);
        }
        self.sort_by_high_half();
        self.indices.clear();
        self.indices.extend(self.items.iter().map(|&item| item as u32));
        Sorted { sprites, indices: self.indices.iter() }
    }

    /// A radix sort, which skips the bytes that all keys share.
    fn sort_by_high_half(&mut self) {
        let first = self.items.first().copied().unwrap_or_default();
        let differing = self.items.iter().fold(0, |bits, item| bits | (item ^ first));
        self.spare.resize(self.items.len(), 0);
        for shift in (32..64).step_by(8).filter(|shift| (differing >> shift) as u8 != 0) {
            let digit = |item: u64| usize::from((item >> shift) as u8);
            let mut starts = [0; 256];
            self.items.iter().for_each(|&item| starts[digit(item)] += 1);
            starts.iter_mut().fold(0, |before, start| before + std::mem::replace(start, before));
            for &item in &self.items {
                self.spare[starts[digit(item)]] = item;
                starts[digit(item)] += 1;
            }
            std::mem::swap(&mut self.items, &mut self.spare);
        }
    }
}

impl<'a> Sorted<'a> {
    /// The place of each remaining sprite in the slice that was sorted.
    pub fn indices(&self) -> &'a [u32] {
        self.indices.as_slice()
    }
}

impl<'a> Iterator for Sorted<'a> {
    type Item = &'a Sprite;

    #[inline]
    fn next(&mut self) -> Option<&'a Sprite> {
        self.indices.next().map(|&index| &self.sprites[index as usize])
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl ExactSizeIterator for Sorted<'_> {}
