use std::{
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

/// Hands a value from one thread to another. A newer one takes the place of any that is waiting.
#[derive(Debug)]
pub struct Latest<T> {
    value: Mutex<Option<T>>,
    arrived: Condvar,
}

impl<T> Latest<T> {
    pub fn new() -> Self {
        Self { value: Mutex::new(None), arrived: Condvar::new() }
    }

    pub fn put(&self, value: T) {
        // The old one is freed after the lock is, so that a game's frame does not wait for that.
        let _old = self.value.lock().unwrap_or_else(PoisonError::into_inner).replace(value);
        self.arrived.notify_all();
    }

    pub fn take(&self, timeout: Duration) -> Option<T> {
        let value = self.value.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.arrived.wait_timeout_while(value, timeout, |value| value.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.take()
    }
}
