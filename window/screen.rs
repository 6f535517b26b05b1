//! What shows a scene on a surface, in a window or on a web page.

use palswap::{Color, Error, Result, wgpu};

/// What the user did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "each program that shares this file reads only some of it")]
pub enum Input {
    /// In lower case.
    Key(char),
    /// An arrow key, as a direction.
    Arrow([f32; 2]),
    Click([f32; 2]),
    /// Where the pointer has moved to.
    Pointer([f32; 2]),
    /// In notches, away from the user.
    Wheel(f32),
}

/// Something to draw in each frame.
pub trait Scene {
    const BACKGROUND: Color;

    fn input(&mut self, _input: Input) -> Result<()> {
        Ok(())
    }

    fn prepare(&mut self, size: [u32; 2], seconds: f64) -> Result<()>;

    fn render(&self, pass: &mut wgpu::RenderPass<'_>);
}

pub struct Screen {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    pub status: Status,
}

/// What became of the last frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Shown,
    /// The surface must be configured.
    Outdated,
    /// Nothing can be shown for now, so there is no vsync to wait for.
    Hidden,
    /// The surface must be replaced.
    Lost,
}

impl Screen {
    pub async fn new(instance: &wgpu::Instance, target: wgpu::SurfaceTarget<'static>) -> Result<Self> {
        let surface = instance.create_surface(target).map_err(unavailable)?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await.map_err(unavailable)?;
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(unavailable)?;

        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or_else(|| unavailable("the surface has no format"))?;
        // A plain target blends as the artist's editor does.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        config.format = surface
            .get_capabilities(&adapter)
            .formats
            .into_iter()
            .find(|format| plain.contains(format))
            .unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self { device, queue, surface, config, status: Status::Outdated })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format
    }

    /// Draws and presents one frame, unless the surface cannot show one now.
    pub fn show<S: Scene>(&mut self, scene: &mut S, size: [u32; 2], seconds: f64) -> Result<()> {
        let size = size.map(|side| side.clamp(1, self.device.limits().max_texture_dimension_2d));
        if matches!(self.status, Status::Outdated | Status::Lost) || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.device, &self.config);
        }
        let current = self.surface.get_current_texture();
        self.status = match current {
            wgpu::CurrentSurfaceTexture::Success(_) => Status::Shown,
            wgpu::CurrentSurfaceTexture::Timeout | wgpu::CurrentSurfaceTexture::Occluded => Status::Hidden,
            wgpu::CurrentSurfaceTexture::Lost => Status::Lost,
            _ => Status::Outdated,
        };
        let (wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame)) = current
        else {
            return Ok(());
        };

        scene.prepare(size, seconds)?;
        let [r, g, b] = [S::BACKGROUND.r, S::BACKGROUND.g, S::BACKGROUND.b].map(|channel| f64::from(channel) / 255.0);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        scene.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &frame.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        }));
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }
}

pub fn unavailable(cause: impl std::fmt::Display) -> Error {
    Error::Device(format!("no window can be opened: {cause}"))
}
