//! A character creator, in front of a crowd of 5,000 different people. It is all one draw call.

mod person;
#[path = "../support/mod.rs"]
mod support;

use palswap::{
    Baker, Batch, Camera, Color, DrawOrder, Error, Image, LookId, Pack, Renderer, Result, SheetId, Sprite,
    convert::{Converter, save_png},
    wgpu,
};
use person::{CLOTHES, HAIRS, Person};
use support::{Input, Scene, art, text};

const CROWD: usize = 5000;
const SAVE: &str = "character.txt";
const HELP: &str = "1 skin  2 hair  3 its colour  4 clothes  5 their colour  S save  L load";

struct Creator {
    pack: Pack,
    renderer: Renderer,
    batch: Batch,
    order: DrawOrder,
    hero: Person,
    hero_look: LookId,
    /// Each with its look, and its place as a fraction of the field.
    crowd: Vec<(Person, LookId, [f32; 2])>,
    /// How often each of the number keys has been pressed.
    presses: [usize; 5],
    message: String,
}

fn main() -> Result<()> {
    let pack = Converter::from_manifest(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/creator"))?.run()?.pack;
    support::run("creator", |device, queue, format| {
        let (mut renderer, mut random) = (Renderer::new(device, queue, format, &pack)?, fastrand::Rng::with_seed(3));
        renderer.load(&art::pack())?;
        let mut crowd = Vec::new();
        for _ in 0..CROWD {
            let person = Person::random(&pack, &mut random)?;
            let look = renderer.look(person.look.clone())?;
            crowd.push((person, look, [random.f32(), random.f32()]));
        }
        let hero = Person::random(&pack, &mut random)?;
        let (hero_look, batch) = (renderer.look(hero.look.clone())?, Batch::new(&renderer));
        let (pack, order) = (pack.clone(), DrawOrder::default());
        Ok(Creator { pack, renderer, batch, order, hero, hero_look, crowd, presses: [0; 5], message: String::new() })
    })
}

fn layers(sheets: [SheetId; 3], frame: u32, look: LookId) -> [Sprite; 3] {
    sheets.map(|sheet| Sprite::new(sheet.frame(frame)).look(look))
}

impl Creator {
    fn change(&mut self, part: usize) -> Result<()> {
        self.presses[part] += 1;
        let count = self.presses[part];
        match ["skin", "hair style", "hair", "clothes", "cloth"][part] {
            "hair style" => self.hero.layers[2] = self.pack.find(HAIRS[count % HAIRS.len()])?,
            "clothes" => self.hero.layers[1] = self.pack.find(CLOTHES[count % CLOTHES.len()])?,
            range => {
                let choices = Vec::from_iter(self.pack.palette().range(range)?.choices());
                self.hero.look = self.hero.look.clone().with(choices[count % choices.len()].clone());
            }
        }
        Ok(())
    }

    /// The head and shoulders, drawn with no GPU.
    fn portrait(&self) -> Result<Image> {
        let layers = layers(self.hero.layers, 0, LookId::default());
        let layers = layers.map(|layer| layer.pivot(-1.0, -1.0).scale(8.0, 8.0));
        let mut portrait = Image::new(144, 144);
        Baker::new(&self.pack, self.hero.look.clone())?
            .draw(&mut portrait, Sprite::outline_stack(&layers, Color::BLACK))?;
        Ok(portrait)
    }

    fn save(&self) -> Result<()> {
        std::fs::write(SAVE, self.hero.to_text(&self.pack)?)
            .map_err(|cause| Error::Input(format!("{SAVE}: {cause}")))?;
        save_png("portrait.png", &self.portrait()?)
    }

    fn load(&mut self) -> Result<()> {
        let text = std::fs::read_to_string(SAVE).map_err(|cause| Error::Input(format!("{SAVE}: {cause}")))?;
        self.hero = Person::from_text(&text, &self.pack)?;
        Ok(())
    }
}

impl Scene for Creator {
    const BACKGROUND: Color = Color::hex(0x3c4250);

    fn input(&mut self, input: Input) -> Result<()> {
        let outcome = match input {
            Input::Key(digit @ '1'..='5') => self.change(digit as usize - '1' as usize).map(|()| ""),
            Input::Key('s') => self.save().map(|()| "saved character.txt and portrait.png"),
            Input::Key('l') => self.load().map(|()| "loaded character.txt"),
            _ => return Ok(()),
        };
        self.message = outcome.map_or_else(|error| error.to_string(), String::from);
        self.renderer.edit_look(self.hero_look, self.hero.look.clone())
    }

    fn prepare(&mut self, [width, height]: [u32; 2], seconds: f64) -> Result<()> {
        const PANEL: f32 = 250.0;
        let body = self.hero.layers[0];
        let walks = [self.pack.find_animation(body, "walk_down")?, self.pack.find_animation(body, "walk_up")?];
        let mut sprites = Vec::new();
        for (number, (person, look, [across, down])) in self.crowd.iter().enumerate() {
            let (direction, time) = (number % 2, seconds + f64::from(*across));
            let along = (down + seconds as f32 * [0.01, -0.01][direction]).rem_euclid(1.0);
            let (x, y) = (across * width as f32, PANEL + 30.0 + along * (height as f32 - PANEL));
            let frame = self.pack.frame_at(walks[direction], time).index();
            sprites.extend(layers(person.layers, frame, *look).map(|layer| layer.at(x, y)));
        }

        let jump = ((seconds * 3.0).sin() as f32).max(0.0) * 20.0;
        let walking = layers(self.hero.layers, self.pack.frame_at(walks[0], seconds).index(), self.hero_look);
        let walking = walking.map(|layer| layer.scale(6.0, 6.0).at(300.0, 220.0 - jump).sort_y(220.0));
        let portrait = layers(self.hero.layers, 0, self.hero_look);
        let portrait = portrait.map(|layer| layer.crop(0, 0, 16, 17).pivot(0.0, 0.0).scale(10.0, 10.0).at(40.0, 40.0));
        sprites.extend(Sprite::outline_stack(&portrait, Color::BLACK));
        sprites.extend(Sprite::outline_stack(&walking, Color::hex(0xffe060)));
        for (line, y) in [(HELP, 30.0), (&self.hero.look.to_string(), 50.0), (&self.message, 70.0)] {
            sprites.extend(
                text::line(line, 0.0, 0.0)
                    .map(|letter| letter.scale(2.0, 2.0).at(letter.position()[0] * 2.0 + 390.0, y * 2.0)),
            );
        }
        self.batch.prepare(&self.renderer, Camera::new(width, height), self.order.by_y(&sprites))
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.renderer.render(&self.batch, pass);
    }
}
