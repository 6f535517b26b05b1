//! Every target beside its baseline and peers. `docs/performance.md` explains the method.
//!
//! `cargo bench -- [SECTION]... [MANIFEST]...`

#[cfg(feature = "cli")]
#[path = "../../tests/render/api/wgpu_31.rs"]
mod api;
#[cfg(feature = "cli")]
mod suite;
#[cfg(feature = "cli")]
#[path = "../../tests/integration/support/mod.rs"]
mod support;

#[cfg(feature = "cli")]
fn main() {
    suite::run(std::env::args().skip(1).filter(|argument| argument != "--bench").collect());
}

/// The suite needs every feature, and a plain `cargo bench` should not pass over it in silence.
#[cfg(not(feature = "cli"))]
fn main() -> std::io::Result<()> {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    let status =
        cargo.args(["bench", "--all-features", "--bench", "targets", "--"]).args(std::env::args().skip(1)).status()?;
    std::process::exit(status.code().unwrap_or(1))
}
