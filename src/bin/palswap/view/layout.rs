//! Where each animation goes in each ramp, for the window and the contact sheet alike.

use std::{collections::HashMap, rc::Rc};

use palswap::{AnimationId, Error, FrameId, Look, Pack, Result, Sheet, SheetId, Sprite};

use super::font;

const GAP: u32 = 8;
/// Between a card's edge and what is on it, and between the cards of a block.
const PAD: u32 = 2;
const LINE: u32 = font::SIZE + 4;
/// How long a sheet with no animations shows each frame.
const FRAME_SECONDS: f64 = 0.15;

/// Which sheets to show.
#[derive(Clone, clap::Args)]
pub struct Selection {
    /// Show only the sheets with this in their path
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,
    /// Show these sheets as the layers of one character, from the bottom up
    #[arg(long, value_name = "SHEET,SHEET", value_delimiter = ',', conflicts_with = "only")]
    stack: Vec<String>,
}

impl Selection {
    /// The layers of each thing to show.
    fn stacks(&self, pack: &Pack) -> Result<Vec<Rc<[SheetId]>>> {
        if !self.stack.is_empty() {
            return Ok(vec![self.stack.iter().map(|name| pack.find(name)).collect::<Result<_>>()?]);
        }
        let shown = pack.sheets().filter(|(_, sheet)| sheet.name().to_lowercase().contains(&self.only.to_lowercase()));
        let stacks: Vec<_> = shown.map(|(id, _)| [id].into()).collect();
        if stacks.is_empty() {
            Err(Error::Usage(format!("no sheet has `{}` in its path", self.only)))
        } else {
            Ok(stacks)
        }
    }
}

#[derive(Default)]
pub struct Layout {
    pub size: [u32; 2],
    /// The default look, then one for each ramp.
    pub looks: Vec<Look>,
    pub tiles: Vec<Tile>,
    pub labels: Vec<([u32; 2], String)>,
    /// The x, y, width and height of the panel behind each tile and its label.
    pub cards: Vec<[u32; 4]>,
    /// Where the next card's title would be.
    cursor: [u32; 2],
}

/// One animation in one look.
#[derive(Clone)]
pub struct Tile {
    pub position: [u32; 2],
    /// The x, y, width and height of the part of its frames that has any art.
    pub crop: [u32; 4],
    /// A place in [`Layout::looks`].
    pub look: usize,
    /// The number of the range that the look chooses.
    pub range: Option<usize>,
    /// The first has the animation.
    layers: Rc<[SheetId]>,
    animation: Option<AnimationId>,
}

impl Tile {
    /// Each layer, with the top left corner of its art at x,y.
    pub fn sprites(&self, pack: &Pack, seconds: f64, [x, y]: [f32; 2]) -> impl Iterator<Item = Sprite> {
        let number = self.frame(pack, seconds).index();
        let frames =
            self.layers.iter().map(move |layer| layer.frame(number)).filter(|&frame| pack.frame(frame).is_ok());
        frames.map(move |frame| Sprite::new(frame).pivot(self.crop[0] as f32, self.crop[1] as f32).at(x, y))
    }

    fn frame(&self, pack: &Pack, seconds: f64) -> FrameId {
        match self.animation.and_then(|id| Some((id, pack.animation(id).ok()?))) {
            // One that plays once would stand still, so it starts again.
            Some((id, animation)) => pack.frame_at(id, seconds % animation.duration()),
            None => {
                let frames = pack.sheet(self.layers[0]).map_or(1, |sheet| sheet.frames().len());
                self.layers[0].frame(((seconds / FRAME_SECONDS) as usize % frames) as u32)
            }
        }
    }
}

impl Layout {
    /// Fills lines of `width` pixels, with the art magnified by `zoom`.
    pub fn new(pack: &Pack, selection: &Selection, width: u32, zoom: u32) -> Result<Self> {
        let mut layout = Self { size: [width, GAP], cursor: [GAP; 2], looks: vec![Look::default()], ..Self::default() };
        let range_numbers: HashMap<_, _> = pack.palette().ranges().iter().map(|range| range.name()).zip(0..).collect();
        let mut look_numbers = HashMap::new();
        for layers in selection.stacks(pack)? {
            let mut columns = Vec::<Column>::new();
            for range in layers.iter().flat_map(|&id| pack.ranges_on(id)).flatten() {
                for choice in range.choices() {
                    let look = *look_numbers.entry(choice.clone()).or_insert(layout.looks.len());
                    if look == layout.looks.len() {
                        layout.looks.push(choice.clone().into());
                    }
                    if layers.len() == 1 || columns.iter().all(|column| column.look != look) {
                        let label = choice.ramp_name().unwrap_or_default().into();
                        columns.push(Column { label, look, range: range_numbers.get(range.name()).copied() });
                    }
                }
            }
            if columns.is_empty() {
                columns.push(Column::default());
            }

            let sheets: Vec<_> = layers.iter().map(|&id| pack.sheet(id)).collect::<Result<_>>()?;
            let (first, title) = (layers[0], Vec::from_iter(sheets.iter().map(|sheet| sheet.name())).join(" + "));
            let tile = Tile {
                position: [0; 2],
                crop: art_bounds(pack, &sheets),
                look: 0,
                range: None,
                layers,
                animation: None,
            };
            let playing: Vec<_> =
                sheets[0].animations().iter().filter(|animation| animation.duration() > 0.0).collect();
            for animation in &playing {
                let tile = Tile { animation: Some(pack.find_animation(first, animation.name())?), ..tile.clone() };
                layout.add_block(format!("{title}: {}", animation.name()), tile, &columns, zoom);
            }
            if playing.is_empty() {
                layout.add_block(title, tile, &columns, zoom);
            }
        }
        Ok(layout)
    }

    /// A card for each ramp. They flow as words do, with the title over the first of each line.
    fn add_block(&mut self, title: String, tile: Tile, columns: &[Column], zoom: u32) {
        let text_width = |text: &str| text.chars().count() as u32 * font::SIZE;
        let art = [tile.crop[2] * zoom, tile.crop[3] * zoom];
        let longest = columns.iter().map(|column| text_width(&column.label)).max().unwrap_or_default();
        let card = [art[0].max(longest) + 2 * PAD, art[1] + 2 * PAD + if longest > 0 { LINE } else { 0 }];
        self.size[0] = self.size[0].max(card[0] + PAD + 2 * GAP);
        let (line_end, mut title_end) = (self.size[0] - GAP, None);
        for Column { label, look, range } in columns.iter().cloned() {
            let needed = if title_end.is_some() { card[0] } else { card[0].max(text_width(&title)) };
            if self.cursor[0] > GAP && self.cursor[0] + needed > line_end {
                (self.cursor, title_end) = ([GAP, self.size[1]], None);
            }
            let [x, y] = [self.cursor[0], self.cursor[1].saturating_add(LINE)];
            if title_end.is_none() {
                self.labels.push((self.cursor, title.clone()));
                title_end = Some(x + text_width(&title));
            }
            let centered = |width: u32| x + (card[0] - width) / 2;
            self.cards.push([x, y, card[0], card[1]]);
            self.tiles.push(Tile { position: [centered(art[0]), y.saturating_add(PAD)], look, range, ..tile.clone() });
            self.labels.push(([centered(text_width(&label)), y.saturating_add(art[1] + 2 * PAD)], label));
            self.size[1] = self.size[1].max(y.saturating_add(card[1] + GAP));
            self.cursor[0] += card[0] + PAD;
        }
        self.cursor[0] = self.cursor[0].max(title_end.unwrap_or_default()) + 2 * GAP;
    }
}

/// A ramp to show a sheet in.
#[derive(Clone, Default)]
struct Column {
    label: String,
    look: usize,
    range: Option<usize>,
}

fn art_bounds(pack: &Pack, sheets: &[&Sheet]) -> [u32; 4] {
    let all = sheets.iter().flat_map(|sheet| sheet.frames()).filter_map(|frame| pack.art_bounds(frame));
    let edges = all.map(|[x, y, width, height]| [x, y, x + width, y + height]);
    let [left, top, right, bottom] =
        edges.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).unwrap_or_default();
    [left, top, right - left, bottom - top]
}
