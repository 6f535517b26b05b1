use std::{collections::HashMap, sync::Arc};

use super::{Animation, Frame, Pack, Sheet};

impl Pack {
    /// Replaces this pack's art with a newer conversion of it, keeping every id valid.
    ///
    /// Sheets, animations and named frames keep their ids by name, and new ones get new ids. A sheet that is
    /// gone has no frames, and draws nothing. Give the result to `Renderer::load`.
    pub fn update(&mut self, mut newer: Pack) {
        let catalog = Arc::make_mut(&mut newer.catalog);
        catalog.id = self.id();
        keep_order(&self.catalog.sheets, &mut catalog.sheets, Sheet::name, |old| Sheet {
            name: old.name.clone(),
            ..Sheet::default()
        });
        for (old, new) in self.catalog.sheets.iter().zip(&mut catalog.sheets) {
            keep_frame_order(old, new);
            new.removed_frames = old.frame_ids().saturating_sub(new.frames.len());
            let emptied = |old: &Animation| Animation { steps: Vec::new(), ..old.clone() };
            keep_order(&old.animations, &mut new.animations, Animation::name, emptied);
        }
        *self = newer;
    }
}

/// A sheet packer shuffles named frames freely, so they too keep their numbers by name.
fn keep_frame_order(old: &Sheet, new: &mut Sheet) {
    if old.frame_names.is_empty() || new.frame_names.is_empty() {
        return;
    }
    let named =
        |sheet: &Sheet| -> Vec<_> { sheet.frame_names.iter().cloned().zip(sheet.frames.iter().copied()).collect() };
    let mut frames = named(new);
    let gone = |(name, _): &(String, Frame)| (name.clone(), Frame { size: [1, 1], ..Frame::default() });
    keep_order(&named(old), &mut frames, |(name, _)| name, gone);
    let numbers: HashMap<&String, u32> = frames.iter().map(|(name, _)| name).zip(0..).collect();
    for step in new.animations.iter_mut().flat_map(|animation| &mut animation.steps) {
        step.frame = numbers[&new.frame_names[step.frame as usize]];
    }
    (new.frame_names, new.frames) = frames.into_iter().unzip();
}

/// Reorders `new` to match `old` by name, with a `gone` item in each gap and the rest at the end.
fn keep_order<T>(old: &[T], new: &mut Vec<T>, name: impl Fn(&T) -> &str, gone: impl Fn(&T) -> T) {
    let places: HashMap<&str, usize> = old.iter().map(&name).zip(0..).collect();
    let mut ordered: Vec<T> = old.iter().map(gone).collect();
    for item in new.drain(..) {
        match places.get(name(&item)) {
            Some(&place) => ordered[place] = item,
            None => ordered.push(item),
        }
    }
    *new = ordered;
}
