use super::{
    batch::Batch,
    compat,
    device::{Gpu, Texture},
    renderer::Renderer,
    wgpu,
};
use crate::{Color, Error, Image, Pack, Result, color::unit, layout::Output, limits};

/// A device with no window, for rendering to an [`Image`] in tools, tests and servers.
///
/// It blocks until the GPU has finished, which a browser does not allow.
#[derive(Clone, Debug)]
pub struct Offscreen {
    /// The device that it renders with.
    pub device: wgpu::Device,
    /// That device's queue.
    pub queue: wgpu::Queue,
}

impl Offscreen {
    /// The format of its target: plain, so blending is on encoded values.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// Opens the default adapter, or the one that `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` choose.
    pub fn new() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(adapter(&instance))?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor =
            wgpu::DeviceDescriptor { label: Some("palswap offscreen"), required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(device_error)?;
        Ok(Self { device, queue })
    }

    /// A renderer for this device and target.
    pub fn renderer(&self, pack: &Pack) -> Result<Renderer> {
        Renderer::new(&self.device, &self.queue, Self::FORMAT, pack)
    }

    /// Clears a target to `background`, lets `draw` record into its pass, and reads it back.
    pub fn render(
        &self,
        size: [u32; 2],
        background: Color,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Result<Image> {
        let mut image = self.read_pass(size, background, draw)?;
        image.pixels_mut().iter_mut().for_each(|pixel| *pixel = straight(*pixel));
        Ok(image)
    }

    /// Draws a batch on a clear target, where each sprite replaces what is under it. Faint pixels so keep
    /// their exact colours, which blending at 8 bits loses. The renderer is one from [`renderer`](Self::renderer).
    pub fn render_unblended(&self, size: [u32; 2], renderer: &Renderer, batch: &Batch) -> Result<Image> {
        let output = Output { is_unblended: true, ..Output::default() };
        self.read_pass(size, Color::CLEAR, |pass| renderer.render_as(batch, output, pass))
    }

    fn read_pass(
        &self,
        [width, height]: [u32; 2],
        background: Color,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Result<Image> {
        if width == 0 || height == 0 {
            return Err(Error::Usage(format!("a target of {width}x{height} has no pixels")));
        }
        let most = self.device.limits();
        limits::check(
            width.max(height) as usize,
            most.max_texture_dimension_2d as usize,
            "pixels a side on this device",
        )?;
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(stride) * u64::from(height);
        limits::check(bytes as usize, most.max_buffer_size as usize, "bytes of image on this device")?;

        let gpu = Gpu { device: self.device.clone(), queue: self.queue.clone() };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let Texture { texture: target, view } = gpu.texture_for(
            usage,
            "palswap offscreen",
            Self::FORMAT,
            [width, height, 1],
            wgpu::TextureViewDimension::D2,
        );
        let readback = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("palswap readback"),
            size: bytes,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });

        let a = f64::from(unit(background.a));
        let [r, g, b] = background.encoded().map(|channel| f64::from(channel) * a);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("palswap offscreen"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        }));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &readback, layout },
            target.size(),
        );
        let (sender, outcome) = std::sync::mpsc::channel();
        encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., move |mapping| _ = sender.send(mapping));
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(device_error)?;

        outcome.recv().map_err(device_error)?.map_err(device_error)?;
        let mapped = compat::mapped(&readback).map_err(device_error)?;
        let pixels: &[Color] = bytemuck::cast_slice(&mapped);
        Ok(Image::from_fn(width, height, |x, y| pixels[(y * (stride / 4) + x) as usize]))
    }
}

/// wgpu's own helper for this panics if no adapter has the name.
async fn adapter(instance: &wgpu::Instance) -> Result<wgpu::Adapter> {
    let Ok(wanted) = std::env::var("WGPU_ADAPTER_NAME") else {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or_default();
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        return instance.request_adapter(&options).await.map_err(|cause| {
            Error::Device(format!(
                "no graphics adapter was found ({cause}). On Debian or Ubuntu, software drivers come with: \
                 sudo apt-get install mesa-vulkan-drivers libegl1 libgl1-mesa-dri"
            ))
        });
    };
    let adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    let found = adapters.into_iter().zip(&names).find(|(_, name)| name.to_lowercase().contains(&wanted.to_lowercase()));
    let unmatched = || Error::Device(format!("WGPU_ADAPTER_NAME is `{wanted}`, but the adapters are {names:?}"));
    found.map(|(adapter, _)| adapter).ok_or_else(unmatched)
}

/// Additive light has no alpha of its own, so it takes the least that can carry it.
fn straight(premultiplied: Color) -> Color {
    let Color { r, g, b, a } = premultiplied;
    match a.max(r).max(g).max(b) {
        0 => Color::CLEAR,
        255 => premultiplied.opaque(),
        alpha => Color::from_encoded(premultiplied.encoded().map(|channel| channel / unit(alpha))).with_alpha(alpha),
    }
}

fn device_error(cause: impl std::fmt::Display) -> Error {
    Error::Device(cause.to_string())
}
