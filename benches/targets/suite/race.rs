//! Timing contestants in turns, so that a noisy machine slows them all alike.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

#[derive(Default)]
pub struct Race<'a> {
    contestants: Vec<(String, Box<dyn FnMut() -> Duration + 'a>)>,
}

pub fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    let result = black_box(work());
    let elapsed = start.elapsed();
    drop(result);
    elapsed
}

impl<'a> Race<'a> {
    pub fn add<T>(&mut self, name: &str, mut work: impl FnMut() -> T + 'a) -> &mut Self {
        self.add_timed(name, move || timed(&mut work))
    }

    /// For work with set-up of its own, which gives the time of the part that counts.
    pub fn add_timed(&mut self, name: &str, work: impl FnMut() -> Duration + 'a) -> &mut Self {
        self.contestants.push((name.into(), Box::new(work)));
        self
    }

    /// Prints each median, and its ratio to the first contestant's. Returns the milliseconds.
    pub fn run(&mut self, title: &str) -> Vec<f64> {
        // In a fixed order, one contestant would always inherit the cold caches that the heaviest leaves.
        let (mut turns, mut random) = (Vec::from_iter(0..self.contestants.len()), fastrand::Rng::with_seed(1));
        let mut round = || {
            let mut times = vec![0.0; turns.len()];
            random.shuffle(&mut turns);
            for &turn in &turns {
                times[turn] = (self.contestants[turn].1)().as_secs_f64() * 1e3;
            }
            times
        };
        let warm_up = timed(&mut round);
        let rounds: Vec<_> = (0..((3.0 / warm_up.as_secs_f64()) as usize)
            .clamp(if warm_up.as_secs() > 1 { 5 } else { 25 }, 41))
            .map(|_| round())
            .collect();
        let median = |contestant: usize| {
            let mut times: Vec<_> = rounds.iter().map(|round| round[contestant]).collect();
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        };
        let medians: Vec<_> = (0..self.contestants.len()).map(median).collect();
        println!("{title}");
        for ((name, _), median) in std::mem::take(&mut self.contestants).iter().zip(&medians) {
            println!("  {median:10.3} ms {:8.2}x  {name}", median / medians[0]);
        }
        medians
    }
}
