use std::path::PathBuf;

use palswap::{
    Appearance, Baker, Batch, Camera, Choice, Color, Image, Look, Offscreen, Pack, Result, SheetId, Sprite, Tint,
    convert::{png_paths, save_png},
};
use rayon::prelude::*;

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
        let baker = Baker::new(&pack, appearance.clone())?;
        let paths = png_paths(&self.output, pack.sheets().map(|(_, sheet)| sheet.name()))?;
        let sheets: Vec<_> = pack.sheets().map(|(id, _)| id).zip(paths).collect();
        let bar = terminal::progress_bar("baking", sheets.len());
        let save = |path: &PathBuf, image: Image| save_png(path, &image).map(|()| bar.inc(1));

        if self.gpu {
            let mut draw = gpu_baker(&pack, appearance, self.background.unwrap_or(Color::CLEAR))?;
            return sheets.iter().try_for_each(|(sheet, path)| save(path, draw(*sheet)?));
        }
        sheets.par_iter().try_for_each(|(sheet, path)| {
            let mut image = baker.sheet(*sheet)?;
            if let Some(background) = self.background {
                image.pixels_mut().iter_mut().for_each(|pixel| *pixel = pixel.over(background));
            }
            save(path, image)
        })
    }
}

fn gpu_baker(pack: &Pack, appearance: Appearance, background: Color) -> Result<impl FnMut(SheetId) -> Result<Image>> {
    let gpu = Offscreen::new()?;
    let mut renderer = gpu.renderer(pack)?;
    let look = renderer.look(appearance.look)?;
    renderer.set_scheme(appearance.scheme)?;
    renderer.set_time(appearance.seconds);
    let mut batch = Batch::new(&renderer);
    batch.set_tint(&renderer, &appearance.tint)?;

    Ok(move |id: SheetId| {
        let sheet = pack.sheet(id)?;
        let [width, height] = sheet.size();
        let mut image = Image::new(width, height);
        for (left, top) in (0..height)
            .step_by(TILE as usize)
            .flat_map(|top| (0..width).step_by(TILE as usize).map(move |left| (left, top)))
        {
            let sprites = sheet.frames().iter().enumerate().map(|(number, frame)| {
                let [x, y] = frame.position().map(i64::from);
                Sprite::new(id.frame(number as u32))
                    .look(look)
                    .pivot(0.0, 0.0)
                    .at((x - i64::from(left)) as f32, (y - i64::from(top)) as f32)
            });
            let camera = Camera::new(TILE.min(width - left), TILE.min(height - top));
            batch.prepare(&renderer, camera, sprites)?;
            image.paste(&gpu.render(camera.size, background, |pass| renderer.render(&batch, pass))?, left, top);
        }
        Ok(image)
    })
}
