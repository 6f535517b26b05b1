//! Devices with WebGL2's limits, and a plain CPU model of a render target to compare them with.

use std::sync::{LazyLock, Mutex, PoisonError};

use palswap::{Camera, Color, Filter, Image, Pack, Sprite};

use crate::api::{
    self, Batch, Renderer, Target,
    wgpu::{self, Backends, TextureFormat},
};

pub const PLAIN: TextureFormat = TextureFormat::Rgba8Unorm;
pub const SRGB: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const FLOAT: TextureFormat = TextureFormat::Rgba16Float;
pub const FORMATS: [TextureFormat; 5] = [PLAIN, SRGB, FLOAT, TextureFormat::Bgra8Unorm, TextureFormat::Bgra8UnormSrgb];
pub const BACKGROUND: Color = Color::hex(0x306050);

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub backends: Backends,
}

/// Runs `test` on Vulkan and on GL, or on what `WGPU_BACKEND` names. Off Linux, on the primary back end.
pub fn each_gpu(test: impl Fn(&Gpu)) {
    static GPUS: LazyLock<Mutex<Vec<Gpu>>> = LazyLock::new(|| {
        let usual =
            if cfg!(target_os = "linux") { vec![Backends::VULKAN, Backends::GL] } else { vec![Backends::PRIMARY] };
        Mutex::new(Backends::from_env().map_or(usual, |chosen| vec![chosen]).into_iter().map(Gpu::open).collect())
    });
    // A GL context serves one thread at a time.
    for gpu in GPUS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        println!("on {:?}", gpu.backends);
        test(gpu);
    }
}

impl Gpu {
    pub fn open(backends: Backends) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap_or_else(|cause| {
            panic!("no {backends:?} adapter ({cause}). Run: sudo apt-get install mesa-vulkan-drivers libegl1 libgl1-mesa-dri")
        });
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: wgpu::Limits::downlevel_webgl2_defaults(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { device, queue, backends }
    }

    pub fn renderer(&self, target: impl Into<Target>, pack: &Pack) -> Stage<'_> {
        let target = target.into();
        Stage {
            gpu: self,
            renderer: Renderer::new(&self.device, &self.queue, target.clone(), pack).unwrap(),
            target,
            background: BACKGROUND,
        }
    }
}

/// A renderer with its target.
pub struct Stage<'a> {
    pub gpu: &'a Gpu,
    pub renderer: Renderer,
    pub target: Target,
    pub background: Color,
}

impl Stage<'_> {
    pub fn batch(&self, camera: Camera, sprites: &[Sprite]) -> Batch {
        let mut batch = Batch::new(&self.renderer);
        batch.prepare(&self.renderer, camera, sprites).unwrap();
        batch
    }

    pub fn draw(&self, camera: Camera, filter: Filter, sprites: &[Sprite]) -> Image {
        let mut batch = self.batch(camera, sprites);
        batch.set_filter(&self.renderer, filter);
        self.show(camera.size, &batch)
    }

    pub fn show(&self, size: [u32; 2], batch: &Batch) -> Image {
        self.record(size, |pass| self.renderer.render(batch, pass))
    }

    pub fn canvas(&self, size: [u32; 2]) -> Canvas {
        Canvas::new(size, self.target.format, self.background)
    }

    /// One pass and one submit. A float target comes back sRGB-encoded.
    pub fn record(&self, [width, height]: [u32; 2], draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> Image {
        let (Gpu { device, queue, .. }, format) = (self.gpu, self.target.format);
        let texture = |format, sample_count, usage| {
            device.create_texture(&wgpu::TextureDescriptor {
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                sample_count,
                format,
                usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
                ..api::TEXTURE
            })
        };
        let attachment = |format| {
            texture(format, self.target.samples, wgpu::TextureUsages::empty()).create_view(&Default::default())
        };
        let output = texture(format, 1, wgpu::TextureUsages::COPY_SRC);
        let (view, samples) =
            (output.create_view(&Default::default()), (self.target.samples > 1).then(|| attachment(format)));
        let depth = self.target.depth_stencil.as_ref().map(|state| attachment(state.format));

        let [r, g, b, a] = self.canvas([1, 1]).pixels[0];
        let mut encoder = device.create_command_encoder(&Default::default());
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples.as_ref().unwrap_or(&view),
                depth_slice: None,
                resolve_target: samples.as_ref().map(|_| &view),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        let pixel_size = if format == FLOAT { 8 } else { 4 };
        let stride = (width * pixel_size).next_multiple_of(256);
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (stride * height).into(),
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        encoder.copy_texture_to_buffer(
            output.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            output.size(),
        );
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();

        let bytes = api::mapped(&buffer);
        Image::from_fn(width, height, |x, y| {
            let pixel = &bytes[(y * stride + x * pixel_size) as usize..];
            match format {
                FLOAT => {
                    stored(std::array::from_fn(|i| half::f16::from_le_bytes(pixel.as_chunks().0[i]).to_f64()), true)
                }
                TextureFormat::Bgra8Unorm | TextureFormat::Bgra8UnormSrgb => {
                    Color::rgba(pixel[2], pixel[1], pixel[0], pixel[3])
                }
                _ => Color::rgba(pixel[0], pixel[1], pixel[2], pixel[3]),
            }
        })
    }
}

/// What a target should hold, in its own space and at full precision.
pub struct Canvas {
    size: [u32; 2],
    linear: bool,
    pub pixels: Vec<[f64; 4]>,
}

impl Canvas {
    pub fn new(size: [u32; 2], format: TextureFormat, background: Color) -> Self {
        let canvas = Self { size, linear: ![PLAIN, TextureFormat::Bgra8Unorm].contains(&format), pixels: Vec::new() };
        Self { pixels: vec![canvas.premultiplied(background); (size[0] * size[1]) as usize], ..canvas }
    }

    pub fn premultiplied(&self, color: Color) -> [f64; 4] {
        let [r, g, b, a] = [color.r, color.g, color.b, color.a].map(|channel| f64::from(channel) / 255.0);
        let decode = |c: f64| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        let [r, g, b] = [r, g, b].map(|c| a * if self.linear { decode(c) } else { c });
        [r, g, b, a]
    }

    /// Blends `source(x, y)`, which is premultiplied, over each pixel.
    pub fn blend(&mut self, source: impl Fn(&Self, u32, u32) -> [f64; 4]) {
        for at in 0..self.pixels.len() {
            self.blend_pixel(at, source(self, at as u32 % self.size[0], at as u32 / self.size[0]));
        }
    }

    pub fn draw(&mut self, image: &Image, left: i32, top: i32) {
        for (x, y) in (0..image.height()).flat_map(|y| (0..image.width()).map(move |x| (x, y))) {
            let (to_x, to_y) = (x.wrapping_add_signed(left), y.wrapping_add_signed(top));
            if to_x < self.size[0] && to_y < self.size[1] {
                self.blend_pixel((to_y * self.size[0] + to_x) as usize, self.premultiplied(image[(x, y)]));
            }
        }
    }

    pub fn image(&self) -> Image {
        Image::from_fn(self.size[0], self.size[1], |x, y| {
            stored(self.pixels[(y * self.size[0] + x) as usize], self.linear)
        })
    }

    fn blend_pixel(&mut self, at: usize, source: [f64; 4]) {
        self.pixels[at] = std::array::from_fn(|i| source[i] + self.pixels[at][i] * (1.0 - source[3]));
    }
}

fn stored([r, g, b, a]: [f64; 4], linear: bool) -> Color {
    let encode = |c: f64| if c <= 0.0031308 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
    let [r, g, b] = [r, g, b].map(|c| if linear { encode(c) } else { c });
    bytemuck::cast([r, g, b, a].map(|c| (c * 255.0).round() as u8))
}

impl Stage<'_> {
    /// Checks that a sprite at the origin shows `expected`: exactly where that is opaque or clear,
    /// and within 1 where it blends.
    #[track_caller]
    pub fn assert_shows(&self, sprites: &[Sprite], expected: &Image) {
        let size = [expected.width(), expected.height()];
        let (actual, mut canvas) =
            (self.draw(Camera::new(size[0], size[1]), Filter::Crisp, sprites), self.canvas(size));
        canvas.draw(expected, 0, 0);
        let blended = canvas.image();
        for (at, ((&actual, &blended), source)) in
            actual.pixels().iter().zip(blended.pixels()).zip(expected.pixels()).enumerate()
        {
            let tolerance = u8::from(!matches!(source.a, 0 | 255));
            assert!(
                super::gap(actual, blended) <= tolerance,
                "pixel {at} of {size:?} is {actual}, not {blended}, on {:?}",
                self.target.format
            );
        }
    }
}
