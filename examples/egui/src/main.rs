//! Sprites in an egui panel, with a colour picker for their team.

use eframe::{egui, egui_wgpu};
use palswap::{
    Camera, Choice, Color, LookId, Result, Sprite,
    wgpu_30::{Batch, Renderer, wgpu},
};

#[allow(dead_code)]
mod art {
    include!("../../assets/art.rs");
}

fn main() -> eframe::Result {
    eframe::run_native("palswap egui", Default::default(), Box::new(|context| Ok(Box::new(App::new(context)?))))
}

struct App {
    gpu: egui_wgpu::RenderState,
    color: [u8; 3],
    team: LookId,
}

/// egui keeps this, and lends it to `Paint`.
struct Stage {
    renderer: Renderer,
    batch: Batch,
}

struct Paint;

impl egui_wgpu::CallbackTrait for Paint {
    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        resources: &egui_wgpu::CallbackResources,
    ) {
        let stage: &Stage = resources.get().expect("the app added it");
        stage.renderer.render(&stage.batch, pass);
    }
}

impl App {
    fn new(context: &eframe::CreationContext<'_>) -> Result<Self> {
        let gpu = context.wgpu_render_state.clone().expect("eframe is built with wgpu");
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, gpu.target_format, &art::pack())?;
        let team = renderer.look(art::faction::RED)?;
        gpu.renderer.write().callback_resources.insert(Stage { batch: Batch::new(&renderer), renderer });
        Ok(Self { gpu, color: [216, 58, 60], team })
    }

    fn prepare(&self, size: egui::Vec2, seconds: f64) -> Result<()> {
        let mut egui_renderer = self.gpu.renderer.write();
        let Stage { renderer, batch } = egui_renderer.callback_resources.get_mut().expect("the app added it");
        let [r, g, b] = self.color;
        renderer.edit_look(self.team, Choice::color(art::faction::RANGE, Color::rgba(r, g, b, 255)))?;

        let walks = [art::animations::KNIGHT_WALK, art::animations::ARCHER_WALK, art::animations::MAGE_WALK];
        let sprites = walks
            .into_iter()
            .zip([-28.0, 0.0, 28.0])
            .map(|(walk, x)| Sprite::new(renderer.packs().frame_at(walk, seconds)).at(x, 12.0).look(self.team));
        let camera =
            Camera::new(size.x as u32, size.y as u32).look_at(0.0, 0.0).zoom((size.x / 100.0).floor().max(1.0));
        batch.prepare(renderer, camera, sprites)
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::Panel::left("team").show(ui, |ui| {
            ui.heading("Team colour");
            let mut color = egui::Color32::from_rgb(self.color[0], self.color[1], self.color[2]);
            egui::color_picker::color_picker_color32(ui, &mut color, egui::color_picker::Alpha::Opaque);
            self.color = [color.r(), color.g(), color.b()];
        });
        egui::CentralPanel::default().show(ui, |ui| {
            // egui sets the pass's viewport to the callback's rectangle, so the camera takes its size in pixels.
            let panel = ui.max_rect();
            let size = (panel.size() * ui.pixels_per_point()).round();
            match self.prepare(size, ui.input(|input| input.time)) {
                Ok(()) => _ = ui.painter().add(egui_wgpu::Callback::new_paint_callback(panel, Paint)),
                Err(error) => _ = ui.label(error.to_string()),
            }
        });
        ui.request_repaint();
    }
}
