use std::path::Path;

use palswap::{
    Batch, Camera, Choice, Color, Filter, FrameId, Look, LookId, Pack, Palette, Pixel, Renderer, Result, Sprite, Tint,
    TintMode,
    convert::{Conversion, Converter, SheetOptions, Watcher},
    wgpu,
};

use super::{
    BACKGROUND, CARD, font,
    layout::{Layout, Selection, Tile},
};
use crate::{
    terminal,
    window::{Input, Scene},
};

const HIGHLIGHT: Color = Color::hex(0xff20e0);
const STATUS_HEIGHT: u32 = 24;
const HELP: &str = "H: highlight what swaps   + -: zoom   point at a pixel for its colour";

/// The window of `palswap view`.
pub struct Viewer {
    watcher: Watcher,
    selection: Selection,
    renderer: Renderer,
    glyphs: Vec<FrameId>,
    /// The last art that converted, with a renderer's look for each of its layout's, and then the highlight.
    pack: Option<Pack>,
    layout: Layout,
    looks: Vec<LookId>,
    /// The window width and the zoom that the layout is for.
    laid_out_for: Option<[u32; 2]>,
    /// An error or a warning, and the colour to show it on.
    banner: Option<(String, Color)>,
    zoom: u32,
    highlights: bool,
    pointer: [f32; 2],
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
        selection: &Selection,
    ) -> Result<Self> {
        let mut letters = Converter::new(Palette::default());
        for (code, glyph) in font::glyphs().into_iter().enumerate() {
            letters.add_image(code.to_string(), glyph, SheetOptions::default());
        }
        let letters = letters.run()?.pack;
        let renderer = Renderer::new(device, queue, format, &letters)?;
        let mut art = Batch::new(&renderer);
        // The zoom is always whole, and the cards' edges are on pixels.
        art.set_filter(&renderer, Filter::Nearest);
        Ok(Self {
            watcher: Watcher::new(manifest)?,
            selection: selection.clone(),
            glyphs: letters.sheets().map(|(sheet, _)| sheet.frame(0)).collect(),
            pack: None,
            layout: Layout::default(),
            looks: Vec::new(),
            laid_out_for: None,
            banner: None,
            zoom: 2,
            highlights: false,
            pointer: [-1.0; 2],
            scroll: [0.0; 2],
            art,
            text: Batch::new(&renderer),
            renderer,
        })
    }

    fn show(&mut self, conversion: Conversion) -> Result<()> {
        let mut looks = Layout::new(&conversion.pack, &self.selection, 0, 1)?.looks;
        let ranges = conversion.pack.palette().ranges().iter().filter(|range| !range.is_per_sheet());
        let lit = |range: &palswap::Range| {
            Choice::colors(range.name().to_owned(), vec![HIGHLIGHT; range.source().colors.len()])
        };
        looks.push(Look::from_iter(ranges.map(lit)));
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

    fn block(&self, [x, y]: [f32; 2], [width, height]: [u32; 2], color: Color) -> Sprite {
        let [across, down] = [width, height].map(|side| side as f32 / font::SIZE as f32);
        Sprite::new(self.glyphs[font::BLOCK]).at(x, y).scale(across, down).tint(&Tint::new(TintMode::Fill(color)))
    }

    fn on_screen(&self, position: [u32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| position[axis] as f32 - self.scroll[axis])
    }

    fn sprites(&self, pack: &Pack, tile: &Tile, seconds: f64) -> impl Iterator<Item = Sprite> {
        let (layers, zoom) = (tile.sprites(pack, seconds, self.on_screen(tile.position)), self.zoom as f32);
        layers.map(move |sprite| self.colored(pack, tile, sprite.scale(zoom, zoom)))
    }

    /// With the highlight on, a tile shows only its own range in colour.
    fn colored(&self, pack: &Pack, tile: &Tile, sprite: Sprite) -> Sprite {
        let (grey, lit) = (Tint::new(TintMode::Desaturate), self.looks[self.looks.len() - 1]);
        match (self.highlights, tile.range) {
            (false, _) => sprite.look(self.looks[tile.look]),
            (true, None) => sprite.tint(&grey),
            (true, Some(range)) => {
                sprite.look(lit).tint(&grey.except(pack.palette().ranges()[range].name().to_owned()))
            }
        }
    }

    /// The labels in view, the status line, and the banner over them.
    fn letters(&self, size: [u32; 2], pixel: Option<Pixel<'_>>) -> Vec<Sprite> {
        let letter = |(glyph, [x, y]): (usize, [u32; 2]), [left, top]: [f32; 2]| {
            Sprite::new(self.glyphs[glyph]).at(x as f32 - left, y as f32 - top)
        };
        let labels = self.layout.labels.iter().filter(|([_, y], _)| self.is_in_view(*y, font::SIZE, size));
        let mut sprites: Vec<_> = labels
            .flat_map(|(position, text)| font::spell(text, *position))
            .map(|spelt| letter(spelt, self.scroll))
            .collect();

        let status = match pixel {
            Some(Pixel { color, mask: Some((range, weight)), .. }) => {
                format!("   {color}: {:.0}% masked for {}", weight * 100.0, range.name())
            }
            Some(Pixel { color, shade: Some((range, shade)), .. }) => {
                format!("   {color}: shade {shade} of {}", range.name())
            }
            Some(Pixel { color, .. }) => format!("   {color}: fixed"),
            None => HELP.into(),
        };
        let bottom = size[1].saturating_sub(STATUS_HEIGHT);
        sprites.push(self.block([0.0, bottom as f32], [size[0], STATUS_HEIGHT], Color::hex(0x181a20)));
        sprites.extend(pixel.map(|pixel| self.block([8.0, bottom as f32 + 4.0], [16; 2], pixel.color.with_alpha(255))));
        sprites.extend(font::spell(&status, [font::SIZE, bottom + 8]).into_iter().map(|spelt| letter(spelt, [0.0; 2])));
        if let Some((text, color)) = &self.banner {
            let columns = (size[0] / font::SIZE).saturating_sub(2).max(1) as usize;
            let wrap = |line: &str| -> Vec<String> {
                line.chars().collect::<Vec<_>>().chunks(columns).map(String::from_iter).collect()
            };
            let lines: Vec<_> = text.lines().flat_map(wrap).take(12).collect();
            let top = bottom.saturating_sub(lines.len() as u32 * 12 + 12);
            sprites.push(self.block([0.0, top as f32], [size[0], bottom - top], *color));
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
            Input::Key('h') => self.highlights = !self.highlights,
            Input::Pointer(position) => self.pointer = position,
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
        let (camera, mut pixel) = (Camera::new(size[0], size[1]), None);
        if let Some(pack) = &self.pack {
            if self.laid_out_for.replace([size[0], self.zoom]) != Some([size[0], self.zoom]) {
                self.layout = Layout::new(pack, &self.selection, size[0], self.zoom)?;
            }
            let room = [size[0], size[1].saturating_sub(STATUS_HEIGHT)];
            self.scroll = [0, 1]
                .map(|axis| self.scroll[axis].clamp(0.0, self.layout.size[axis].saturating_sub(room[axis]) as f32));
            let shown = self
                .layout
                .cards
                .iter()
                .zip(&self.layout.tiles)
                .filter(|([_, y, _, height], _)| self.is_in_view(*y, *height, size));
            let card = |&[x, y, width, height]: &[u32; 4]| self.block(self.on_screen([x, y]), [width, height], CARD);
            let sprites: Vec<_> = shown
                .flat_map(|(rect, tile)| [card(rect)].into_iter().chain(self.sprites(pack, tile, seconds)))
                .collect();
            pixel = sprites.iter().rev().find_map(|sprite| pack.pixel_at(sprite, self.pointer));
            self.art.prepare(&self.renderer, camera, sprites)?;
        }
        self.renderer.set_time(seconds);
        self.text.prepare(&self.renderer, camera, self.letters(size, pixel))
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.renderer.render(&self.art, pass);
        self.renderer.render(&self.text, pass);
    }
}
