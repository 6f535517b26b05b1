//! Draws the pictures in `docs/images` that no other example does, into the working directory.

mod support;

use palswap::{
    Batch, Camera, Choice, Color, Deficiency, DrawOrder, Filter, Image, Look, Offscreen, Pack, Renderer, Result,
    Scheme, Sprite, Tint, teams,
};
use support::{art, text};

const ZOOM: u32 = 2;

struct Easel {
    gpu: Offscreen,
    pack: Pack,
    renderer: Renderer,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (gpu, pack) = (Offscreen::new()?, art::pack());
    let mut easel = Easel { renderer: gpu.renderer(&pack)?, gpu, pack };
    let pictures = [
        ("tints", easel.tints()?),
        ("filters", easel.filters()?),
        ("palette-animation", easel.animation()?),
        ("sprites", easel.sprites()?),
        ("teams", easel.teams()?),
    ];
    for (name, picture) in pictures {
        image::save_buffer(
            format!("{name}.png"),
            picture.bytes(),
            picture.width(),
            picture.height(),
            image::ColorType::Rgba8,
        )?;
        println!("wrote {name}.png");
    }
    Ok(())
}

impl Easel {
    fn draw(
        &self,
        [width, height]: [u32; 2],
        filter: Filter,
        sprites: impl IntoIterator<Item = Sprite>,
    ) -> Result<Image> {
        let camera =
            Camera::new(width * ZOOM, height * ZOOM).zoom(ZOOM as f32).look_at(width as f32 / 2.0, height as f32 / 2.0);
        let mut batch = Batch::new(&self.renderer);
        batch.set_filter(&self.renderer, filter);
        batch.prepare(&self.renderer, camera, sprites)?;
        self.gpu.render(camera.size, Color::hex(0x3c4250), |pass| self.renderer.render(&batch, pass))
    }

    fn tints(&self) -> Result<Image> {
        let tints = [
            "modulate:#ff8020",
            "add:#804010",
            "modulate-add:#ff8020",
            "overlay:#ff8020",
            "fill:#ffffff,strength=0.6",
            "hue:120",
            "desaturate",
            "hue:120,only=faction",
            "desaturate,except=faction",
        ];
        let mut sprites = Vec::new();
        for (tint, place) in tints.into_iter().zip(0u8..) {
            let [x, y] = [f32::from(place % 3) * 160.0 + 4.0, f32::from(place / 3) * 46.0];
            let parsed: Tint = tint.parse()?;
            let frames = [
                (art::KNIGHT.frame(0), 16.0, 30.0),
                (art::HOUSE.frame(0), 52.0, 32.0),
                (art::SHOTS.frame(1), 84.0, 18.0),
            ];
            sprites
                .extend(frames.map(|(frame, across, down)| Sprite::new(frame).at(x + across, y + down).tint(&parsed)));
            sprites.extend(text::line(tint, x, y + 35.0));
        }
        self.draw([480, 140], Filter::Crisp, sprites)
    }

    fn filters(&self) -> Result<Image> {
        let panel = |filter: Filter| {
            let keep = |x, scale| Sprite::new(art::KEEP.frame(0)).at(x, 74.0).scale(scale, scale);
            let sprites = [
                Sprite::new(art::KNIGHT.frame(0)).at(28.0, 70.0).scale(2.3, 2.3).rotation(0.2),
                keep(98.0, 0.65),
                keep(130.0, 0.3),
                keep(148.0, 0.125),
            ];
            self.draw(
                [160, 90],
                filter,
                sprites.into_iter().chain(text::line(&format!("{filter:?}"), 4.0, 80.0).collect::<Vec<_>>()),
            )
        };
        Ok(grid(3, &[panel(Filter::Nearest)?, panel(Filter::Crisp)?, panel(Filter::Smooth)?]))
    }

    fn animation(&mut self) -> Result<Image> {
        let river =
            include_str!("assets/map.txt").lines().nth(6).and_then(|row| row.split_whitespace().nth(19)?.parse().ok());
        let mut panels = Vec::new();
        for step in 0..5u8 {
            self.renderer.set_time(f64::from(step) * 0.2 + 0.01);
            let look = self.renderer.look(Look::fade(art::faction::BLUE, art::faction::RED, f32::from(step) / 4.0))?;
            let sprites = [
                Sprite::new(art::KEEP.frame(0)).at(48.0, 62.0).look(look),
                Sprite::new(art::TILES.frame(river.unwrap_or(0))).at(16.0, 66.0).scale(4.0, 4.0),
            ];
            panels.push(self.draw([96, 134], Filter::Crisp, sprites)?);
        }
        Ok(grid(5, &panels))
    }

    fn sprites(&mut self) -> Result<Image> {
        let attack = (0..5u8).map(|step| {
            Sprite::new(self.pack.frame_at(art::animations::KNIGHT_ATTACK, f64::from(step) * 0.19))
                .at(20.0 + f32::from(step) * 30.0, 36.0)
        });
        let mut sprites: Vec<_> = attack.collect();
        sprites.extend(self.pack.nine_slice(Sprite::new(art::UI.frame(0)).at(180.0, 6.0), [4; 4], [110.0, 38.0])?);
        let bar = Sprite::new(art::UI.frame(2)).scale(4.0, 4.0).at(203.0, 19.0);
        sprites.extend([bar.crop(0, 3, 16, 3).pivot(0.0, 3.0), bar.crop(0, 0, 11, 3)]);

        let mut crowd = Vec::new();
        for (team, place) in art::faction::ALL.into_iter().zip(0u8..) {
            let unit = Sprite::new(art::MAGE.frame(0)).look(self.renderer.look(team)?);
            crowd.push(unit.at(326.0 + f32::from(place) * 11.0, 30.0 + f32::from(place * 5 % 4) * 5.0));
        }
        let mut sorted: Vec<_> = DrawOrder::default().by_y(&crowd).copied().collect();
        let (point, white) = ([370.0, 20.0], "fill:#ffffff,strength=0.7".parse()?);
        if let Some(picked) = self.pack.pick(&sorted, point) {
            sorted[picked] = sorted[picked].tint(&white);
        }
        sprites.extend(sorted);
        let labels = [("frame_at", 6.0), ("nine_slice and crop", 180.0), ("by_y and pick", 318.0)];
        sprites.extend(labels.into_iter().flat_map(|(label, x)| text::line(label, x, 50.0)));
        self.draw([430, 62], Filter::Crisp, sprites)
    }

    fn teams(&mut self) -> Result<Image> {
        let faction = self.pack.palette().range(art::faction::RANGE)?;
        let choices: Vec<Choice> = faction.choices().collect();
        let looks: Vec<_> = choices.iter().map(|team| self.renderer.look(team.clone())).collect::<Result<_>>()?;
        let schemes = [("as drawn", Scheme::default()), ("safe scheme", Scheme::safe(faction)?)];
        let mut panels = Vec::new();
        for viewer in [None].into_iter().chain(Deficiency::ALL.map(Some)) {
            for (name, scheme) in &schemes {
                let seen = viewer.into_iter().fold(scheme.clone(), Scheme::simulate);
                let key = |team| Ok(vec![self.pack.palette().colors(team, &seen)?[faction.key()]]);
                let pairs = teams::compare(&choices.iter().map(key).collect::<Result<Vec<_>>>()?, &[1.0]);
                let closest = pairs.iter().map(|pair| pair.normal_distance).fold(f32::INFINITY, f32::min);
                let label = format!(
                    "{}, {name}: closest {closest:.1}",
                    viewer.map_or("normal".into(), |kind| kind.to_string())
                );
                let houses = looks.iter().zip(0u8..).map(|(&look, place)| {
                    Sprite::new(art::HOUSE.frame(0)).look(look).at(20.0 + f32::from(place) * 29.0, 32.0)
                });
                self.renderer.set_scheme(seen)?;
                panels.push(self.draw([250, 48], Filter::Crisp, houses.chain(text::line(&label, 6.0, 36.0)))?);
            }
        }
        Ok(grid(2, &panels))
    }
}

fn grid(columns: u32, panels: &[Image]) -> Image {
    let (width, height) = (panels[0].width(), panels[0].height());
    let mut picture = Image::new(width * columns, height * (panels.len() as u32).div_ceil(columns));
    panels
        .iter()
        .zip(0..)
        .for_each(|(panel, place)| picture.paste(panel, place % columns * width, place / columns * height));
    picture
}
