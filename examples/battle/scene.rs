//! Drawing the battle, in three draw calls: the ground, everything on it, and the read-out.

use palswap::{Batch, Camera, Color, DrawOrder, Filter, Pack, Renderer, Result, Sprite, Tint, TintMode, wgpu};

use super::{
    army::{Armies, KEEPS, Kind, LANES, TEAMS, Unit, heading},
    support::{Input, Scene, art, text},
    teams::Teams,
};

const WORLD: [f32; 2] = [640.0, 360.0];
/// The battle is this far along when the window opens.
const HEAD_START: f64 = 15.0;
const KEYS: &str = "T teams  S skins  N new team  C safe scheme  0-3 vision  D night  F filter  +/- zoom  click select";

pub struct Battle {
    pack: Pack,
    renderer: Renderer,
    teams: Teams,
    armies: Armies,
    /// The glow of each team's spells.
    glows: Vec<Tint>,
    ground: Batch,
    world: Batch,
    overlay: Batch,
    sprites: Vec<Sprite>,
    order: DrawOrder,
    camera: Camera,
    zoom: f32,
    filter: Filter,
    night: bool,
    selected: Option<u32>,
    /// What the sheets would take with a copy for each look.
    rgba_bytes: usize,
}

impl Battle {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Result<Self> {
        let pack = art::pack();
        let mut renderer = Renderer::new(device, queue, format, &pack)?;
        let teams = Teams::new(&mut renderer)?;
        let camera = Camera::new(WORLD[0] as u32, WORLD[1] as u32);
        let [mut ground, world, overlay] = std::array::from_fn(|_| Batch::new(&renderer));
        ground.prepare(&renderer, camera, tiles())?;
        let mut rgba_bytes = 0;
        for (id, sheet) in pack.sheets() {
            let looks: usize = pack.ranges_on(id)?.iter().map(|range| range.ramps().len()).product();
            rgba_bytes += looks * (sheet.size()[0] * sheet.size()[1] * 4) as usize;
        }
        let mut battle = Self {
            rgba_bytes,
            pack,
            renderer,
            teams,
            armies: Armies::new(),
            glows: Vec::new(),
            ground,
            world,
            overlay,
            sprites: Vec::new(),
            order: DrawOrder::default(),
            camera,
            zoom: 1.0,
            filter: Filter::Crisp,
            night: false,
            selected: None,
        };
        battle.recolor().map(|()| battle)
    }

    fn recolor(&mut self) -> Result<()> {
        let scheme = self.teams.apply(&mut self.renderer, &self.pack)?;
        let glow = |team| {
            Ok(Tint::new(TintMode::Overlay(self.teams.key_color(&self.pack, &scheme, team)?)).only(art::energy::RANGE))
        };
        self.glows = (0..TEAMS).map(glow).collect::<Result<_>>()?;

        // Night spares the spells.
        let night = Tint::new(TintMode::Modulate(Color::hex(0x5868b8))).except(art::energy::RANGE);
        for batch in [&mut self.ground, &mut self.world] {
            batch.set_tint(&self.renderer, &night.clone().strength(self.night.into()))?;
            batch.set_filter(&self.renderer, self.filter);
        }
        Ok(())
    }

    fn body(&self, unit: &Unit) -> Sprite {
        use art::animations::*;
        let animations = [[KNIGHT_WALK, KNIGHT_ATTACK], [ARCHER_WALK, ARCHER_ATTACK], [MAGE_WALK, MAGE_ATTACK]];
        let frame = self.pack.frame_at(animations[unit.kind as usize][usize::from(unit.attacking)], unit.clock.into());
        Sprite::new(frame)
            .at(unit.position[0].round(), unit.position[1])
            .flip_x(heading(unit.team) < 0.0)
            .look(self.teams.soldier(unit.team, unit.id))
            .tint(&Tint::new(TintMode::Fill(Color::WHITE)).strength(0.7 - unit.since_hit * 5.0))
            .opacity(1.0 + unit.health)
    }

    fn populate(&self, sprites: &mut Vec<Sprite>, seconds: f64) {
        sprites.extend(scenery(&self.teams));
        for team in 0..TEAMS {
            let frame = self.pack.frame_at(art::animations::KEEP_WAVE, seconds + team as f64 * 0.3);
            sprites
                .push(Sprite::new(frame).at(KEEPS[team % 2], LANES[team / 2] + 8.0).look(self.teams.soldier(team, 0)));
        }
        for unit in &self.armies.units {
            let body = self.body(unit);
            let [x, y] = body.position();
            sprites.push(body);
            if self.selected == Some(unit.id) {
                sprites.push(Sprite::new(art::UI.frame(1)).at(x - 12.0, y - 12.0).layer(-1));
            }
            if unit.health > 0.0 && (unit.health < 1.0 || self.selected == Some(unit.id)) {
                let bar =
                    Sprite::new(art::UI.frame(2)).look(self.teams.soldier(unit.team, 0)).layer(1).at(x - 8.0, y - 30.0);
                sprites.extend([
                    bar.crop(0, 3, 16, 3).pivot(0.0, 3.0),
                    bar.crop(0, 0, (unit.health * 16.0).ceil() as u32, 3),
                ]);
            }
        }
        for shot in &self.armies.shots {
            let (frame, height) = if shot.kind == Kind::Mage { (1, 17.0) } else { (0, 9.0) };
            let sprite = Sprite::new(art::SHOTS.frame(frame)).at(shot.position[0].round(), shot.position[1] - height);
            sprites.push(
                sprite.flip_x(heading(shot.team) < 0.0).tint(&self.glows[shot.team]).additive(self.night).layer(2),
            );
        }
    }

    fn read_out(&self, [width, height]: [f32; 2], draw_calls: usize) -> Result<Vec<Sprite>> {
        let panel = |x, y, size| self.pack.nine_slice(Sprite::new(art::UI.frame(0)).at(x, y), [4; 4], size);
        let mut sprites =
            [panel(-4.0, -4.0, [width + 8.0, 19.0])?, panel(-4.0, height - 15.0, [width + 8.0, 19.0])?].concat();

        let stats = self.renderer.stats();
        let figures = format!(
            "{} sprites in {draw_calls} draw calls   textures {} KB, or {} KB as RGBA copies{}",
            self.ground.len() + self.world.len(),
            stats.texture_bytes / 1000,
            self.rgba_bytes / 1000,
            self.teams.status()
        );
        sprites.extend(text::line(&figures, 4.0, 2.0).chain(text::line(KEYS, 4.0, height - 9.0)));

        if let Some(unit) = self.armies.units.iter().find(|unit| Some(unit.id) == self.selected) {
            let label = format!("{} {:?} {:.0}%", self.teams.name(unit.team), unit.kind, unit.health.max(0.0) * 100.0);
            sprites.extend(panel(4.0, 19.0, [label.len() as f32 * text::LETTER_WIDTH + 48.0, 38.0])?);
            sprites.extend(text::line(&label, 42.0, 34.0).chain([self.body(unit).at(24.0, 50.0)]));
        }
        Ok(sprites)
    }
}

impl Scene for Battle {
    const BACKGROUND: Color = Color::hex(0x1c1c2c);

    fn input(&mut self, input: Input) -> Result<()> {
        let zoomed = |notches: f32| (self.zoom * (notches / 2.0).exp2()).clamp(0.125, 8.0);
        match input {
            Input::Key('+' | '=') => self.zoom = zoomed(1.0),
            Input::Key('-') => self.zoom = zoomed(-1.0),
            Input::Wheel(notches) => self.zoom = zoomed(notches),
            Input::Arrow(way) => {
                self.camera.center =
                    [0, 1].map(|axis| (self.camera.center[axis] + way[axis] * 24.0).clamp(0.0, WORLD[axis]))
            }
            Input::Pointer(_) => {}
            Input::Click(point) => {
                let bodies: Vec<_> = self.armies.units.iter().map(|unit| self.body(unit)).collect();
                let sorted = self.order.by_y(&bodies);
                let picked = self.pack.pick(sorted.clone(), self.camera.to_world(point));
                self.selected = picked.map(|place| self.armies.units[sorted.indices()[place] as usize].id);
            }
            Input::Key(key) => {
                match key {
                    'd' => self.night = !self.night,
                    'f' => self.filter = [Filter::Crisp, Filter::Smooth, Filter::Nearest][self.filter as usize],
                    _ if !self.teams.press(key) => return Ok(()),
                    _ => {}
                }
                self.recolor()?;
            }
        }
        Ok(())
    }

    fn prepare(&mut self, size: [u32; 2], seconds: f64) -> Result<()> {
        let seconds = seconds + HEAD_START;
        self.armies.advance_to(seconds);
        self.teams.capture_houses(&mut self.renderer, seconds)?;
        self.renderer.set_time(seconds);

        let fit = (size[0] as f32 / WORLD[0]).min(size[1] as f32 / WORLD[1]).floor().max(1.0);
        self.camera = Camera { size, zoom: (fit * self.zoom * 256.0).round() / 256.0, ..self.camera };
        self.ground.set_camera(&self.renderer, self.camera);
        let mut sprites = std::mem::take(&mut self.sprites);
        sprites.clear();
        self.populate(&mut sprites, seconds);
        self.world.prepare(&self.renderer, self.camera, self.order.by_y(&sprites))?;
        self.sprites = sprites;

        let draw_calls = [&self.ground, &self.world].into_iter().filter(|batch| !batch.is_empty()).count();
        let [width, height] = size.map(|side| side as f32 / fit);
        let camera =
            Camera::new(size[0], size[1]).zoom(fit).look_at((size[0] / 2) as f32 / fit, (size[1] / 2) as f32 / fit);
        self.overlay.prepare(&self.renderer, camera, self.read_out([width, height], draw_calls)?)
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        for batch in [&self.ground, &self.world, &self.overlay] {
            self.renderer.render(batch, pass);
        }
    }
}

fn tiles() -> impl Iterator<Item = Sprite> {
    include_str!("../assets/map.txt").lines().zip(0u8..).flat_map(|(line, row)| {
        let tiles = line.split_whitespace().flat_map(str::parse).zip(0u8..);
        tiles.map(move |(tile, column)| {
            Sprite::new(art::TILES.frame(tile)).at(f32::from(column) * 16.0, f32::from(row) * 16.0)
        })
    })
}

fn scenery(teams: &Teams) -> impl Iterator<Item = Sprite> {
    include_str!("../assets/scenery.txt").lines().filter_map(|line| {
        let mut words = line.split_whitespace();
        let (kind, x, y): (_, f32, f32) = (words.next()?, words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        let sprite = match ["tree", "pine", "rock", "bush"].iter().position(|&prop| prop == kind) {
            Some(prop) => Sprite::new(art::PROPS.frame(prop as u32)),
            None => Sprite::new(art::HOUSE.frame(0))
                .look(teams.houses((y as usize / 80).min(3) * 2 + usize::from(x > WORLD[0] / 2.0))),
        };
        Some(sprite.at(x, y))
    })
}
