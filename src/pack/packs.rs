use super::{Animation, AnimationId, Frame, FrameId, Pack, PackId};
use crate::{Error, Palette, Range, Result};

/// Several packs, for animating, picking and baking whichever an id belongs to. A renderer has one
/// of those that it has loaded.
///
/// ```
/// # use palswap::{Pack, Packs, Sprite};
/// # let game = Pack::from_bytes(include_bytes!("../../examples/assets/art.pack"))?;
/// let knight = Sprite::new(game.find("knight.png")?.frame(0));
/// let packs = Packs::from_iter([game]);
/// assert_eq!(packs.pick([knight], [0.0, -8.0]), Some(0));
/// # Ok::<(), palswap::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Packs(Vec<Pack>);

impl Packs {
    /// Adds a pack, in place of any with its id. Cloning a pack copies no art.
    pub fn insert(&mut self, pack: Pack) {
        self.remove(pack.id());
        self.0.push(pack);
    }

    /// Takes a pack away, if it is here.
    pub fn remove(&mut self, id: PackId) {
        self.0.retain(|pack| pack.id() != id);
    }

    /// The packs, from the first added to the last.
    pub fn iter(&self) -> impl Iterator<Item = &Pack> + Clone {
        self.0.iter()
    }

    /// The pack with this id.
    pub fn get(&self, id: PackId) -> Result<&Pack> {
        self.find(id).ok_or_else(Self::missing)
    }

    /// [`Pack::frame`], of the frame's own pack.
    pub fn frame(&self, id: FrameId) -> Result<&Frame> {
        self.get(id.sheet.pack)?.frame(id)
    }

    /// [`Pack::animation`], of the animation's own pack.
    pub fn animation(&self, id: AnimationId) -> Result<&Animation> {
        self.get(id.sheet.pack)?.animation(id)
    }

    /// [`Pack::frame_at`], of the animation's own pack.
    pub fn frame_at(&self, id: AnimationId, seconds: f64) -> FrameId {
        self.find(id.sheet.pack).map_or(id.sheet.frame(0), |pack| pack.frame_at(id, seconds))
    }

    pub(crate) fn find(&self, id: PackId) -> Option<&Pack> {
        self.iter().find(|pack| pack.id() == id)
    }

    pub(crate) fn palettes(&self) -> impl Iterator<Item = &Palette> + Clone {
        self.iter().map(Pack::palette)
    }

    pub(crate) fn range_names(&self) -> impl Iterator<Item = &str> {
        self.palettes().flat_map(Palette::ranges).map(Range::name)
    }

    pub(crate) fn missing() -> Error {
        Error::Usage(format!("its pack is not loaded. {}", PackId::ADVICE))
    }
}

impl FromIterator<Pack> for Packs {
    fn from_iter<I: IntoIterator<Item = Pack>>(packs: I) -> Self {
        let mut all = Self::default();
        packs.into_iter().for_each(|pack| all.insert(pack));
        all
    }
}
