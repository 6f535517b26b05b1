//! Keeping numbers and memory from being used again while a draw still needs them.

use std::sync::Arc;

/// The claim on one row, range number or set of slots. Whoever draws with it keeps a clone.
#[derive(Clone, Debug, Default)]
pub(super) struct Hold(Arc<()>);

impl Hold {
    pub fn is_held(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

/// While this lives, the looks, frames and ranges of some [`Sprites`](super::Sprites) keep their
/// places in the store. Keep it until the draw has been submitted.
#[derive(Debug)]
pub struct InUse(#[expect(dead_code, reason = "it is only there to be dropped")] pub(super) Arc<Vec<Hold>>);

/// Copies of something that draws read. One that a draw still has is never changed.
#[derive(Debug)]
pub struct Spares<T> {
    /// The first is the current one.
    copies: Vec<Arc<T>>,
}

/// Enough for the frames that a GPU has in flight.
const MOST_IDLE: usize = 3;

impl<T> Spares<T> {
    /// The copy that was last changed. A draw keeps a clone of it.
    pub fn current(&self) -> Option<&Arc<T>> {
        self.copies.first()
    }

    /// A copy that nothing else has, which becomes the current one. It holds what it last did.
    pub fn change(&mut self, create: impl FnOnce() -> T) -> &mut T {
        let mut idle = 0;
        self.copies.retain_mut(|copy| {
            idle += usize::from(Arc::get_mut(copy).is_some());
            idle <= MOST_IDLE
        });
        match self.copies.iter_mut().position(|copy| Arc::get_mut(copy).is_some()) {
            Some(place) => self.copies.swap(0, place),
            None => self.copies.insert(0, Arc::new(create())),
        }
        Arc::get_mut(&mut self.copies[0]).expect("nothing else has it")
    }

    pub(super) fn idle(&mut self) -> impl Iterator<Item = &mut T> {
        self.copies.iter_mut().filter_map(Arc::get_mut)
    }
}

impl<T> Default for Spares<T> {
    fn default() -> Self {
        Self { copies: Vec::new() }
    }
}

/// A number that no other call in this process gives, and never 0.
pub(super) fn next_serial() -> u32 {
    use std::sync::atomic::{AtomicU32, Ordering};
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed) % u32::MAX + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_used_again_only_when_no_draw_has_it() {
        let mut spares = Spares::default();
        *spares.change(|| 0) = 1;
        let drawn = Arc::clone(spares.current().unwrap());
        *spares.change(|| 0) += 2;
        assert_eq!((*drawn, **spares.current().unwrap()), (1, 2));
        let _second = Arc::clone(spares.current().unwrap());
        drop(drawn);
        assert_eq!(*spares.change(|| 0), 1);
    }
}
