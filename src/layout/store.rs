use super::{
    hold::next_serial,
    loaded::{Loaded, Needs},
    looks::Looks,
    palette::Sections,
    ranges::Ranges,
    slots::Slots,
    texture::Limits,
};
use crate::{
    Error, Frame, FrameId, Look, LookId, Pack, PackId, Packs, Range, Result, Scheme, Tint, limits,
    pack::{Flip, IndexImage},
    palette::Colorist,
    sprite::RangeKey,
};

/// The packs and looks that sprites can use. Every pack shares one atlas, frame table and palette,
/// so any of them can be in one draw.
#[derive(Debug)]
pub struct Store {
    pub(super) limits: Limits,
    packs: Packs,
    /// In the order of their shares of the palette.
    pub(super) loaded: Vec<Loaded>,
    /// A guess at each pack's place in `loaded`, by the low byte of its id.
    places: [u16; 256],
    /// Changes whenever a pack comes or goes.
    pub(super) packs_serial: u32,
    /// All that the frames need of the shader.
    pub(super) needs: Needs,
    /// By slot, with the place of its pack.
    pub(super) frames: Vec<(Frame, u16)>,
    pub(super) sections: Sections,
    slots: Slots,
    pub(super) looks: Looks,
    pub(super) ranges: Ranges,
    pub(super) scheme: Scheme,
    pub(super) scheme_serial: u32,
    pub(super) seconds: f64,
}

/// The trimmed image that a slot shows.
#[derive(Clone, Copy)]
pub(super) struct Art<'a> {
    pub pack: &'a Pack,
    /// The pack's, among those loaded.
    pub place: usize,
    pub frame: &'a Frame,
    pub image: &'a IndexImage,
    pub flip: Flip,
}

impl Store {
    /// An empty store, for a device with these limits.
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            packs: Packs::default(),
            loaded: Vec::new(),
            places: [0; 256],
            packs_serial: next_serial(),
            needs: Needs::default(),
            frames: Vec::new(),
            sections: Sections::default(),
            slots: Slots::default(),
            looks: Looks::default(),
            ranges: Ranges::default(),
            scheme: Scheme::default(),
            scheme_serial: next_serial(),
            seconds: 0.0,
        }
    }

    /// Moves to a device with other limits. Fails, and changes nothing, if what is loaded does not fit.
    pub fn set_limits(&mut self, limits: Limits) -> Result<()> {
        check_fit(limits, self.loaded.iter(), self.looks.rows.len())?;
        (self.limits, self.packs_serial) = (limits, next_serial());
        Ok(())
    }

    /// The loaded packs, for animating and picking across them.
    pub fn packs(&self) -> &Packs {
        &self.packs
    }

    /// Loads a pack, whose memory it shares. After [`Pack::update`] it replaces the older version,
    /// and looks and encoded sprites carry over. On an error nothing changes.
    pub fn load(&mut self, pack: &Pack) -> Result<()> {
        let (mut loaded, older) = (Loaded::new(pack), self.place_of(pack.id()));
        let new_slots = loaded.new_slots(older.map(|place| &self.loaded[place]));
        self.slots.check_room(new_slots)?;
        let planes = 1 + self.needs.masks().max(pack.catalog.mask_planes());
        let most = self.limits.page_texels() / 2 / planes;
        limits::check(
            (self.slots.end() + new_slots).min(limits::LOADED_FRAMES),
            most,
            "frames beside masks on this device",
        )?;
        let all = self.loaded.iter().filter(|other| other.id != pack.id()).chain([&loaded]);
        check_fit(self.limits, all.clone(), self.looks.rows.len())?;
        self.ranges.set(all.flat_map(|loaded| loaded.pack.palette().ranges()).map(Range::name))?;

        loaded.take_slots(older.map(|place| self.loaded.remove(place)), &mut self.slots);
        self.loaded.push(loaded);
        self.packs.insert(pack.clone());
        self.note_new_packs();
        Ok(())
    }

    /// Frees a pack. Its sprites draw nothing until they are encoded again.
    pub fn unload(&mut self, pack: PackId) {
        let Some(place) = self.place_of(pack) else { return };
        let Loaded { hold, slots, .. } = self.loaded.remove(place);
        self.slots.retire(hold, slots.iter().flatten().map(|slot| slot.number()).collect());
        self.packs.remove(pack);
        // Fewer names cannot clash, or pass a limit.
        _ = self.ranges.set(self.packs.range_names());
        self.note_new_packs();
    }

    /// Adds a look, at the cost of a palette row. Keep the id: each call adds a row.
    ///
    /// Fails if no loaded pack has a range or ramp that it names. A pack that lacks one shows its
    /// sheets' own colours there.
    pub fn look(&mut self, look: impl Into<Look>) -> Result<LookId> {
        let look = self.checked(look.into())?;
        self.looks.add(look, limits::LOOKS.min(self.sections.rows_within(self.limits.page_texels()) - 1))
    }

    /// [`look`](Self::look), but equal looks get one id, so it can be called in every frame. That
    /// look cannot be edited, and releasing it releases it for all who have the id.
    pub fn shared_look(&mut self, look: impl Into<Look>) -> Result<LookId> {
        let look = look.into();
        self.looks.find_shared(&look).map_or_else(|| self.look(look).inspect(|&id| self.looks.share(id)), Ok)
    }

    /// Changes a look, for every sprite that has it.
    pub fn edit_look(&mut self, id: LookId, look: impl Into<Look>) -> Result<()> {
        let look = self.checked(look.into())?;
        self.looks.replace(id, look)
    }

    /// Gives a look up. Sprites already encoded keep showing it, and its row is reused after that.
    pub fn release_look(&mut self, id: LookId) -> Result<()> {
        self.looks.release(id)
    }

    /// How many looks are live, besides the default.
    pub fn look_count(&self) -> usize {
        self.looks.live()
    }

    /// Sets how every look is seen. The default scheme changes nothing.
    pub fn set_scheme(&mut self, scheme: Scheme) -> Result<()> {
        scheme.check(self.packs.palettes())?;
        (self.scheme, self.scheme_serial) = (scheme, next_serial());
        Ok(())
    }

    /// The scheme in force.
    pub fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    /// Sets the time for ranges that cycle.
    pub fn set_time(&mut self, seconds: f64) {
        self.seconds = seconds;
    }

    /// Fails if the tint names a range that no pack has, as encoding a sprite with it would.
    pub fn check_tint(&self, tint: &Tint) -> Result<()> {
        self.range_of(tint).map(drop)
    }

    /// The number of the range that a tint is kept to or from.
    pub(super) fn range_of(&self, tint: &Tint) -> Result<Option<u32>> {
        let unknown = |name| Error::unknown("range", name, self.packs.range_names());
        tint.range().map(|name| self.ranges.number(RangeKey::of(name)).ok_or_else(|| unknown(name))).transpose()
    }

    /// The slot and row to pass to `palswap_frame` in a shader of your own.
    pub fn address(&self, frame: FrameId, look: LookId) -> Result<[u32; 2]> {
        let loaded = self.find(frame.sheet.pack).ok_or_else(Packs::missing)?;
        // A frame that a reload removed keeps its slot, so the pack only has to explain a miss.
        let slot = loaded.slot(frame).map_or_else(|| loaded.pack.frame(frame).map(|_| 0), |slot| Ok(slot.number()))?;
        self.looks.is_live(look).then_some([slot, look.row]).ok_or_else(Looks::stale)
    }

    #[inline]
    pub(super) fn find(&self, id: PackId) -> Option<&Loaded> {
        match self.loaded.get(usize::from(self.places[usize::from(id.0 as u8)])) {
            Some(guess) if guess.id == id => Some(guess),
            _ => self.place_of(id).map(|place| &self.loaded[place]),
        }
    }

    pub(super) fn art(&self, slot: u32) -> Option<Art<'_>> {
        let &(ref frame, place) = self.frames.get(slot as usize)?;
        let (art, pack) = (frame.art?, &self.loaded[usize::from(place)].pack);
        Some(Art { pack, place: place.into(), frame, image: &pack.catalog.images[art.image as usize], flip: art.flip })
    }

    /// One for each pack, under the scheme and at the time.
    pub(super) fn colorists(&self) -> Vec<Colorist<'_>> {
        self.loaded.iter().map(|loaded| Colorist::new(loaded.pack.palette(), &self.scheme, self.seconds)).collect()
    }

    fn place_of(&self, id: PackId) -> Option<usize> {
        self.loaded.iter().position(|loaded| loaded.id == id)
    }

    fn note_new_packs(&mut self) {
        self.packs_serial = next_serial();
        self.sections = Sections::of(self.loaded.iter());
        self.needs =
            self.loaded.iter().flat_map(|loaded| &loaded.slots).flatten().copied().fold(Needs::default(), Needs::with);
        let slots = self.loaded.iter().flat_map(|loaded| &loaded.slots).flatten();
        self.frames = vec![Default::default(); slots.map(|slot| slot.number() as usize + 1).max().unwrap_or(0)];
        for (place, loaded) in self.loaded.iter().enumerate() {
            for (slot, frame) in loaded.frames() {
                self.frames[slot.number() as usize] = (*frame, place as u16);
            }
            self.places[usize::from(loaded.id.0 as u8)] = place as u16;
        }
    }

    fn checked(&self, look: Look) -> Result<Look> {
        look.check(self.packs.palettes()).map(|()| look)
    }
}

fn check_fit<'a>(limits: Limits, packs: impl Iterator<Item = &'a Loaded> + Clone, rows: usize) -> Result<()> {
    let words: usize = packs.clone().map(|loaded| loaded.atlas_words).sum();
    limits::check(words >> 18, limits.atlas_words() >> 18, "MiB of indices on this device")?;
    let sections = Sections::of(packs);
    limits::check(sections.len(0), limits::PALETTE_ENTRIES, "palette entries in a renderer")?;
    if sections.rows_within(limits.page_texels()) < rows {
        return Err(Error::Limit(format!(
            "{} fixed colours and {} looks are past the limit of this device's palette texture",
            sections.fixed,
            rows - 1
        )));
    }
    Ok(())
}
