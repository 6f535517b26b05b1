//! Each team's colours. Changing them rewrites a few palette rows, and no sprite.

use palswap::{Choice, Color, Deficiency, Look, LookId, Pack, Renderer, Result, Scheme};

use super::{army::TEAMS, support::art};

const SKINS: usize = art::skintone::COUNT;

pub struct Teams {
    colors: [Choice; TEAMS],
    /// A look for each team in each skin tone.
    soldiers: [[LookId; SKINS]; TEAMS],
    /// A look for each team's houses, which the enemy captures now and then.
    houses: [LookId; TEAMS],
    /// The skin tone that everyone has, unless they are mixed.
    skin: Option<usize>,
    safe: bool,
    viewer: Option<Deficiency>,
    next_to_replace: usize,
    random: fastrand::Rng,
}

impl Teams {
    pub fn new(renderer: &mut Renderer) -> Result<Self> {
        let (mut soldiers, mut houses) = ([[LookId::default(); SKINS]; TEAMS], [LookId::default(); TEAMS]);
        for look in soldiers.as_flattened_mut().iter_mut().chain(&mut houses) {
            *look = renderer.look(Look::default())?;
        }
        let random = fastrand::Rng::with_seed(5);
        Ok(Self {
            colors: art::faction::ALL,
            soldiers,
            houses,
            skin: None,
            safe: false,
            viewer: None,
            next_to_replace: 0,
            random,
        })
    }

    pub fn soldier(&self, team: usize, id: u32) -> LookId {
        self.soldiers[team][id as usize % SKINS]
    }

    pub fn houses(&self, team: usize) -> LookId {
        self.houses[team]
    }

    pub fn name(&self, team: usize) -> &str {
        self.colors[team].ramp_name().unwrap_or("custom")
    }

    /// The team's key shade, as the player sees it.
    pub fn key_color(&self, pack: &Pack, scheme: &Scheme, team: usize) -> Result<Color> {
        Ok(pack.palette().colors(&self.colors[team], scheme)?[pack.palette().range(art::faction::RANGE)?.key()])
    }

    pub fn status(&self) -> String {
        let viewer = self.viewer.map(|kind| format!("  {kind}")).unwrap_or_default();
        format!("{}{viewer}", if self.safe { "  safe" } else { "" })
    }

    /// Whether the key changed anything.
    pub fn press(&mut self, key: char) -> bool {
        match key {
            't' => self.colors.rotate_left(1),
            's' => self.skin = Some(self.skin.map_or(0, |skin| skin + 1)).filter(|&skin| skin < SKINS),
            'n' => {
                self.colors[self.next_to_replace] =
                    Choice::color(art::faction::RANGE, Color::hex(self.random.u32(..1 << 24)));
                self.next_to_replace = (self.next_to_replace + 1) % TEAMS;
            }
            'c' => self.safe = !self.safe,
            '0'..='3' => {
                self.viewer =
                    [None].into_iter().chain(Deficiency::ALL.map(Some)).nth(key as usize - '0' as usize).flatten()
            }
            _ => return false,
        }
        true
    }

    /// Gives the renderer the current colours, and returns the scheme that they are seen through.
    pub fn apply(&self, renderer: &mut Renderer, pack: &Pack) -> Result<Scheme> {
        for (color, looks) in self.colors.iter().zip(&self.soldiers) {
            for (skin, &look) in looks.iter().enumerate() {
                renderer.edit_look(look, [color.clone(), art::skintone::ALL[self.skin.unwrap_or(skin)].clone()])?;
            }
        }
        let faction = pack.palette().range(art::faction::RANGE)?;
        let scheme = if self.safe { Scheme::safe_teams(faction, self.colors.clone())? } else { Scheme::default() };
        let scheme = self.viewer.into_iter().fold(scheme, Scheme::simulate);
        renderer.set_scheme(scheme.clone()).map(|()| scheme)
    }

    /// Fades each team's houses to the enemy's colour and back, at its own time.
    pub fn capture_houses(&self, renderer: &mut Renderer, seconds: f64) -> Result<()> {
        (0..TEAMS).try_for_each(|team| {
            let phase = (seconds + team as f64 * 3.0) % 24.0;
            let captured = (2.0 - (phase - 4.0).abs() / 2.0) as f32;
            renderer.edit_look(
                self.houses[team],
                Look::fade(self.colors[team].clone(), self.colors[team ^ 1].clone(), captured),
            )
        })
    }
}
