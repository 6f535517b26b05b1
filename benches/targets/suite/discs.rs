//! A scene that every contestant can draw from the same quads.

use palswap::{Choice, Color, Image, Pack, Renderer, Sprite};

use super::bare::{Bare, SCREEN};
use crate::support::{gpu::Gpu, *};

/// Discs that touch all four sides of their frames, so that trimming saves nothing.
pub struct Discs {
    pub pack: Pack,
    /// The sheet in each team's colours, one below the other.
    atlas: Image,
    side: u32,
    ramps: Vec<[Color; 3]>,
    /// Each disc's team, frame and place.
    discs: Vec<(usize, u32, [f32; 2])>,
}

impl Discs {
    pub fn new(count: usize, side: u32) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let art = Image::from_fn(side * 16, side, |x, y| {
            let [across, down] = [x % side, y].map(|at| (at as f32 + 0.5) / side as f32 - 0.5);
            let shade = random.usize(..31);
            if across.hypot(down) > 0.5 {
                Color::CLEAR
            } else {
                BLUE.get(shade).copied().unwrap_or(distinct(shade * 2111))
            }
        });
        let pack = try_pack(palette(), [(art.clone(), options().grid(side, side))]).unwrap();
        let ramps: Vec<[Color; 3]> = (0..8).map(|_| [0; 3].map(|_| Color::hex(random.u32(..1 << 24)))).collect();
        let teams: Vec<_> = ramps.iter().map(|ramp| swapped(&art, &BLUE, ramp)).collect();
        let atlas = Image::from_fn(side * 16, side * 8, |x, y| teams[(y / side) as usize][(x, y % side)]);
        let discs =
            (0..count).map(|i| (i % 8, random.u32(..16), SCREEN.map(|end| random.u32(..end - side) as f32))).collect();
        Self { pack, atlas, side, ramps, discs }
    }

    pub fn sprites(&self, renderer: &mut Renderer) -> Vec<Sprite> {
        let looks: Vec<_> =
            self.ramps.iter().map(|&ramp| renderer.look(Choice::colors("faction", ramp)).unwrap()).collect();
        let sprite = |&(team, frame, [x, y]): &(usize, u32, [f32; 2])| {
            Sprite::new(sheet(&self.pack, 0).frame(frame)).look(looks[team]).at(x, y)
        };
        self.discs.iter().map(sprite).collect()
    }

    pub fn baked(&self, gpu: &Gpu) -> Bare {
        Bare::baked(gpu, &self.atlas, self.side, self.quads())
    }

    pub fn indexed(&self, gpu: &Gpu) -> Bare {
        Bare::indexed(gpu, &self.atlas, self.side, self.quads())
    }

    fn quads(&self) -> Vec<[f32; 4]> {
        let quad = |&(team, frame, [x, y]): &(usize, u32, [f32; 2])| {
            [x, y, (frame * self.side) as f32, (team as u32 * self.side) as f32]
        };
        self.discs.iter().map(quad).collect()
    }
}
