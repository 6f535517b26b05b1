//! Smoothly shaded art in eight teams, in one draw call. The wheel zooms.

#[path = "../support/mod.rs"]
mod support;

use palswap::{Batch, Camera, Choice, Color, LookId, Renderer, Result, Sprite, convert::Converter, wgpu};
use support::{Input, Scene};

struct Painted {
    renderer: Renderer,
    batch: Batch,
    tower: Sprite,
    balloon: Sprite,
    teams: Vec<LookId>,
    zoom: f32,
}

fn main() -> Result<()> {
    let pack = Converter::from_manifest(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/painted"))?.run()?.pack;
    support::run("painted", |device, queue, format| {
        let mut renderer = Renderer::new(device, queue, format, &pack)?;
        let mut teams = Vec::new();
        for (team, trim) in pack.palette().range("team")?.choices().zip(["gold", "silver"].into_iter().cycle()) {
            teams.push(renderer.look([team, Choice::ramp("trim", trim)])?);
        }
        let (tower, balloon) = (pack.find("tower.png")?.frame(0), pack.find("balloon.png")?.frame(0));
        let batch = Batch::new(&renderer);
        Ok(Painted { renderer, batch, tower: Sprite::new(tower), balloon: Sprite::new(balloon), teams, zoom: 1.0 })
    })
}

impl Scene for Painted {
    const BACKGROUND: Color = Color::hex(0x7c9480);

    fn input(&mut self, input: Input) -> Result<()> {
        if let Input::Wheel(notches) = input {
            self.zoom = (self.zoom * 1.1f32.powf(notches)).clamp(0.05, 8.0);
        }
        Ok(())
    }

    fn prepare(&mut self, [width, height]: [u32; 2], seconds: f64) -> Result<()> {
        let mut sprites = Vec::new();
        for (&look, place) in self.teams.iter().zip(0u8..) {
            let (x, drift) = ((f32::from(place) - 3.5) * 128.0, (seconds as f32 + f32::from(place)).sin() * 6.0);
            sprites.push(self.tower.look(look).at(x, 160.0));
            sprites.push(self.balloon.look(look).at(x, drift - 10.0));
        }
        self.batch.prepare(&self.renderer, Camera::new(width, height).look_at(0.0, 0.0).zoom(self.zoom), sprites)
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.renderer.render(&self.batch, pass);
    }
}
