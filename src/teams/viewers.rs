use crate::{
    Color, Deficiency, Vision,
    color::{cam02, oklab::distance_squared},
};

/// Normal vision, and some kinds of colour blindness at some severities.
pub(super) struct Viewers(Vec<Option<Vision>>);

/// One colour as each viewer sees it: clipped to sRGB, and unclipped.
#[derive(Clone)]
pub(super) struct Seen {
    pub color: Color,
    points: Vec<[[f32; 3]; 2]>,
}

impl Viewers {
    /// The model is tabulated in tenths; halves of those catch the dips between.
    pub const EVERY_SEVERITY: usize = 20;

    /// `steps` evenly spaced severities of each kind, the worst first.
    pub fn new(kinds: &[Deficiency], steps: usize) -> Self {
        let at = |step: usize| {
            kinds.iter().map(move |&deficiency| Some(Vision { deficiency, severity: step as f32 / steps as f32 }))
        };
        Self([None].into_iter().chain((1..=steps).rev().flat_map(at)).collect())
    }

    pub fn visions(&self) -> &[Option<Vision>] {
        &self.0
    }

    pub fn see(&self, color: Color) -> Seen {
        let linear = color.linear();
        let see = |vision: &Option<Vision>| {
            let raw = vision.map_or(linear, |vision| vision.simulate_linear(linear));
            let clipped = raw.map(|channel| channel.clamp(0.0, 1.0));
            let point = cam02::ucs(clipped);
            [point, if clipped == raw { point } else { cam02::ucs(raw) }]
        };
        Seen { color, points: self.0.iter().map(see).collect() }
    }
}

impl Seen {
    /// Its place under normal vision.
    pub fn normal(&self) -> [f32; 3] {
        self.points[0][0]
    }

    /// The squared distance to `other` for each viewer.
    pub fn gaps<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = f32> + 'a {
        self.points
            .iter()
            .zip(&other.points)
            .map(|(a, b)| distance_squared(a[0], b[0]).min(distance_squared(a[1], b[1])))
    }

    /// The squared distance to `other` for the viewer who sees them most alike.
    pub fn gap(&self, other: &Self) -> f32 {
        self.gaps(other).fold(f32::INFINITY, f32::min)
    }
}

/// The smallest distance from one of `teams` to another, or to one of `others`.
pub(super) fn closest(teams: &[Seen], others: &[Seen]) -> f32 {
    let gaps =
        teams.iter().enumerate().flat_map(|(i, team)| teams[..i].iter().chain(others).map(|other| team.gap(other)));
    gaps.fold(f32::INFINITY, f32::min).sqrt()
}
