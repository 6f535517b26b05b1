//! The live looks, and which palette row each has.

use std::collections::{HashMap, VecDeque};

use super::hold::{Hold, next_serial};
use crate::{Error, Look, LookId, Result};

#[derive(Debug)]
pub struct Looks {
    pub rows: Vec<Row>,
    /// By row; `None` once released. They are apart from the rows because every sprite reads one.
    serials: Vec<Option<u32>>,
    released: VecDeque<u32>,
    shared: HashMap<Look, LookId>,
    /// Counts changes.
    pub clock: u64,
}

#[derive(Debug, Default)]
pub struct Row {
    /// A released look stays until its row is reused, as a batch may still show it.
    pub look: Look,
    pub changed_at: u64,
    pub hold: Hold,
}

impl Default for Looks {
    fn default() -> Self {
        let shared = HashMap::from([(Look::default(), LookId::default())]);
        Self { rows: vec![Row::default()], serials: vec![Some(0)], released: VecDeque::new(), shared, clock: 0 }
    }
}

impl Looks {
    pub fn live(&self) -> usize {
        self.rows.len() - self.released.len() - 1
    }

    #[inline]
    pub fn is_live(&self, id: LookId) -> bool {
        self.serials.get(id.row as usize) == Some(&Some(id.serial))
    }

    /// `room` is how many looks there can be, besides the default.
    pub fn add(&mut self, look: Look, room: usize) -> Result<LookId> {
        // Two tries for each new row are enough to keep the released ones from piling up.
        let is_full = self.rows.len() > room;
        let row = match self.take_unused_row(if is_full { usize::MAX } else { 2 }) {
            Some(row) => row,
            None if is_full => {
                return Err(Error::Limit(format!(
                    "the looks that are live or still in a batch are at the limit of {room}. Each call of `look` adds \
                     one: keep its id, or call `shared_look`, which gives one id for equal looks. For a look that keeps \
                     changing, call `edit_look`"
                )));
            }
            None => {
                self.rows.push(Row::default());
                self.serials.push(None);
                self.rows.len() as u32 - 1
            }
        };
        let serial = next_serial();
        self.serials[row as usize] = Some(serial);
        self.set(row as usize, look);
        Ok(LookId { row, serial })
    }

    pub fn find_shared(&self, look: &Look) -> Option<LookId> {
        self.shared.get(look).copied()
    }

    pub fn share(&mut self, id: LookId) {
        self.shared.insert(self.rows[id.row as usize].look.clone(), id);
    }

    pub fn replace(&mut self, id: LookId, look: Look) -> Result<()> {
        let row = self.own_row(id)?;
        if self.is_shared(id) {
            return Err(Error::Usage("a shared look cannot be edited; make one of your own with `look`".into()));
        }
        self.set(row, look);
        Ok(())
    }

    pub fn release(&mut self, id: LookId) -> Result<()> {
        let row = self.own_row(id)?;
        if self.is_shared(id) {
            self.shared.remove(&self.rows[row].look);
        }
        self.serials[row] = None;
        self.released.push_back(id.row);
        Ok(())
    }

    pub fn stale() -> Error {
        Error::Usage("the look was released, or belongs to another renderer".into())
    }

    fn is_shared(&self, id: LookId) -> bool {
        self.find_shared(&self.rows[id.row as usize].look) == Some(id)
    }

    fn set(&mut self, row: usize, look: Look) {
        self.clock += 1;
        (self.rows[row].look, self.rows[row].changed_at) = (look, self.clock);
    }

    fn own_row(&self, id: LookId) -> Result<usize> {
        if id == LookId::default() {
            return Err(Error::Usage("the default look cannot be edited or released".into()));
        }
        self.is_live(id).then_some(id.row as usize).ok_or_else(Self::stale)
    }

    fn take_unused_row(&mut self, tries: usize) -> Option<u32> {
        for _ in 0..tries.min(self.released.len()) {
            let row = self.released.pop_front()?;
            if !self.rows[row as usize].hold.is_held() {
                return Some(row);
            }
            self.released.push_back(row);
        }
        None
    }
}
