//! Palette-swapped billboards in a 3D scene, through a pipeline of the example's own.

#[path = "../support/mod.rs"]
mod support;

use palswap::{Color, FrameId, LookId, Pack, Renderer, Result, wgpu};
use support::{Scene, art};

/// Tiles along a side of the ground.
const TILES: i16 = 64;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Billboard {
    place: [f32; 2],
    address: [u32; 2],
    stands: u32,
}

/// Twin of `Eye` in `billboards.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Eye {
    position: [f32; 3],
    aspect: f32,
    heading: [f32; 2],
    pitch: [f32; 2],
}

struct Parade {
    pack: Pack,
    renderer: Renderer,
    looks: Vec<LookId>,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    art_group: wgpu::BindGroup,
    eye_group: wgpu::BindGroup,
    eye: wgpu::Buffer,
    billboards: wgpu::Buffer,
    count: u32,
}

impl Parade {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Result<Self> {
        let pack = art::pack();
        let mut renderer = Renderer::new(device, queue, format, &pack)?;
        let skins = art::skintone::ALL.into_iter().cycle();
        let looks = art::faction::ALL
            .into_iter()
            .zip(skins)
            .map(|(team, skin)| renderer.look([team, skin]))
            .collect::<Result<_>>()?;

        let buffer = |size: usize, usage| {
            let usage = usage | wgpu::BufferUsages::COPY_DST;
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: size as u64,
                usage,
                mapped_at_creation: false,
            })
        };
        let (eye, billboards) =
            (buffer(size_of::<Eye>(), wgpu::BufferUsages::UNIFORM), buffer(1 << 17, wgpu::BufferUsages::VERTEX));
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let entries =
            &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::VERTEX, ty, count: None }];
        let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: eye.as_entire_binding() }];
        let eye_group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });

        let pipeline = pipeline(device, format, [renderer.bind_group_layout(), layout]);
        let art_group = renderer.bind_group(pack.id())?;
        Ok(Self {
            pack,
            renderer,
            looks,
            queue: queue.clone(),
            pipeline,
            art_group,
            eye_group,
            eye,
            billboards,
            count: 0,
        })
    }

    fn billboard(&self, frame: FrameId, look: LookId, place: [f32; 2], stands: bool) -> Result<Billboard> {
        Ok(Billboard { place, address: self.renderer.address(frame, look)?, stands: stands.into() })
    }
}

impl Scene for Parade {
    const BACKGROUND: Color = Color::hex(0xa8d0f0);

    fn prepare(&mut self, [width, height]: [u32; 2], seconds: f64) -> Result<()> {
        let mut random = fastrand::Rng::with_seed(2);
        let polar = |radius: f32, angle: f32| [radius * angle.cos(), radius * angle.sin()];
        let mut all = Vec::new();
        for tile in 0..TILES * TILES {
            let place = [tile % TILES, tile / TILES].map(|at| f32::from(at - TILES / 2) * 16.0);
            all.push(self.billboard(art::TILES.frame(random.u32(..4)), LookId::default(), place, false)?);
        }
        let flat = all.len();
        all.push(self.billboard(
            self.pack.frame_at(art::animations::KEEP_WAVE, seconds),
            self.looks[1],
            [0.0; 2],
            true,
        )?);
        for _ in 0..120 {
            let place = polar(230.0 + random.f32() * 200.0, random.f32() * std::f32::consts::TAU);
            all.push(self.billboard(art::PROPS.frame(random.u32(..4)), LookId::default(), place, true)?);
        }
        for unit in 0..48u8 {
            let walk = [art::animations::KNIGHT_WALK, art::animations::ARCHER_WALK, art::animations::MAGE_WALK]
                [usize::from(unit % 3)];
            let angle = f32::from(unit / 2) / 24.0 * std::f32::consts::TAU - seconds as f32 * 0.15;
            let frame = self.pack.frame_at(walk, seconds + f64::from(unit));
            all.push(self.billboard(
                frame,
                self.looks[usize::from(unit / 6)],
                polar(70.0 + f32::from(unit % 2) * 30.0, angle),
                true,
            )?);
        }

        let turn = seconds as f32 * 0.1;
        let ([x, y], heading) = (polar(-215.0, turn), polar(1.0, turn));
        let eye = Eye { position: [x, y, 90.0], aspect: width as f32 / height as f32, heading, pitch: polar(1.0, 0.4) };
        let distance = |billboard: &Billboard| billboard.place[0] * heading[0] + billboard.place[1] * heading[1];
        all[flat..].sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        self.queue.write_buffer(&self.eye, 0, bytemuck::bytes_of(&eye));
        self.queue.write_buffer(&self.billboards, 0, bytemuck::cast_slice(&all));
        self.count = all.len() as u32;
        self.art_group = self.renderer.bind_group(self.pack.id())?;
        Ok(())
    }

    fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.art_group, &[]);
        pass.set_bind_group(1, &self.eye_group, &[]);
        pass.set_vertex_buffer(0, self.billboards.slice(..));
        pass.draw(0..4, 0..self.count);
    }
}

fn pipeline(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    groups: [&wgpu::BindGroupLayout; 2],
) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl([palswap::LOOKUP_WGSL, include_str!("billboards.wgsl")].concat().into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout =
        wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &groups.map(Some), immediate_size: 0 };
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Billboard>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Uint32x2, 2 => Uint32],
    };
    let target = wgpu::ColorTargetState { blend: Some(wgpu::BlendState::ALPHA_BLENDING), ..format.into() };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(instances)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn main() -> Result<()> {
    support::run("billboards", Parade::new)
}
