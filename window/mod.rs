//! A winit window that runs a [`Scene`]. The examples share this module with `palswap view`.

mod screen;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use palswap::{Result, wgpu};
use winit::{
    application::ApplicationHandler,
    event::{ElementState, MouseButton, MouseScrollDelta, StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    keyboard::{Key, NamedKey},
    window::{Window, WindowId},
};

pub use self::screen::{Input, Scene};
use self::screen::{Screen, Status, unavailable};

/// How long a window that cannot be seen waits before it tries again.
const HIDDEN_PAUSE: Duration = Duration::from_millis(100);

/// Runs until the window is closed or Escape is pressed. With no display it fails with `Error::Device`.
pub fn run<S: Scene>(
    title: &str,
    size: [u32; 2],
    create: impl Fn(&wgpu::Device, &wgpu::Queue, wgpu::TextureFormat) -> Result<S>,
) -> Result<()> {
    let events = EventLoop::new().map_err(|_| unavailable("there is no display"))?;
    let open = |events: &ActiveEventLoop| {
        let attributes =
            Window::default_attributes().with_title(title).with_inner_size(winit::dpi::LogicalSize::<u32>::from(size));
        let window = Arc::new(events.create_window(attributes).map_err(unavailable)?);
        let descriptor =
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(events.owned_display_handle()));
        let instance = wgpu::Instance::new(descriptor);
        let screen = pollster::block_on(Screen::new(&instance, Arc::clone(&window).into()))?;
        let scene = create(&screen.device, &screen.queue, screen.format())?;
        Ok(Open { window, instance, screen, scene, is_occluded: false, start: Instant::now(), cursor: [0.0; 2] })
    };
    let mut app = App { open: &open, state: None, outcome: Ok(()) };
    events.run_app(&mut app).map_err(unavailable)?;
    app.outcome
}

struct App<'a, S> {
    open: &'a dyn Fn(&ActiveEventLoop) -> Result<Open<S>>,
    state: Option<Open<S>>,
    outcome: Result<()>,
}

struct Open<S> {
    scene: S,
    screen: Screen,
    instance: wgpu::Instance,
    window: Arc<Window>,
    is_occluded: bool,
    start: Instant,
    cursor: [f32; 2],
}

impl<S> App<'_, S> {
    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl<S: Scene> ApplicationHandler for App<'_, S> {
    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(open)) = (cause, &self.state) {
            events.set_control_flow(ControlFlow::Wait);
            open.window.request_redraw();
        }
    }

    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.state.is_none() {
            let outcome = (self.open)(events).map(|open| self.state = Some(open));
            self.stop_on_error(events, outcome);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.state.as_mut().map_or(Ok(()), |open| open.handle(events, event));
        self.stop_on_error(events, outcome);
    }

    /// The surface has to go before the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.state = None;
    }
}

impl<S: Scene> Open<S> {
    fn redraw(&mut self, events: &ActiveEventLoop) -> Result<()> {
        if self.screen.status == Status::Lost {
            self.screen.surface = self.instance.create_surface(Arc::clone(&self.window)).map_err(unavailable)?;
        }
        self.screen.show(&mut self.scene, self.window.inner_size().into(), self.start.elapsed().as_secs_f64())?;
        if matches!(self.screen.status, Status::Shown | Status::Outdated) && !self.is_occluded {
            self.window.request_redraw();
        } else {
            events.set_control_flow(ControlFlow::wait_duration(HIDDEN_PAUSE));
        }
        Ok(())
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => self.redraw(events)?,
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = position.into();
                self.scene.input(Input::Pointer(self.cursor))?;
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, button: MouseButton::Left, .. } => {
                self.scene.input(Input::Click(self.cursor))?
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                self.scene.input(Input::Wheel(lines))?
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                self.scene.input(Input::Wheel(pixels.y as f32 / 50.0))?
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                match event.logical_key {
                    Key::Named(NamedKey::Escape) => events.exit(),
                    Key::Named(NamedKey::ArrowLeft) => self.scene.input(Input::Arrow([-1.0, 0.0]))?,
                    Key::Named(NamedKey::ArrowRight) => self.scene.input(Input::Arrow([1.0, 0.0]))?,
                    Key::Named(NamedKey::ArrowUp) => self.scene.input(Input::Arrow([0.0, -1.0]))?,
                    Key::Named(NamedKey::ArrowDown) => self.scene.input(Input::Arrow([0.0, 1.0]))?,
                    key => key
                        .to_text()
                        .unwrap_or_default()
                        .to_lowercase()
                        .chars()
                        .try_for_each(|key| self.scene.input(Input::Key(key)))?,
                }
            }
            _ => {}
        }
        Ok(())
    }
}
