//! A store's textures on one device.

use std::collections::HashMap;

use wgpu::{
    TextureFormat::{R32Uint, Rgba8Unorm, Rgba32Uint},
    TextureViewDimension::{D2, D2Array},
};

use super::{
    device::{Gpu, Texture},
    wgpu,
};
use crate::layout::{Change, Mirror, Store, Table};

#[derive(Debug, Default)]
pub struct Tables {
    pub mirror: Mirror,
    textures: HashMap<Table, Texture>,
    uniform: Option<wgpu::Buffer>,
    bind_group: Option<wgpu::BindGroup>,
}

impl Tables {
    /// Uploads what has changed, and gives the bindings of `shaders/lookup.wgsl`.
    pub fn update(&mut self, gpu: &Gpu, store: &Store, layout: &wgpu::BindGroupLayout) -> &wgpu::BindGroup {
        self.mirror.update(store, |change| match change {
            Change::Write { table, rectangle } => self.textures[&table].write(gpu, rectangle),
            Change::Create { table, size } => {
                let (label, format, kind) = match table {
                    Table::Atlas => ("palswap atlas", R32Uint, D2Array),
                    Table::Frames => ("palswap frames", Rgba32Uint, D2),
                    Table::Palette => ("palswap palette", Rgba8Unorm, D2),
                };
                self.textures.insert(table, gpu.texture(label, format, size, kind));
                self.bind_group = None;
            }
            Change::Uniform(bytes) => {
                self.uniform = Some(gpu.buffer("palswap layout", wgpu::BufferUsages::UNIFORM, bytes));
                self.bind_group = None;
            }
        });
        self.bind_group.get_or_insert_with(|| {
            let uniform = self.uniform.as_ref().expect("the first update gives one").as_entire_binding();
            let [atlas, frames, palette] =
                [Table::Atlas, Table::Frames, Table::Palette].map(|table| self.textures[&table].binding());
            gpu.bind_group("palswap store", layout, [uniform, atlas, frames, palette])
        })
    }
}
