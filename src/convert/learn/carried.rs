use toml_edit::{Array, InlineTable, Table, value};

use crate::{
    Animation, Playback,
    convert::{SheetOptions, input::Art},
};

/// What an animated source knows and a PNG cannot hold, so that the manifest has to.
#[derive(Debug, Default)]
pub(super) struct Carried {
    grid: Option<[u32; 2]>,
    pivot: Option<[f32; 2]>,
    animations: Vec<Animation>,
}

impl From<&Art> for Carried {
    fn from(art: &Art) -> Self {
        let pivot = art.cells.first().and_then(|cell| cell.pivot);
        Self { grid: art.cells.get(1).map(|cell| cell.size), pivot, animations: art.animations.clone() }
    }
}

impl Carried {
    /// Adds to a `[[sheets]]` entry whatever its `options` do not already set.
    pub fn write(&self, entry: &mut Table, options: &SheetOptions) {
        if let Some(grid) = self.grid.filter(|_| options.grid.is_none()) {
            entry["grid"] = value(Array::from_iter(grid.map(i64::from)));
        }
        if let Some(pivot) = self.pivot.filter(|_| options.pivot.is_none()) {
            entry["pivot"] = value(Array::from_iter(pivot.map(f64::from)));
        }
        for animation in
            self.animations.iter().filter(|own| options.animations.iter().all(|declared| declared.name != own.name))
        {
            let mut table = InlineTable::new();
            table.insert("frames", Array::from_iter(animation.steps.iter().map(|step| i64::from(step.frame))).into());
            table
                .insert("ms", Array::from_iter(animation.steps.iter().map(|step| f64::from(step.micros) / 1e3)).into());
            if animation.playback != Playback::Loop {
                table.insert("play", if animation.playback == Playback::Once { "once" } else { "ping-pong" }.into());
            }
            let animations = entry.entry("animations").or_insert_with(|| {
                let mut dotted = Table::new();
                dotted.set_dotted(true);
                dotted.into()
            });
            animations[&animation.name] = value(table);
        }
    }
}
