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
use crate::layout::{Change, Table};

#[derive(Debug, Default)]
pub struct Tables {
    textures: HashMap<Table, Texture>,
    uniform: Option<wgpu::Buffer>,
    bind_group: Option<wgpu::BindGroup>,
}

impl Tables {
    pub fn apply(&mut self, gpu: &Gpu, change: Change<'_>) {
        match change {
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
        }
    }

    /// The bindings of `shaders/lookup.wgsl`.
    pub fn bind_group(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> &wgpu::BindGroup {
        self.bind_group.get_or_insert_with(|| {
            let uniform = self.uniform.as_ref().expect("the first update gives one").as_entire_binding();
            let [atlas, frames, palette] =
                [Table::Atlas, Table::Frames, Table::Palette].map(|table| self.textures[&table].binding());
            gpu.bind_group("palswap store", layout, [uniform, atlas, frames, palette])
        })
    }
}
