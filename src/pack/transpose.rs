use super::Flip;

/// Turns columns into rows, mapping each value on the way.
#[derive(Clone, Copy)]
pub(crate) struct Transpose {
    /// How many columns the source has, and their length.
    pub size: [usize; 2],
    pub flip: Flip,
    /// The distance from one row of the target to the next.
    pub stride: usize,
}

impl Transpose {
    pub fn run<S: Copy, T>(self, source: &[S], target: &mut [T], map: impl Fn(S) -> T) {
        // Eight columns at a time write whole runs of a row, and read from few enough places to
        // stay in the cache. So do the rows of one band.
        let [width, height] = self.size;
        for top in (0..height).step_by(256) {
            let band = top..height.min(top + 256);
            match width.checked_sub(8) {
                // The last strip overlaps the one before it.
                Some(last) => (0..width)
                    .step_by(8)
                    .for_each(|x| self.strip::<8, S, T>(source, target, x.min(last), band.clone(), &map)),
                None => (0..width).for_each(|x| self.strip::<1, S, T>(source, target, x, band.clone(), &map)),
            }
        }
    }

    #[inline]
    fn strip<const N: usize, S: Copy, T>(
        self,
        source: &[S],
        target: &mut [T],
        x: usize,
        band: std::ops::Range<usize>,
        map: impl Fn(S) -> T,
    ) {
        let column = |i| &source[self.flip.apply([x + i, 0], self.size)[0] * self.size[1] + band.start..][..band.len()];
        let columns: [&[S]; N] = std::array::from_fn(column);
        for y in 0..band.len() {
            let row = &mut target[self.flip.apply([0, band.start + y], self.size)[1] * self.stride + x..][..N];
            row.iter_mut().zip(columns).for_each(|(value, column)| *value = map(column[y]));
        }
    }
}
