//! Which edges of a frame may meet a neighbour's.
//!
//! Two half-covered pixels leave a seam, so a tile needs hard edges. Those flicker as they move, so
//! everything else needs soft ones. The art tells them apart. `docs/scaling.md` has the rules.

use crate::{
    Frame, Pack,
    pack::{Depth, IndexImage, Placement},
};

/// Art that ends within so many texels of a side is a line along it.
const THIN: usize = 8;
const ALL_BUT_THE_TOP: u32 = 0b1101;

/// Each set of sides has a bit for the left, top, right and bottom.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Edges {
    /// The sides of the frame that cut through thick art.
    pub reached: u32,
    /// Those that it fills over half of, if there are several.
    pub filled: u32,
    pub ground: Ground,
    /// Whether nothing that touches a side is translucent.
    pub is_opaque: bool,
}

/// The part of the art that tiles along an outline other than its frame's. Twin of `ground_rows` in `shaders/filter.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ground {
    #[default]
    None,
    /// All of it, as a diamond or hexagon.
    Whole,
    /// An isometric diamond at its bottom, with something standing on it.
    Diamond,
    /// A square at its bottom, in a taller frame.
    Square,
}

/// A frame's trimmed art.
struct Art<'a> {
    pack: &'a Pack,
    image: &'a IndexImage,
    placement: Placement,
    size: [usize; 2],
}

/// Counts of the texels along one side.
#[derive(Default)]
struct Contact {
    touching: usize,
    /// Those of the next line in. A round outline that only grazes the side has more there.
    behind: usize,
    opaque: usize,
    /// Those that go on inwards.
    thick: usize,
}

impl Edges {
    pub fn of(pack: &Pack, frame: &Frame) -> Self {
        let Some(placement) = frame.art else { return Self::default() };
        let image = &pack.catalog.images[placement.image as usize];
        let art = Art { pack, image, placement, size: image.size.map(usize::from) };
        let gaps: [usize; 4] = std::array::from_fn(|side| {
            let (before, axis) = (usize::from(placement.offset[side % 2]), side % 2);
            if side < 2 { before } else { usize::from(frame.size[axis]) - before - art.size[axis] }
        });
        if !gaps.contains(&0) {
            return Self::default();
        }
        // Most tiles are plain opaque rectangles, which need no closer look.
        let is_block = art.is_opaque();
        if !is_block && art.is_shaped_tile() {
            return Self { ground: Ground::Whole, ..Self::default() };
        }
        if !is_block && gaps[0] + gaps[2] <= 2 && art.stands_on_a_diamond() {
            return Self { ground: Ground::Diamond, ..Self::default() };
        }
        let mut edges = Self { is_opaque: true, ..Self::default() };
        for side in (0..4).filter(|&side| gaps[side] == 0) {
            let axis = side % 2;
            let (depth, all) = (THIN.min(usize::from(frame.size[axis]).div_ceil(2)), art.size[1 - axis]);
            let Contact { touching, behind, thick, opaque } = match is_block {
                true => Contact {
                    touching: all,
                    behind: all,
                    opaque: all,
                    thick: if art.size[axis] >= depth { all } else { 0 },
                },
                false => art.contact(axis, side >= 2, depth),
            };
            // Art that crosses the frame, as a road does, need only fill its own width.
            let length = if gaps[(side + 2) % 4] == 0 { art.size[1 - axis] } else { frame.size[1 - axis].into() };
            edges.is_opaque &= opaque == touching;
            edges.reached |= u32::from(thick * 2 > touching && behind <= touching + 2) << side;
            edges.filled |= u32::from(thick * 2 > length) << side;
        }
        if edges.filled.count_ones() < 2 {
            edges.filled = 0;
        } else if edges.filled == ALL_BUT_THE_TOP && frame.size[1] > frame.size[0] {
            edges.ground = Ground::Square;
        }
        edges
    }
}

impl Art<'_> {
    #[inline]
    fn alpha(&self, texel: [usize; 2]) -> u8 {
        self.alpha_of(self.image.index(self.pack, self.placement.flip.apply(texel, self.size)))
    }

    #[inline]
    fn alpha_of(&self, index: usize) -> u8 {
        self.image.meaning(self.pack, index).alpha()
    }

    /// It is not worth knowing of the rare image with wide indices.
    fn is_opaque(&self) -> bool {
        if self.image.depth == Depth::Sixteen || self.alpha([0, 0]) != 255 {
            return false;
        }
        let mut is_used = [false; 256];
        self.image.texels(self.pack).iter().for_each(|&index| is_used[usize::from(index)] = true);
        (0..self.image.depth.capacity()).all(|index| !is_used[index] || self.alpha_of(index) == 255)
    }

    fn contact(&self, axis: usize, is_far: bool, depth: usize) -> Contact {
        let mut contact = Contact::default();
        for along in 0..self.size[1 - axis] {
            let alpha = |inwards: usize| {
                let mut texel = [along; 2];
                texel[axis] = if is_far { self.size[axis] - 1 - inwards } else { inwards };
                self.alpha(texel)
            };
            let run = (0..depth.min(self.size[axis])).take_while(|&inwards| alpha(inwards) > 0).count();
            contact.touching += usize::from(run > 0);
            contact.behind += usize::from(self.size[axis] > 1 && alpha(1) > 0);
            contact.opaque += usize::from(alpha(0) == 255);
            contact.thick += usize::from(run == depth);
        }
        contact
    }

    /// Diamonds and hexagons tile because, some step apart, one column gains what another loses.
    /// The cheap tests come first, which keeps loading fast.
    fn is_shaped_tile(&self) -> bool {
        let [width, height] = self.size;
        if width < THIN || height < THIN / 2 || !self.fills_a_diamond() || self.is_cornered() {
            return false;
        }
        let columns = self.column_heights();
        let interlocks = |step: usize| {
            let total = |x: usize| columns[x] + columns.get(x + step).unwrap_or(&0);
            (1..step).rev().all(|x| total(x).abs_diff(total(0)) <= height / 16)
        };
        (width.div_ceil(2)..=width).any(interlocks) && self.is_solid()
    }

    /// Whether its lower outline is the V of a diamond twice as wide as it is high, and it is solid above that.
    fn stands_on_a_diamond(&self) -> bool {
        let [width, height] = self.size;
        let is_solid = |x: usize, up: usize| self.alpha([x, height - 1 - up]) > 200;
        let rise = |x: usize| (0..=width / 4).find(|&up| is_solid(x, up));
        let slopes = |outer: usize, inner: usize| rise(inner).is_some_and(|low| rise(outer) == Some(low + 1));
        let is_filled =
            |x: usize| rise(x).is_some_and(|low| (low..(width / 2).saturating_sub(low + 2)).all(|up| is_solid(x, up)));
        width >= THIN * 2
            && height + 1 >= width / 2
            && (1..width / 2 - 2).all(|x| slopes(x, x + 2) && slopes(width - 1 - x, width - 3 - x))
            && (1..width - 1).all(is_filled)
    }

    fn fills_a_diamond(&self) -> bool {
        let tenths = [[5, 9], [1, 5], [9, 5], [5, 1], [3, 3], [7, 3], [3, 7], [7, 7]];
        tenths.into_iter().all(|at| self.alpha([0, 1].map(|axis| self.size[axis] * at[axis] / 10)) > 0)
    }

    /// Whether it has two corners of a rectangle, side by side.
    fn is_cornered(&self) -> bool {
        let [right, bottom] = self.size.map(|side| side - 1);
        let [a, b, c, d] = [[0, 0], [right, 0], [right, bottom], [0, bottom]].map(|corner| self.alpha(corner) > 0);
        (a || c) && (b || d)
    }

    /// How many texels of each stored column differ from a clear corner's.
    fn column_heights(&self) -> Vec<usize> {
        fn count<T: PartialEq>(indices: &[T], height: usize, clear: usize) -> Vec<usize> {
            let covered = |column: &[T]| column.iter().filter(|&index| *index != indices[clear]).count();
            indices.chunks_exact(height).map(covered).collect()
        }
        let (height, texels) = (self.size[1], self.image.texels(self.pack));
        let corner = if self.alpha(self.placement.flip.apply([0, 0], self.size)) == 0 { 0 } else { height - 1 };
        match self.image.depth {
            Depth::Sixteen => count(texels.as_chunks::<2>().0, height, corner),
            Depth::Four | Depth::Eight => count(texels, height, corner),
        }
    }

    /// Whether it has one alpha, and no column has a gap.
    fn is_solid(&self) -> bool {
        let [width, height] = self.size;
        let middle = self.alpha([width / 2, height / 2]);
        (0..width).all(|x| {
            let alphas = (0..height).map(|y| self.alpha([x, y]));
            alphas.skip_while(|&alpha| alpha == 0).skip_while(|&alpha| alpha == middle).all(|alpha| alpha == 0)
        })
    }
}
