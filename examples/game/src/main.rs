//! A crate of its own, whose art is converted by `build.rs`. It writes `game.png`.

use palswap::{Batch, Camera, Color, Offscreen, Sprite};

palswap::include_pack!(art);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = Offscreen::new()?;
    let mut renderer = gpu.renderer(&art::pack())?;
    let red = renderer.look([art::faction::RED, art::skintone::DARK])?;

    let knight = Sprite::new(art::KNIGHT.frame(0));
    let camera = Camera::new(256, 128).look_at(32.0, 16.0).zoom(4.0);
    let mut batch = Batch::new(&renderer);
    batch.prepare(&renderer, camera, [knight.at(16.0, 28.0), knight.at(48.0, 28.0).look(red).flip_x(true)])?;

    let picture = gpu.render(camera.size, Color::hex(0x74ac4c), |pass| renderer.render(&batch, pass))?;
    image::save_buffer("game.png", picture.bytes(), picture.width(), picture.height(), image::ColorType::Rgba8)?;
    println!("wrote game.png");
    Ok(())
}
