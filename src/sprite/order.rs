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
    items: Vec<Item>,
    /// Where each pass of the sort writes.
    spare: Vec<Item>,
    /// By sprite. They are far closer together here than in the sprites.
    layers: Vec<u16>,
    indices: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Item {
    key: u32,
    sprite: u32,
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
        self.sorted(sprites, |sprite| sortable_bits(sprite.get_sort_y()))
    }

    /// By layer alone.
    pub fn by_layer<'a>(&'a mut self, sprites: &'a [Sprite]) -> Sorted<'a> {
        self.sorted(sprites, |_| 0)
    }

    fn sorted<'a>(&'a mut self, sprites: &'a [Sprite], key: impl Fn(&Sprite) -> u32) -> Sorted<'a> {
        self.items.clear();
        self.layers.clear();
        for (sprite, index) in sprites.iter().zip(0..) {
            self.items.push(Item { key: key(sprite), sprite: index });
            self.layers.push(sprite.layer.abs_diff(i16::MIN));
        }
        self.sort_items();
        // The sort is stable, so each layer stays in order of the first key.
        for item in &mut self.items {
            item.key = self.layers[item.sprite as usize].into();
        }
        self.sort_items();
        self.indices.clear();
        self.indices.extend(self.items.iter().map(|item| item.sprite));
        Sorted { sprites, indices: self.indices.iter() }
    }

    /// A radix sort, which skips the bytes that all keys share.
    fn sort_items(&mut self) {
        let first = self.items.first().map_or(0, |item| item.key);
        let differing_bits = self.items.iter().fold(0, |bits, item| bits | (item.key ^ first));
        for shift in [0, 8, 16, 24] {
            if (differing_bits >> shift) as u8 != 0 {
                self.sort_by_byte(shift);
            }
        }
    }

    fn sort_by_byte(&mut self, shift: u32) {
        let byte = |item: &Item| usize::from((item.key >> shift) as u8);
        let mut counts = [0; 256];
        for item in &self.items {
            counts[byte(item)] += 1;
        }
        let mut next_place = [0; 256];
        for value in 1..256 {
            next_place[value] = next_place[value - 1] + counts[value - 1];
        }
        self.spare.resize(self.items.len(), Item::default());
        for item in &self.items {
            self.spare[next_place[byte(item)]] = *item;
            next_place[byte(item)] += 1;
        }
        std::mem::swap(&mut self.items, &mut self.spare);
    }
}

/// An integer that sorts as the float does.
fn sortable_bits(value: f32) -> u32 {
    const SIGN: u32 = 1 << 31;
    // Adding zero turns -0 into 0, so that the two tie.
    let bits = (value + 0.0).to_bits();
    if bits & SIGN == 0 { bits | SIGN } else { !bits }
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
