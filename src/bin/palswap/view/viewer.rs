use std::path::Path;

use palswap::{
    Batch, Camera, Color, FrameId, LookId, Pack, Palette, Renderer, Result, Sprite, Tint, TintMode,
    convert::{Conversion, Converter, SheetOptions, Watcher},
    wgpu,
};

use super::{BACKGROUND, font, layout::Layout};
use crate::{
    terminal,
    window::{Input, Scene},
};

/// The window of `palswap view`.
pub struct Viewer {
    watcher: Watcher,
    only: String,
    renderer: Renderer,
    glyphs: Vec<FrameId>,
    /// The last art that converted, with a renderer's look for each of its layout's.
    pack: Option<Pack>,
    layout: Layout,
    looks: Vec<LookId>,
    /// The window width and the zoom that the layout is for.
    laid_out_for: Option<[u32; 2]>,
    /// An error or a warning, and the colour to show it on.
    banner: Option<(String, Color)>,
    zoom: u32,
    scroll: [f32; 2],
    art: Batch,
    text: Batch,
}

impl Viewer {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: wgpu::TextureFormat,
        manifest: &Path,
        only: &str,
    ) -> Result<Self> {
        let mut letters = Converter::new(Palette::default());
        for (code, glyph) in font::glyphs().into_iter().enumerate() {
            letters.add_image(code.to_string(), glyph, SheetOptions::default());
        }
        let letters = letters.run()?.pack;
        let renderer = Renderer::new(device, queue, format, &letters)?;
        Ok(Self {
            watcher: Watcher::new(manifest)?,
            only: only.into(),
            glyphs: letters.sheets().map(|(sheet, _)| sheet.frame(0)).collect(),
            pack: None,
            layout: Layout::default(),
            looks: Vec::new(),
            laid_out_for: None,
            banner: None,
            zoom: 2,
            scroll: [0.0; 2],
            art: Batch::new(&renderer),
            text: Batch::new(&renderer),
            renderer,
        })
    }

    fn show(&mut self, conversion: Conversion) -> Result<()> {
        let looks = Layout::new(&conversion.pack, &self.only, 0, 1)?.looks;
        self.renderer.load(&conversion.pack)?;
        let looks = looks.into_iter().map(|look| self.renderer.look(look)).collect::<Result<_>>()?;
        std::mem::replace(&mut self.looks, looks).into_iter().try_for_each(|old| self.renderer.release_look(old))?;
        self.banner = conversion.warning().map(|warning| (format!("warning: {warning}"), Color::hex(0x70560c)));
        let id = conversion.pack.id();
        if let Some(old) = self.pack.replace(conversion.pack).filter(|old| old.id() != id) {
            self.renderer.unload(old.id());
        }
        self.laid_out_for = None;
        Ok(())
    }

    /// The labels in view, and the banner over them.
    fn letters(&self, size: [u32; 2]) -> Vec<Sprite> {
        let letter = |(glyph, [x, y]): (usize, [u32; 2]), [left, top]: [f32; 2]| {
            Sprite::new(self.glyphs[glyph]).at(x as f32 - left, y as f32 - top)
        };
        let labels = self.layout.labels.iter().filter(|([_, y], _)| self.is_in_view(*y, font::SIZE, size));
        let mut sprites: Vec<_> = labels
            .flat_map(|(position, text)| font::spell(text, *position))
            .map(|spelt| letter(spelt, self.scroll))
            .collect();
        if let Some((text, color)) = &self.banner {
            let columns = (size[0] / font::SIZE).saturating_sub(2).max(1) as usize;
            let wrap = |line: &str| -> Vec<String> {
                line.chars().collect::<Vec<_>>().chunks(columns).map(String::from_iter).collect()
            };
            let lines: Vec<_> = text.lines().flat_map(wrap).take(12).collect();
            let top = size[1].saturating_sub(lines.len() as u32 * 12 + 12);
            let backdrop = letter((font::BLOCK, [0, top]), [0.0; 2]).scale(size[0] as f32, size[1] as f32 / 4.0 + 32.0);
            sprites.push(backdrop.tint(&Tint::new(TintMode::Fill(*color))));
            let spelt =
                lines.iter().zip(0..).flat_map(|(line, row)| font::spell(line, [font::SIZE, top + 8 + row * 12]));
            sprites.extend(spelt.map(|spelt| letter(spelt, [0.0; 2])));
        }
        sprites
    }

    fn is_in_view(&self, y: u32, height: u32, size: [u32; 2]) -> bool {
        (self.scroll[1] - height as f32..self.scroll[1] + size[1] as f32).contains(&(y as f32))
    }
}

impl Scene for Viewer {
    const BACKGROUND: Color = BACKGROUND;

    fn input(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Key('+' | '=') => self.zoom = (self.zoom + 1).min(8),
            Input::Key('-') => self.zoom = (self.zoom - 1).max(1),
            Input::Arrow([x, y]) => self.scroll = [self.scroll[0] + x * 120.0, self.scroll[1] + y * 120.0],
            Input::Wheel(notches) => self.scroll[1] -= (notches * 60.0).round(),
            Input::Key(_) | Input::Click(_) => {}
        }
        Ok(())
    }

    fn prepare(&mut self, size: [u32; 2], seconds: f64) -> Result<()> {
        if let Some(outcome) = self.watcher.poll() {
            if let Err(error) = outcome.and_then(|conversion| self.show(conversion)) {
                self.banner = Some((format!("error: {error}"), Color::hex(0x8c1c28)));
            }
            terminal::note(self.banner.as_ref().map_or("loaded", |(text, _)| text));
        }
        let camera = Camera::new(size[0], size[1]);
        if let Some(pack) = &self.pack {
            if self.laid_out_for.replace([size[0], self.zoom]) != Some([size[0], self.zoom]) {
                self.layout = Layout::new(pack, &self.only, size[0], self.zoom)?;
            }
            self.scroll = [0, 1]
                .map(|axis| self.scroll[axis].clamp(0.0, self.layout.size[axis].saturating_sub(size[axis]) as f32));
            let tiles = self
                .layout
                .tiles
                .iter()
                .filter(|tile| self.is_in_view(tile.position[1], tile.crop[3] * self.zoom, size));
            let sprite = |tile: &super::layout::Tile| {
                let ([x, y], zoom) =
                    ([0, 1].map(|axis| tile.position[axis] as f32 - self.scroll[axis]), self.zoom as f32);
                let sprite = Sprite::new(tile.frame(pack, seconds)).look(self.looks[tile.look]);
                sprite.pivot(tile.crop[0] as f32, tile.crop[1] as f32).scale(zoom, zoom).at(x, y)
            };
            let sprites: Vec<_> = tiles.map(sprite).collect();
            self.art.prepare(&self.renderer, camera, sprites)?;
        }
        self.renderer.set_time(seconds);
        self.text.prepare(&self.renderer, camera, self.letters(size))
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.renderer.render(&self.art, pass);
        self.renderer.render(&self.text, pass);
    }
}
