//! Draws one knight in every team's colours, with no window, and writes `minimal.png`.

use palswap::{Batch, Camera, Color, Offscreen, Sprite};

// A game gets this module from its build script instead; see `examples/game`.
#[allow(dead_code)]
mod art {
    include!("assets/art.rs");
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = Offscreen::new()?;
    let mut renderer = gpu.renderer(&art::pack())?;

    let mut sprites = Vec::new();
    for (team, x) in art::faction::ALL.into_iter().zip((16..).step_by(32)) {
        let look = renderer.look([team, art::skintone::TAN])?;
        sprites.push(Sprite::new(art::KNIGHT.frame(0)).at(x as f32, 28.0).look(look));
    }

    let camera = Camera::new(1024, 128).look_at(128.0, 16.0).zoom(4.0);
    let mut batch = Batch::new(&renderer);
    batch.prepare(&renderer, camera, sprites)?;
    let picture = gpu.render(camera.size, Color::hex(0x74ac4c), |pass| renderer.render(&batch, pass))?;

    image::save_buffer("minimal.png", picture.bytes(), picture.width(), picture.height(), image::ColorType::Rgba8)?;
    println!("wrote minimal.png");
    Ok(())
}
