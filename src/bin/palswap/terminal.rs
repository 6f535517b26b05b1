//! Output. Results go to stdout; messages, and progress on a terminal, to stderr.

use std::{
    fmt::Display,
    io::{self, Write},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use palswap::{
    Error, Result,
    convert::{Conversion, Converter},
};

pub fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Input(format!("standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub fn note(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

/// It clears itself when it is dropped.
pub fn progress_bar(doing: &'static str, total: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {bar:30} {pos}/{len}").unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total as u64).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}

pub fn while_busy<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(doing).with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    work()
}

pub fn convert(converter: &Converter) -> Result<Conversion> {
    let bar = progress_bar("converting", 0);
    converter.run_with_progress(|_, total| {
        bar.set_length(total as u64);
        bar.inc(1);
    })
}
