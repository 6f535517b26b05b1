//! Running jobs on all cores within a budget of bytes.
//!
//! A few bytes of file can stand for gigabytes of pixels, so each job declares its memory before it
//! takes any. A job that does not fit beside the others is put off rather than made to wait, since a
//! waiting thread could be the one that rayon needs to finish them.

use std::{
    cell::Cell,
    collections::VecDeque,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::fault::Fault;
use crate::{Result, memory};

/// What the jobs that run together may hold. A larger job runs alone.
const SHARED_BYTES: usize = 1 << 30;

struct Budget {
    in_use: AtomicUsize,
    /// For all the running jobs.
    shared: usize,
    /// For any one job.
    ceiling: usize,
}

/// One job's part of the budget, which it holds until it ends.
pub(crate) struct Room<'a> {
    budget: &'a Budget,
    taken: Cell<usize>,
}

impl Room<'_> {
    pub fn take(&self, bytes: usize) -> Result<(), Fault> {
        let total = self.taken.get().saturating_add(bytes);
        if total > self.budget.ceiling {
            return Err(memory::shortage(total).into());
        }
        self.taken.set(total);
        let in_use = self.budget.in_use.fetch_add(bytes, Relaxed).saturating_add(bytes);
        if in_use > self.budget.shared { Err(Fault::Crowded) } else { Ok(()) }
    }
}

/// The outcome of `job` for each item, in order.
pub(crate) fn each<'a, T: Sync, R: Send>(
    items: &'a [T],
    job: impl Fn(&'a T, &Room<'_>) -> Result<R, Fault> + Sync,
) -> Vec<Result<R>> {
    let ceiling = ceiling();
    let shared = SHARED_BYTES.min(ceiling / 2);
    let mut outcomes: Vec<Option<Result<R>>> = items.iter().map(|_| None).collect();
    // The number of each job that is left, and the bytes that it is known to need.
    let mut waiting: VecDeque<(usize, usize)> = (0..items.len()).map(|number| (number, 0)).collect();
    while !waiting.is_empty() {
        let batch: Vec<_> = waiting.drain(..fitting(&waiting, shared)).map(|(number, _)| number).collect();
        let budget = Budget { in_use: 0.into(), shared: if batch.len() == 1 { ceiling } else { shared }, ceiling };
        let run = |&number: &usize| {
            let room = Room { budget: &budget, taken: Cell::new(0) };
            let outcome = job(&items[number], &room);
            budget.in_use.fetch_sub(room.taken.get(), Relaxed);
            (number, outcome, room.taken.get())
        };
        for (number, outcome, needed) in batch.par_iter().with_max_len(1).map(run).collect::<Vec<_>>() {
            match outcome {
                Ok(value) => outcomes[number] = Some(Ok(value)),
                Err(Fault::Refused(error)) => outcomes[number] = Some(Err(error)),
                Err(Fault::Crowded) => waiting.push_back((number, needed)),
            }
        }
    }
    outcomes.into_iter().flatten().collect()
}

/// The outcome of one job.
pub(crate) fn alone<R: Send>(job: impl Fn(&Room<'_>) -> Result<R, Fault> + Sync) -> Result<R> {
    each(&[()], |(), room| job(room)).swap_remove(0)
}

/// How many of the first jobs fit together: at least one.
fn fitting(waiting: &VecDeque<(usize, usize)>, shared: usize) -> usize {
    let mut total = 0usize;
    for (count, &(_, needed)) in waiting.iter().enumerate() {
        total = total.saturating_add(needed);
        if total > shared {
            return count.max(1);
        }
    }
    waiting.len()
}

/// Three quarters of the process's memory cap, which leaves the rest for its code, stacks and results.
#[cfg(unix)]
fn ceiling() -> usize {
    use rustix::process::{Resource, getrlimit};
    let cap = [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min();
    cap.and_then(|cap| usize::try_from(cap / 4 * 3).ok()).unwrap_or(usize::MAX)
}

#[cfg(not(unix))]
fn ceiling() -> usize {
    usize::MAX
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_never_hold_more_than_the_budget_together_and_all_finish_in_order() {
        let needs = [SHARED_BYTES / 3, 1, SHARED_BYTES + 1, SHARED_BYTES / 2, SHARED_BYTES / 2].repeat(8);
        let held = AtomicUsize::new(0);
        let job = |&need: &usize, room: &Room<'_>| {
            room.take(need / 2)?;
            room.take(need - need / 2)?;
            let others = held.fetch_add(need, Relaxed);
            assert!(others == 0 || others + need <= SHARED_BYTES);
            std::thread::sleep(std::time::Duration::from_millis(2));
            held.fetch_sub(need, Relaxed);
            Ok(need)
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
        assert_eq!(pool.install(|| each(&needs, job)).into_iter().collect::<Result<Vec<_>>>().unwrap(), needs);
    }
}
