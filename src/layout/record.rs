//! A sprite as the vertex stage reads it: up to four records. Twin of `shaders/instance.wgsl`.

use super::fields::{ADDITIVE, FLIP, HAS_CUT, HAS_EXTRA, HAS_POSE, HIDES_ART, OPACITY, OPERATION, ROW, SLOT, halves};
use crate::Sprite;

pub type Record = [u32; 4];

/// A NaN, which no sprite that is drawn has as its own pivot.
const FRAME_PIVOT: u32 = u32::MAX;
const NO_CUT: Record = [FRAME_PIVOT, FRAME_PIVOT, 0, u32::MAX];

/// What every sprite has.
#[derive(Clone, Copy)]
pub struct Base {
    pub position: [f32; 2],
    /// With the flags that say which other records it has.
    pub frame: u32,
    pub color: u32,
}

impl Base {
    #[inline]
    pub fn new(sprite: &Sprite, slot: u32) -> Self {
        Self {
            position: sprite.position,
            frame: SLOT.of(slot) | FLIP.of(sprite.flip.0.into()) | ADDITIVE.of(sprite.additive.into()),
            color: ROW.of(sprite.look.row)
                | OPERATION.of(sprite.effect.operation as u32)
                | OPACITY.of(sprite.opacity.into()),
        }
    }

    #[inline]
    pub fn record(self) -> Record {
        [self.position[0].to_bits(), self.position[1].to_bits(), self.frame, self.color]
    }
}

/// The scale, the tint's value, then the turn and the depth. `None` if they are the defaults.
#[inline]
pub fn pose(sprite: &Sprite) -> Option<Record> {
    let record = |sprite: &Sprite| {
        let [x, y] = sprite.scale.map(f32::to_bits);
        [x, y, sprite.effect.value.bits(), halves([sprite.turn, sprite.depth])]
    };
    Some(record(sprite)).filter(|pose| *pose != record(&Sprite::new(sprite.frame)))
}

/// The pivot, then the crop's four edges. `None` if it has neither.
#[inline]
pub fn cut(sprite: &Sprite) -> Option<Record> {
    (sprite.has_pivot || sprite.crop != Sprite::new(sprite.frame).crop).then(|| {
        let [x, y] = if sprite.has_pivot { sprite.pivot.map(f32::to_bits) } else { [FRAME_PIVOT; 2] };
        let [left, top, right, bottom] = sprite.crop;
        [x, y, halves([left, top]), halves([right, bottom])]
    })
}

/// What decides where a sprite can show, and with which picture, read back from its records.
pub struct Extent {
    pub slot: u32,
    pub row: u32,
    pub position: [f32; 2],
    pub scale: [f32; 2],
    pub pivot: Option<[f32; 2]>,
    /// Whether it is cropped or outlined, or has a tint that knows ranges.
    pub needs_texels: bool,
    pub skew: f32,
}

impl Extent {
    /// `None` if it is invisible.
    #[inline]
    pub fn read([bases, poses, cuts, extras]: &[Vec<Record>; 4], place: usize) -> Option<Self> {
        let [.., frame, color] = bases[place];
        let cut = if HAS_CUT.read(frame) == 1 { cuts[place] } else { NO_CUT };
        let [reach, skew, _, outline] = if HAS_EXTRA.read(frame) == 1 { extras[place] } else { [0; 4] };
        (OPACITY.read(color) > 0).then(|| Self {
            slot: SLOT.read(frame),
            row: ROW.read(color),
            position: pair(bases[place]),
            scale: if HAS_POSE.read(frame) == 1 { pair(poses[place]) } else { [1.0; 2] },
            pivot: (cut[0] != FRAME_PIVOT).then(|| pair(cut)),
            needs_texels: cut[2..] != NO_CUT[2..] || reach != 0 || outline != 0 || HIDES_ART.read(frame) == 1,
            skew: f32::from_bits(skew),
        })
    }
}

/// The position, scale or pivot that a record starts with.
pub fn pair(record: Record) -> [f32; 2] {
    [record[0], record[1]].map(f32::from_bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{LookId, PackId, SheetId, Tint, TintMode, limits};

    #[test]
    fn the_largest_values_leave_each_other_alone() {
        let look = LookId { row: limits::LOOKS as u32, serial: 1 };
        let plain = Sprite::new(SheetId::new(PackId(0), 0).frame(0));
        let sprite = plain.look(look).flip_y(true).additive(true).opacity(0.2).tint(&Tint::new(TintMode::Desaturate));
        let Base { frame, color, .. } = Base::new(&sprite, limits::LOADED_FRAMES as u32 - 1);
        assert_eq!([SLOT, FLIP, ADDITIVE].map(|field| field.read(frame)), [999_999, 2, 1]);
        assert_eq!([ROW, OPERATION, OPACITY].map(|field| field.read(color)), [100_000, 7, 51]);
        assert_eq!((pose(&plain), cut(&plain)), (None, None));
        assert_eq!(cut(&plain.crop(1, 2, 3, 4)), Some([FRAME_PIVOT, FRAME_PIVOT, 0x0002_0001, 0x0006_0004]));
    }
}
