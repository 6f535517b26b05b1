//! Eight teams in one draw call, in macroquad. With the argument `check` it compares a frame with the CPU swap, and exits.

mod swapper;

#[allow(dead_code)]
mod art {
    include!("../../assets/art.rs");
}

use macroquad::{prelude::*, telemetry};
use palswap::{FrameId, Look, Pack, Packs, Sprite};
use swapper::Swapper;

const SCALE: f32 = 2.0;
const BACKGROUND: palswap::Color = palswap::Color::hex(0x3c4250);

#[macroquad::main("palswap in macroquad")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (pack, is_check) = (art::pack(), std::env::args().any(|argument| argument == "check"));
    let skins = art::skintone::ALL.into_iter().cycle();
    let looks: Vec<_> = art::faction::ALL.into_iter().zip(skins).map(|(team, skin)| Look::from([team, skin])).collect();
    let swapper = Swapper::new(&pack, &looks)?;
    for frame in 0.. {
        let units = units(&pack, get_time());
        clear_background(Color::from_rgba(BACKGROUND.r, BACKGROUND.g, BACKGROUND.b, 255));
        gl_use_material(&swapper.material);
        for &(frame, row, position) in &units {
            swapper.draw(frame, row, position, SCALE, WHITE)?;
        }
        gl_use_default_material();
        if is_check {
            telemetry::capture_frame();
            if frame == 2 {
                std::process::exit(i32::from(!is_right(&pack, &looks, &units)?));
            }
        }
        next_frame().await;
    }
    Ok(())
}

/// Each with its row and position.
fn units(pack: &Pack, seconds: f64) -> Vec<(FrameId, usize, Vec2)> {
    let animations = [art::animations::KNIGHT_WALK, art::animations::MAGE_ATTACK, art::animations::KEEP_WAVE];
    let mut units = Vec::new();
    for team in 0..art::faction::COUNT {
        for (animation, y) in animations.into_iter().zip([100.0, 200.0, 360.0 + (team % 2) as f32 * 140.0]) {
            units.push((pack.frame_at(animation, seconds), team, vec2(80.0 + team as f32 * 90.0, y)));
        }
    }
    units
}

fn is_right(pack: &Pack, looks: &[Look], units: &[(FrameId, usize, Vec2)]) -> palswap::Result<bool> {
    let screen = get_screen_data();
    let (width, height) = (u32::from(screen.width), u32::from(screen.height));
    let mut expected = palswap::Image::from_fn(width, height, |_, _| BACKGROUND);
    let sprites =
        units.iter().map(|&(frame, row, at)| (Sprite::new(frame).at(at.x, at.y).scale(SCALE, SCALE), &looks[row]));
    Packs::from_iter([pack.clone()]).draw(&mut expected, sprites)?;

    // The screen's rows run from the bottom.
    let drawn = screen.get_image_data().chunks(width as usize).rev().flatten();
    let differs = |(drawn, wanted): &(&[u8; 4], &palswap::Color)| {
        drawn.iter().zip([wanted.r, wanted.g, wanted.b]).any(|(drawn, wanted)| drawn.abs_diff(wanted) > 1)
    };
    let (wrong, draws) = (drawn.zip(expected.pixels()).filter(differs).count(), telemetry::drawcalls().len());
    println!("{} pixels compared, {wrong} wrong, in {draws} draw calls", expected.pixels().len());
    Ok(wrong == 0 && draws == 1)
}
