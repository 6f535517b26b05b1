//! What the examples share: their art, a font, and a window.
#![allow(dead_code, unused_imports, reason = "each example uses only some of it")]

pub mod text;
#[path = "../../window/mod.rs"]
mod window;

use palswap::{Error, Offscreen, Result, wgpu};

pub use self::window::{Input, Scene};

pub mod art {
    include!("../assets/art.rs");
}

const SIZE: [u32; 2] = [1280, 720];

/// Runs a scene in a window. With no display, it writes the first frame to `NAME.png`.
pub fn run<S: Scene>(
    name: &str,
    create: impl Fn(&wgpu::Device, &wgpu::Queue, wgpu::TextureFormat) -> Result<S>,
) -> Result<()> {
    let cause = match window::run(&format!("palswap {name}"), SIZE, &create) {
        Err(Error::Device(cause)) => cause,
        outcome => return outcome,
    };
    let gpu = Offscreen::new()?;
    let mut scene = create(&gpu.device, &gpu.queue, Offscreen::FORMAT)?;
    scene.prepare(SIZE, 0.0)?;
    let picture = gpu.render(SIZE, S::BACKGROUND, |pass| scene.render(pass))?;
    let path = std::env::current_dir().unwrap_or_default().join(format!("{name}.png"));
    let saved = image::save_buffer(&path, picture.bytes(), SIZE[0], SIZE[1], image::ColorType::Rgba8);
    saved.map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))?;
    println!("{cause}, so the first frame is in {}", path.display());
    Ok(())
}
