//! A batch's memory on one renderer's device, and filling it with sprites.

use std::borrow::Borrow;

use super::{Renderer, frames::Slots, instance::Instance, lock, looks::RowsInUse, survey::Survey};
use crate::{Error, FrameId, LookId, PackId, Result, Sprite, limits};

#[derive(Debug)]
pub(super) struct Buffers {
    /// The serial number of the renderer that they were made for.
    pub renderer: u32,
    pub view: wgpu::Buffer,
    pub view_group: wgpu::BindGroup,
    pub instances: wgpu::Buffer,
    pub rows_in_use: RowsInUse,
}

/// What the instance buffer holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Content {
    pub pack: PackId,
    pub len: u32,
    pub survey: Survey,
}

const INSTANCE: usize = size_of::<Instance>();
/// Sprites in one write. A million of them go up faster in pieces than whole.
const CHUNK: usize = 1 << 15;

impl Buffers {
    pub fn new(renderer: &Renderer, view_size: usize) -> Self {
        let view = renderer.gpu.buffer("palswap view", view_size, wgpu::BufferUsages::UNIFORM);
        let view_group = renderer.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("palswap view"),
            layout: &renderer.pipelines.view_layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: view.as_entire_binding() }],
        });
        let instances = Self::instances(renderer, 16);
        Self { renderer: renderer.serial, view, view_group, instances, rows_in_use: renderer.looks.track() }
    }

    fn instances(renderer: &Renderer, len: usize) -> wgpu::Buffer {
        renderer.gpu.buffer("palswap sprites", len * INSTANCE, wgpu::BufferUsages::VERTEX)
    }

    /// Encodes `len` sprites straight into the queue's staging memory.
    pub fn write(
        &mut self,
        renderer: &Renderer,
        len: usize,
        mut sprites: impl Iterator<Item: Borrow<Sprite>>,
    ) -> Result<Option<Content>> {
        let mut rows_in_use = lock(&self.rows_in_use);
        rows_in_use.clear();
        rows_in_use.resize(renderer.looks.by_row().len(), false);
        let most =
            (renderer.gpu.device.limits().max_buffer_size / INSTANCE as u64).min(limits::SPRITES as u64) as usize;
        limits::check(len, most, "sprites in a batch")?;
        let Some(first) = sprites.next().map(|first| *first.borrow()) else { return Ok(None) };
        let id = first.frame.sheet.pack;
        let pack = renderer.pack(id).map_err(|error| error.about("sprite 0"))?;
        if self.instances.size() < (len * INSTANCE) as u64 {
            self.instances =
                Self::instances(renderer, len.max(self.instances.size() as usize / INSTANCE * 3 / 2).min(most));
        }

        let content = Content { pack: id, len: 0, survey: Survey::EMPTY };
        let mut encoder = Encoder { renderer, slots: &pack.slots, rows_in_use: &mut rows_in_use, content };
        for start in (0..len).step_by(CHUNK) {
            let size = wgpu::BufferSize::new((CHUNK.min(len - start) * INSTANCE) as u64);
            let staging = size.and_then(|size| {
                renderer.gpu.queue.write_buffer_with(&self.instances, (start * INSTANCE) as u64, size)
            });
            let mut staging = staging.ok_or_else(|| Error::Device("the device is lost or out of memory".into()))?;
            let mut places = staging.slice(..).into_chunks::<INSTANCE>().0;
            if let Some(place) = (start == 0).then(|| places.split_off_first()).flatten() {
                place.write(encoder.encode(&first)?);
            }
            for (place, sprite) in places.into_iter().zip(sprites.by_ref()) {
                place.write(encoder.encode(sprite.borrow())?);
            }
        }
        Ok(Some(encoder.content))
    }
}

struct Encoder<'a> {
    renderer: &'a Renderer,
    slots: &'a Slots,
    rows_in_use: &'a mut [bool],
    content: Content,
}

impl Encoder<'_> {
    /// Inlined into the caller's loop, a sprite that was just built never has to leave the registers.
    #[inline(always)]
    fn encode(&mut self, sprite: &Sprite) -> Result<[u8; INSTANCE]> {
        let Self { renderer, content, .. } = self;
        let known = sprite.frame.sheet.pack == content.pack && renderer.looks.is_live(sprite.look);
        let (true, Some(slot), Some(tint_rule)) =
            (known, self.slots.get(sprite.frame), renderer.ranges.tint_rule(sprite.effect, sprite.reach))
        else {
            return Err(fault(renderer, sprite.frame, sprite.look, content.pack, content.len));
        };
        self.rows_in_use[sprite.look.row as usize] = true;
        content.len += 1;
        let is_anywhere = content.survey.add(sprite, tint_rule);
        let mut instance = Instance::new(sprite, slot, tint_rule);
        if !is_anywhere {
            instance.hide();
        }
        Ok(bytemuck::cast(instance))
    }
}

/// Why a sprite cannot go in a batch of `pack`.
#[cold]
fn fault(renderer: &Renderer, frame: FrameId, look: LookId, pack: PackId, sprite: u32) -> Error {
    let other_pack =
        || Error::Usage("its frame is of another pack than the first sprite's; a batch draws from one pack".into());
    let unknown_range = || {
        let known: Vec<_> = renderer.range_names().collect();
        Error::Usage(format!("its tint names a range that no pack has; the ranges are: {}", known.join(", ")))
    };
    let cause = if frame.sheet.pack == pack {
        renderer.address(frame, look).err().unwrap_or_else(unknown_range)
    } else {
        other_pack()
    };
    cause.about(format_args!("sprite {sprite}"))
}
