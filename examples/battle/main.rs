//! Eight armies in five skin tones, from art that was drawn once. The keys are listed on screen.

mod army;
mod scene;
#[path = "../support/mod.rs"]
mod support;
mod teams;

fn main() -> palswap::Result<()> {
    support::run("battle", scene::Battle::new)
}
