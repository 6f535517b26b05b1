//! The live looks, and which palette row each has.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, Weak},
};

use super::{lock, next_serial};
use crate::{Error, Look, LookId, Result, limits};

/// Which rows a batch draws with. A render pass shares it until the GPU has finished.
pub(super) type RowsInUse = Arc<Mutex<Vec<bool>>>;

#[derive(Debug)]
pub(super) struct Looks {
    /// By row. A released look stays until its row is reused, as a batch may still show it.
    looks: Vec<Look>,
    /// By row; `None` once released.
    serials: Vec<Option<u32>>,
    released: VecDeque<u32>,
    users: Mutex<Vec<Weak<Mutex<Vec<bool>>>>>,
}

impl Default for Looks {
    fn default() -> Self {
        Self {
            looks: vec![Look::default()],
            serials: vec![Some(0)],
            released: VecDeque::new(),
            users: Mutex::default(),
        }
    }
}

impl Looks {
    pub fn by_row(&self) -> &[Look] {
        &self.looks
    }

    pub fn live(&self) -> usize {
        self.looks.len() - self.released.len() - 1
    }

    #[inline]
    pub fn is_live(&self, id: LookId) -> bool {
        self.serials.get(id.row as usize) == Some(&Some(id.serial))
    }

    /// `room` is how many looks the palette textures can hold.
    pub fn add(&mut self, look: Look, room: usize) -> Result<LookId> {
        // Two tries for each new row are enough to keep the released ones from piling up.
        let tries = if self.looks.len() > room { usize::MAX } else { 2 };
        let row = match self.take_unused_row(tries) {
            Some(row) => row,
            None => {
                limits::check(self.looks.len(), room, "looks that are live or still in a batch")?;
                self.looks.push(Look::default());
                self.serials.push(None);
                self.looks.len() as u32 - 1
            }
        };
        let serial = next_serial();
        self.looks[row as usize] = look;
        self.serials[row as usize] = Some(serial);
        Ok(LookId { row, serial })
    }

    pub fn replace(&mut self, id: LookId, look: Look) -> Result<()> {
        let row = self.own_row(id)?;
        self.looks[row] = look;
        Ok(())
    }

    pub fn release(&mut self, id: LookId) -> Result<()> {
        let row = self.own_row(id)?;
        self.serials[row] = None;
        self.released.push_back(id.row);
        Ok(())
    }

    /// A new batch's record of its rows.
    pub fn track(&self) -> RowsInUse {
        let (rows, mut users) = (RowsInUse::default(), lock(&self.users));
        if users.len() == users.capacity() {
            users.retain(|user| user.strong_count() > 0);
        }
        users.push(Arc::downgrade(&rows));
        rows
    }

    pub fn stale() -> Error {
        Error::Usage("the look was released, or belongs to another renderer".into())
    }

    fn own_row(&self, id: LookId) -> Result<usize> {
        if id == LookId::default() {
            return Err(Error::Usage("the default look cannot be edited or released".into()));
        }
        self.is_live(id).then_some(id.row as usize).ok_or_else(Self::stale)
    }

    fn take_unused_row(&mut self, tries: usize) -> Option<u32> {
        let users = lock(&self.users);
        for _ in 0..tries.min(self.released.len()) {
            let row = self.released.pop_front()?;
            if !users.iter().filter_map(Weak::upgrade).any(|rows| lock(&rows).get(row as usize) == Some(&true)) {
                return Some(row);
            }
            self.released.push_back(row);
        }
        None
    }
}
