//! One pixel at a time, for what a table of colours cannot say. Twin of `tap` in `shaders/shade.wgsl`.

use super::Baker;
use crate::{Color, Frame, Sprite, color::unit, limits, pack::Team, sprite::RangeKey};

pub(super) struct FramePainter<'a> {
    baker: &'a Baker<'a>,
    frame: &'a Frame,
    teams: [Option<Team>; limits::MASKS],
}

impl<'a> FramePainter<'a> {
    pub fn new(baker: &'a Baker<'a>, frame: &'a Frame) -> Self {
        let teams =
            frame.masks.map(|mask| mask.map(|mask| mask.in_color(baker.pack, baker.row[mask.key_place(baker.pack)])));
        Self { baker, frame, teams }
    }

    /// With the sprite's tint, and then the baker's.
    pub fn pixel(&self, at: [usize; 2], sprite: Option<&Sprite>) -> Color {
        let Baker { pack, appearance, .. } = self.baker;
        let Some((color, range)) = self.untinted(at).filter(|(color, _)| color.a > 0) else { return Color::CLEAR };
        let mut rgb = color.encoded();
        for team in self.teams.iter().flatten() {
            rgb = team.mix(rgb, team.mask.at(pack, at));
        }
        if let Some(Sprite { effect, reach, .. }) = sprite.filter(|sprite| !sprite.effect.is_none()) {
            rgb = effect.apply(rgb, reach.amount(|&key| self.share(at, range, |own| RangeKey::of(own) == key)));
        }
        if !appearance.tint.effect.is_none() {
            let amount = appearance.tint.reach.amount(|name| self.share(at, range, |own| own == name));
            rgb = appearance.tint.effect.apply(rgb, amount);
        }
        appearance.scheme.seen(Color::from_encoded(rgb).with_alpha(color.a))
    }

    pub fn alpha(&self, at: [usize; 2]) -> u8 {
        self.untinted(at).map_or(0, |(color, _)| color.a)
    }

    /// The colour under the masks, and the number of its range if it is a shade.
    fn untinted(&self, at: [usize; 2]) -> Option<(Color, Option<u16>)> {
        let Baker { pack, appearance, row } = self.baker;
        let (image, index) = self.frame.art?.index_at(pack, at)?;
        Some(match image.row_place(index) {
            Some(place) => (row[place], Some(pack.catalog.row[place].range)),
            None => (appearance.scheme.fixed_color(pack.catalog.fixed[image.fixed.start as usize + index]), None),
        })
    }

    /// How much of a pixel belongs to the range that `is_wanted` by name.
    fn share(&self, at: [usize; 2], shade_of: Option<u16>, is_wanted: impl Fn(&str) -> bool) -> f32 {
        let pack = self.baker.pack;
        let belongs = |range: u16| f32::from(is_wanted(pack.palette().numbered(range).name()));
        let mut share = shade_of.map_or(0.0, belongs);
        for mask in self.frame.masks() {
            share += (belongs(mask.key(pack).range) - share) * unit(mask.at(pack, at).a);
        }
        share
    }
}
