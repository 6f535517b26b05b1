//! 20,000 shots in one draw call. Each weapon is an entry of `weapons.json`, shown under five tints.

#[path = "../support/mod.rs"]
mod support;

use palswap::{Batch, Camera, Color, Error, Renderer, Result, Sprite, Tint, TintMode, wgpu};
use support::{Scene, art, text};

const SHOTS: usize = 20_000;
const VIEW: [f32; 2] = [640.0, 360.0];
const HEADINGS: [&str; 5] = ["original", "modulate", "modulate-add", "overlay", "overlay, one range"];

#[derive(serde::Deserialize)]
struct Weapon {
    name: String,
    frame: u32,
    speed: f32,
    color: Color,
    #[serde(default)]
    glows: bool,
}

impl Weapon {
    /// Its shot under each of the headings.
    fn shots(&self) -> [Sprite; 5] {
        let overlay = Tint::new(TintMode::Overlay(self.color));
        let tints = [
            Tint::default(),
            Tint::new(TintMode::Modulate(self.color)),
            Tint::new(TintMode::ModulateAdd(self.color)),
            overlay.clone(),
            overlay.only(art::energy::RANGE),
        ];
        tints.map(|tint| Sprite::new(art::SHOTS.frame(self.frame)).tint(&tint))
    }
}

struct Range {
    weapons: Vec<Weapon>,
    renderer: Renderer,
    batch: Batch,
    sprites: Vec<Sprite>,
}

impl Scene for Range {
    const BACKGROUND: Color = Color::hex(0x14141f);

    fn prepare(&mut self, size: [u32; 2], seconds: f64) -> Result<()> {
        let cell = [VIEW[0] / HEADINGS.len() as f32, (VIEW[1] - 32.0) / self.weapons.len() as f32];
        let mut random = fastrand::Rng::with_seed(1);
        self.sprites.clear();
        for (row, weapon) in self.weapons.iter().enumerate() {
            let top = 16.0 + row as f32 * cell[1];
            for (column, shot) in weapon.shots().into_iter().enumerate() {
                let [x, y] = [column as f32 * cell[0] + 28.0, top + cell[1] / 2.0];
                for _ in 0..SHOTS / (HEADINGS.len() * self.weapons.len()) {
                    let angle = (random.f32() - 0.5) * 0.9;
                    let flown = (f64::from(random.f32()) + seconds * f64::from(weapon.speed) / 200.0).fract() as f32;
                    // Most of the spray is small and faint, so that single shots still show.
                    let (distance, scale) = (14.0 + flown.sqrt() * 78.0, 0.12 + random.f32().powi(40) * 0.9);
                    let sprite = shot
                        .at(x + distance * angle.cos(), y + distance * angle.sin())
                        .rotation(angle)
                        .scale(scale, scale);
                    self.sprites.push(sprite.opacity(scale * 2.0).additive(weapon.glows));
                }
                self.sprites.push(shot.at(x, y).scale(3.0, 3.0));
            }
            self.sprites.extend(text::line(&weapon.name, 4.0, top + 4.0));
        }
        for (column, heading) in HEADINGS.into_iter().enumerate() {
            self.sprites.extend(text::line(heading, column as f32 * cell[0] + 4.0, 4.0));
        }
        let figures = format!("{} sprites, and this text, in one draw call", self.sprites.len());
        self.sprites.extend(text::line(&figures, 4.0, VIEW[1] - 12.0));

        let zoom = (size[0] as f32 / VIEW[0]).min(size[1] as f32 / VIEW[1]);
        let camera = Camera::new(size[0], size[1]).look_at(VIEW[0] / 2.0, VIEW[1] / 2.0).zoom(zoom);
        self.batch.prepare(&self.renderer, camera, &self.sprites)
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.renderer.render(&self.batch, pass);
    }
}

fn main() -> Result<()> {
    support::run("weapons", |device, queue, format| {
        let weapons = serde_json::from_str(include_str!("weapons.json"));
        let weapons = weapons.map_err(|cause| Error::Input(format!("weapons.json: {cause}")))?;
        let renderer = Renderer::new(device, queue, format, &art::pack())?;
        Ok(Range { weapons, batch: Batch::new(&renderer), renderer, sprites: Vec::new() })
    })
}
