use crate::{
    Color, Sprite,
    color::{Effect, Reach},
    sprite::RangeKey,
};

/// A sprite as the vertex stage reads it: 48 bytes. Twin of `Instance` in `shaders/sprite.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Instance {
    position_scale: [f32; 4],
    pivot: [f32; 2],
    crop: [u16; 4],
    tint: Color,
    /// From bit 0: the frame's slot (18), flips (2), the tint's range (12).
    frame: u32,
    /// From bit 0: the look's row (17), own pivot, additive, a spare bit, the rest of the tint's rule (4), opacity (8).
    look: u32,
    turn: u16,
    depth: u16,
}

impl Instance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Uint16x4, 3 => Unorm8x4, 4 => Uint32x3],
    };

    /// Crops it to nothing.
    #[inline]
    pub fn hide(&mut self) {
        self.crop = [0; 4];
    }

    #[inline]
    pub fn new(sprite: &Sprite, slot: u32, tint_rule: u32) -> Self {
        Self {
            position_scale: bytemuck::cast([sprite.position, sprite.scale]),
            pivot: sprite.pivot,
            crop: sprite.crop,
            tint: sprite.effect.value,
            frame: slot | u32::from(sprite.flip.0) << 18 | tint_rule >> 4 << 20,
            look: sprite.look.row
                | u32::from(sprite.has_pivot) << 17
                | u32::from(sprite.additive) << 18
                | (tint_rule & 15) << 20
                | u32::from(sprite.opacity) << 24,
            turn: sprite.turn,
            depth: sprite.depth,
        }
    }
}

/// The numbers, from 1, that the shader knows ranges by. They are the same for every pack.
#[derive(Clone, Debug, Default)]
pub(super) struct RangeNumbers(Vec<RangeKey>);

impl RangeNumbers {
    /// The range's number, which is new if the name is.
    pub fn add(&mut self, name: &str) -> u32 {
        let key = RangeKey::of(name);
        self.get(key).unwrap_or_else(|| {
            self.0.push(key);
            self.0.len() as u32
        })
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// A tint's operation (3 bits), whether it is kept from its range, and the range or 0.
    /// `None` if no pack has had the range.
    #[inline]
    pub fn tint_rule(&self, effect: Effect, reach: Reach<RangeKey>) -> Option<u32> {
        let reach = match reach {
            Reach::All => 0,
            Reach::Only(range) => self.get(range)? << 4,
            Reach::Except(range) => self.get(range)? << 4 | 8,
        };
        Some(effect.operation as u32 | reach)
    }

    #[inline]
    fn get(&self, key: RangeKey) -> Option<u32> {
        self.0.iter().position(|&known| known == key).map(|place| place as u32 + 1)
    }
}
