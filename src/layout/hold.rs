//! Keeping numbers and memory from being used again while a draw still needs them.

use std::sync::Arc;

/// The claim on one row, range number or set of slots. Whoever draws with it keeps a clone.
#[derive(Clone, Debug, Default)]
pub(super) struct Hold(Arc<()>);

impl Hold {
    pub fn is_held(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// While this lives, what it was taken from is not used for anything else. Keep it until the draw has
/// been submitted.
#[derive(Debug, Default)]
pub struct InUse {
    #[expect(dead_code, reason = "it is only there to be dropped")]
    copy: Option<Hold>,
    pub(super) places: Option<Arc<Vec<Hold>>>,
}

/// Copies of something that draws read. One that a draw still has is never changed.
#[derive(Debug)]
pub struct Spares<T> {
    /// The first is the current one.
    copies: Vec<(T, Hold)>,
}

/// Enough for the frames that a GPU has in flight.
const MOST_IDLE: usize = 3;

impl<T> Spares<T> {
    /// The copy that was last changed.
    pub fn current(&self) -> Option<&T> {
        self.copies.first().map(|(copy, _)| copy)
    }

    /// A draw's claim on the current copy.
    pub fn in_use(&self) -> InUse {
        InUse { copy: self.copies.first().map(|(_, hold)| hold.clone()), places: None }
    }

    /// A copy that no draw has, which becomes the current one. It holds what it last did.
    pub fn change(&mut self, create: impl FnOnce() -> T) -> &mut T {
        let mut idle = 0;
        self.copies.retain(|(_, hold)| {
            idle += usize::from(!hold.is_held());
            hold.is_held() || idle <= MOST_IDLE
        });
        match self.copies.iter().position(|(_, hold)| !hold.is_held()) {
            Some(place) => self.copies.swap(0, place),
            None => self.copies.insert(0, (create(), Hold::default())),
        }
        &mut self.copies[0].0
    }

    pub(super) fn idle(&mut self) -> impl Iterator<Item = &mut T> {
        self.copies.iter_mut().filter(|(_, hold)| !hold.is_held()).map(|(copy, _)| copy)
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
        let drawn = spares.in_use();
        *spares.change(|| 0) += 2;
        assert_eq!(spares.current(), Some(&2));
        let _second = spares.in_use();
        drop(drawn);
        assert_eq!(*spares.change(|| 0), 1);
    }
}
