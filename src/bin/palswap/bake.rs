use std::{
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use palswap::{
    Appearance, Batch, Camera, Choice, Color, Image, Look, LookId, Offscreen, Pack, Packs, Renderer, Result, SheetId,
    Sprite, Tint, convert::save_sheets,
};

use crate::{open_pack, terminal};

/// Write a pack's sheets as PNGs, in one look
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palswap bake art.pack -o red --set faction=red --tint overlay:#ff8040")]
pub struct Bake {
    /// The pack to bake
    pack: PathBuf,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Start from one of the manifest's looks
    #[arg(long, value_name = "NAME")]
    look: Option<String>,
    /// Choose a ramp, or a #rrggbb to generate one from
    #[arg(long, value_name = "RANGE=RAMP")]
    set: Vec<Choice>,
    /// Show it under one of the manifest's schemes
    #[arg(long, value_name = "NAME")]
    scheme: Option<String>,
    /// modulate, add, modulate-add, overlay or fill with a colour; hue:DEGREES; desaturate
    #[arg(long, value_name = "MODE:COLOR")]
    tint: Option<Tint>,
    /// The time, for ranges that cycle
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0)]
    time: f64,
    /// Blend over this colour
    #[arg(long, value_name = "COLOR")]
    background: Option<Color>,
    /// Draw through the GPU renderer; WGPU_BACKEND chooses the back end
    #[arg(long)]
    gpu: bool,
}

/// The side of the largest target that every device has.
const TILE: u32 = 2048;

impl Bake {
    pub fn run(self) -> Result<()> {
        let (pack, _) = open_pack(&self.pack)?;
        let look = self.look.map(|name| pack.palette().look(&name)).transpose()?.unwrap_or_default();
        let appearance = Appearance {
            look: self.set.into_iter().fold(look, Look::with),
            scheme: self.scheme.map(|name| pack.palette().scheme(&name).cloned()).transpose()?.unwrap_or_default(),
            tint: self.tint.unwrap_or_default(),
            seconds: self.time,
        };
        let alone = Packs::from_iter([pack.clone()]);
        let baker = alone.baker(pack.id(), appearance.clone())?;
        let bar = terminal::progress_bar("baking", pack.info().sheets);
        let gpu = self.gpu.then(|| GpuBaker::new(&pack, appearance)).transpose()?.map(Mutex::new);
        save_sheets(&pack, &self.output, |sheet, write| {
            let mut write = |mut image: Image| {
                if let Some(background) = self.background {
                    image.pixels_mut().iter_mut().for_each(|pixel| *pixel = pixel.over(background));
                }
                write(image)
            };
            match &gpu {
                Some(gpu) => gpu.lock().unwrap_or_else(PoisonError::into_inner).draw(sheet, &mut write)?,
                None => write(baker.sheet(sheet)?)?,
            }
            bar.inc(1);
            Ok(())
        })
    }
}

struct GpuBaker<'a> {
    pack: &'a Pack,
    gpu: Offscreen,
    renderer: Renderer,
    batch: Batch,
    look: LookId,
}

impl<'a> GpuBaker<'a> {
    fn new(pack: &'a Pack, appearance: Appearance) -> Result<Self> {
        let gpu = Offscreen::new()?;
        let mut renderer = gpu.renderer(pack)?;
        let look = renderer.look(appearance.look)?;
        renderer.set_scheme(appearance.scheme)?;
        renderer.set_time(appearance.seconds);
        let mut batch = Batch::new(&renderer);
        batch.set_tint(&renderer, &appearance.tint)?;
        Ok(Self { pack, gpu, renderer, batch, look })
    }

    /// A row of tiles at a time, so that the sheet is never in memory whole.
    fn draw(&mut self, id: SheetId, write: &mut dyn FnMut(Image) -> Result<()>) -> Result<()> {
        let sheet = self.pack.sheet(id)?;
        let [width, height] = sheet.size();
        for top in (0..height).step_by(TILE as usize) {
            let mut band = Image::try_new(width, TILE.min(height - top))?;
            for left in (0..width).step_by(TILE as usize) {
                let sprites = sheet.frames().iter().zip(0..).map(|(frame, number)| {
                    let [x, y] = frame.position().map(i64::from);
                    let sprite = Sprite::new(id.frame(number)).look(self.look).pivot(0.0, 0.0);
                    sprite.at((x - i64::from(left)) as f32, (y - i64::from(top)) as f32)
                });
                let camera = Camera::new(TILE.min(width - left), band.height());
                self.batch.prepare(&self.renderer, camera, sprites)?;
                let tile = self.gpu.render_unblended(camera.size, &self.renderer, &self.batch)?;
                band.paste(&tile, left, 0);
            }
            write(band)?;
        }
        Ok(())
    }
}
