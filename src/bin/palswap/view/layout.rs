//! Where each animation goes in each ramp, for the window and the contact sheet alike.

use std::collections::HashMap;

use palswap::{AnimationId, Error, FrameId, Look, Pack, Result, Sheet, SheetId};

use super::font;

const GAP: u32 = 8;
const LINE: u32 = font::SIZE + 4;
/// How long a sheet with no animations shows each frame.
const FRAME_SECONDS: f64 = 0.15;

#[derive(Default)]
pub struct Layout {
    pub size: [u32; 2],
    /// The default look, then one for each ramp.
    pub looks: Vec<Look>,
    pub tiles: Vec<Tile>,
    pub labels: Vec<([u32; 2], String)>,
}

/// One animation in one look.
#[derive(Clone, Copy)]
pub struct Tile {
    pub position: [u32; 2],
    /// The x, y, width and height of the part of its frames that has any art.
    pub crop: [u32; 4],
    /// A place in [`Layout::looks`].
    pub look: usize,
    sheet: SheetId,
    animation: Option<AnimationId>,
}

impl Tile {
    pub fn frame(&self, pack: &Pack, seconds: f64) -> FrameId {
        match self.animation.and_then(|id| Some((id, pack.animation(id).ok()?))) {
            // One that plays once would stand still, so it starts again.
            Some((id, animation)) => pack.frame_at(id, seconds % animation.duration()),
            None => {
                let frames = pack.sheet(self.sheet).map_or(1, |sheet| sheet.frames().len());
                self.sheet.frame(((seconds / FRAME_SECONDS) as usize % frames) as u32)
            }
        }
    }
}

impl Layout {
    /// Fills lines of `width` pixels, with the art magnified by `zoom`.
    pub fn new(pack: &Pack, only: &str, width: u32, zoom: u32) -> Result<Self> {
        let mut layout = Self { size: [width, GAP], looks: vec![Look::default()], ..Self::default() };
        let mut first_looks = HashMap::new();
        for range in pack.palette().ranges() {
            first_looks.insert(range.name(), layout.looks.len());
            layout.looks.extend(range.choices().map(Look::from));
        }

        for (id, sheet) in pack.sheets().filter(|(_, sheet)| sheet.name().to_lowercase().contains(&only.to_lowercase()))
        {
            let mut columns: Vec<(&str, usize)> = Vec::new();
            for range in pack.ranges_on(id)? {
                columns.extend(range.ramps().iter().map(|ramp| ramp.name.as_str()).zip(first_looks[range.name()]..));
            }
            if columns.is_empty() {
                columns.push(("", 0));
            }
            let tile = Tile { position: [0; 2], crop: art_bounds(pack, sheet), look: 0, sheet: id, animation: None };
            let playing: Vec<_> = sheet.animations().iter().filter(|animation| animation.duration() > 0.0).collect();
            if playing.is_empty() {
                layout.add_row(sheet.name().into(), tile, &columns, zoom);
            }
            for animation in playing {
                let tile = Tile { animation: Some(pack.find_animation(id, animation.name())?), ..tile };
                layout.add_row(format!("{}: {}", sheet.name(), animation.name()), tile, &columns, zoom);
            }
        }
        if layout.tiles.is_empty() {
            return Err(Error::Usage(format!("no sheet has `{only}` in its path")));
        }
        Ok(layout)
    }

    fn add_row(&mut self, title: String, tile: Tile, columns: &[(&str, usize)], zoom: u32) {
        let longest = columns.iter().map(|(name, _)| name.chars().count() as u32).max().unwrap_or_default();
        let [width, height] = [(tile.crop[2] * zoom).max(longest * font::SIZE) + GAP, tile.crop[3] * zoom + 2];
        self.labels.push(([GAP, self.size[1]], title));
        self.size = [self.size[0].max(width + GAP), self.size[1].saturating_add(LINE)];
        for line in columns.chunks(((self.size[0] - GAP) / width) as usize) {
            for (&(name, look), x) in line.iter().zip((GAP..).step_by(width as usize)) {
                self.tiles.push(Tile { position: [x, self.size[1]], look, ..tile });
                self.labels.push(([x, self.size[1].saturating_add(height)], name.into()));
            }
            self.size[1] = self.size[1].saturating_add(height + LINE);
        }
        self.size[1] = self.size[1].saturating_add(GAP);
    }
}

fn art_bounds(pack: &Pack, sheet: &Sheet) -> [u32; 4] {
    let all = sheet.frames().iter().filter_map(|frame| pack.art_bounds(frame));
    let edges = all.map(|[x, y, width, height]| [x, y, x + width, y + height]);
    let [left, top, right, bottom] =
        edges.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).unwrap_or_default();
    [left, top, right - left, bottom - top]
}
