//! Putting the core's bytes into Bevy's textures and buffers.

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};
use palswap::layout::{Change, Draw, Mirror, Rectangle, Sprites, Store, Table, View, run_indices};

use super::pipeline::linear_output;

/// What all cameras share.
#[derive(Resource)]
pub struct Gpu {
    pub mirror: Mirror,
    device: Device,
    tables: HashMap<Table, Layers>,
    uniform: Option<Buffer>,
    indices: Option<Buffer>,
}

/// What one camera keeps from frame to frame.
#[derive(Default)]
pub struct ViewMemory {
    sprites: Option<Layers>,
    uniform: Option<Buffer>,
}

/// All that a camera's draws read. A later camera may replace the tables, and leave these to this one.
pub struct Bindings {
    pub store: BindGroup,
    pub sprites: BindGroup,
    pub indices: Buffer,
    pub is_paged: bool,
}

struct Device {
    device: RenderDevice,
    queue: RenderQueue,
}

struct Layers {
    texture: Texture,
    view: TextureView,
    size: [u32; 3],
}

impl FromWorld for Gpu {
    fn from_world(world: &mut World) -> Self {
        let device =
            Device { device: world.resource::<RenderDevice>().clone(), queue: world.resource::<RenderQueue>().clone() };
        Self { mirror: default(), device, tables: default(), uniform: None, indices: None }
    }
}

impl Gpu {
    pub fn upload(
        &mut self,
        store: &Store,
        sprites: &Sprites,
        view: &View,
        draw: &mut Draw,
        memory: &mut ViewMemory,
        layouts: &[BindGroupLayout; 2],
    ) -> Bindings {
        let device = &self.device;
        self.mirror.update_for(store, sprites, draw, linear_output(), |change| match change {
            Change::Create { table, size } => {
                let (format, kind) = match table {
                    Table::Atlas => (TextureFormat::R32Uint, TextureViewDimension::D2Array),
                    Table::Frames => (TextureFormat::Rgba32Uint, TextureViewDimension::D2),
                    _ => (TextureFormat::Rgba8Unorm, TextureViewDimension::D2),
                };
                self.tables.insert(table, device.texture(format, size, kind));
            }
            Change::Write { table, rectangle } => device.write(&self.tables[&table], rectangle),
            Change::Uniform(bytes) => self.uniform = Some(device.buffer(BufferUsages::UNIFORM, bytes)),
            _ => {}
        });
        let uniform = self.uniform.as_ref().expect("the first update gives one").as_entire_binding();
        let [atlas, frames, palette] =
            [Table::Atlas, Table::Frames, Table::Palette].map(|table| &self.tables[&table].view);
        let store = device.device.create_bind_group(
            LABEL,
            &layouts[0],
            &BindGroupEntries::sequential((uniform, atlas, frames, palette)),
        );

        let size = sprites.texture_size(memory.sprites.as_ref().map_or([0; 3], |layers| layers.size));
        memory.sprites.take_if(|layers| layers.size != size);
        let layers = memory
            .sprites
            .get_or_insert_with(|| device.texture(TextureFormat::Rgba32Uint, size, TextureViewDimension::D2Array));
        sprites.rectangles(size).for_each(|rectangle| device.write(layers, rectangle));
        let uniform = memory.uniform.get_or_insert_with(|| device.buffer(BufferUsages::UNIFORM, &[0; View::SIZE]));
        device.queue.write_buffer(uniform, 0, &view.bytes());
        let entries = BindGroupEntries::sequential((uniform.as_entire_binding(), &layers.view));

        self.indices.take_if(|indices| (indices.size() as usize) < sprites.len() * size_of::<[u32; 6]>());
        let indices = self.indices.get_or_insert_with(|| {
            device.buffer(
                BufferUsages::INDEX,
                bytemuck::cast_slice(&run_indices(sprites.len().next_power_of_two() as u32)),
            )
        });
        let sprites = device.device.create_bind_group(LABEL, &layouts[1], &entries);
        Bindings { store, sprites, indices: indices.clone(), is_paged: self.mirror.is_paged() }
    }
}

const LABEL: Option<&str> = Some("palswap");

impl Device {
    fn buffer(&self, usage: BufferUsages, contents: &[u8]) -> Buffer {
        self.device.create_buffer_with_data(&BufferInitDescriptor {
            label: LABEL,
            contents,
            usage: usage | BufferUsages::COPY_DST,
        })
    }

    fn texture(&self, format: TextureFormat, size: [u32; 3], kind: TextureViewDimension) -> Layers {
        let texture = self.device.create_texture(&TextureDescriptor {
            label: LABEL,
            size: Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] },
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let view = texture.create_view(&TextureViewDescriptor { dimension: Some(kind), ..default() });
        Layers { texture, view, size }
    }

    fn write(&self, layers: &Layers, Rectangle { origin: [x, y, z], size: [width, height], bytes }: Rectangle<'_>) {
        self.queue.write_texture(
            TexelCopyTextureInfo { origin: Origin3d { x, y, z }, ..layers.texture.as_image_copy() },
            bytes,
            TexelCopyBufferLayout { bytes_per_row: Some(bytes.len() as u32 / height), ..default() },
            Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}
