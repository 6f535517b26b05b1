//! A whole frame: the upload, the pass and the wait for it.

use palswap::{Batch, Camera, Color, Filter, Pack, Sprite, Target, Tint, wgpu};

use super::{
    bare::{self, SCREEN},
    discs::Discs,
    finish,
    race::Race,
};
use crate::support::{gpu::*, *};

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub fn run() {
    let gpu = super::gpu();
    let [screen, depth] = [SRGB, DEPTH].map(|format| {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        gpu.device.create_texture(&bare::descriptor(SCREEN, format, usage)).create_view(&Default::default())
    });
    let bench = Bench { gpu: &gpu, screen, depth };
    bench.same_quads(2_000, 32);
    bench.same_quads(100_000, 4);
    bench.crowd(8_000);
    bench.crowd(32_000);
}

struct Bench<'a> {
    gpu: &'a Gpu,
    screen: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Bench<'_> {
    fn same_quads(&self, count: usize, side: u32) {
        let discs = Discs::new(count, side);
        let mut stage = self.stage(SRGB, &discs.pack);
        let sprites = discs.sprites(&mut stage.renderer);
        let picture = stage.draw(Camera::new(SCREEN[0], SCREEN[1]), Filter::Nearest, &sprites);

        let each = |change: &dyn Fn(Sprite) -> Sprite| sprites.iter().copied().map(change).collect::<Vec<_>>();
        let tinted = |tint: &str| each(&|sprite| sprite.tint(&tint.parse().unwrap()));
        let between_pixels = each(&|sprite| sprite.at(sprite.position()[0] + 0.3, sprite.position()[1] + 0.3));
        let plain = Tint::default();
        let mut race = Race::default();
        for (name, bare) in
            [("a bare RGBA pass", discs.baked(self.gpu)), ("a bare pass with two loads", discs.indexed(self.gpu))]
        {
            assert_within(&stage.record(SCREEN, |pass| bare.draw(self.gpu, pass)), &picture, 1);
            race.add(name, move || self.frame(false, |pass| bare.draw(self.gpu, pass)));
        }
        for (name, filter, batch_tint, sprites) in [
            ("palswap, nearest", Filter::Nearest, &plain, sprites.clone()),
            ("palswap, crisp (the default)", Filter::Crisp, &plain, sprites.clone()),
            ("palswap, overlay tints", Filter::Crisp, &plain, tinted("overlay:#ff8040")),
            ("palswap, overlay tints of one range", Filter::Crisp, &plain, tinted("overlay:#ff8040,only=faction")),
            ("palswap, modulate tints", Filter::Crisp, &plain, tinted("modulate:#ff8040")),
            ("palswap, add tints", Filter::Crisp, &plain, tinted("add:#ff8040")),
            ("palswap, modulate-add tints", Filter::Crisp, &plain, tinted("modulate-add:#ff8040")),
            ("palswap, fill tints", Filter::Crisp, &plain, tinted("fill:#ff8040")),
            ("palswap, desaturate tints", Filter::Crisp, &plain, tinted("desaturate")),
            ("palswap, hue shifts", Filter::Crisp, &plain, tinted("hue:90")),
            ("palswap, a batch tint", Filter::Crisp, &"modulate:#8080ff".parse().unwrap(), sprites.clone()),
            ("palswap, additive", Filter::Crisp, &plain, each(&|sprite| sprite.additive(true))),
            ("palswap, smooth, between pixels", Filter::Smooth, &plain, between_pixels.clone()),
            ("palswap, crisp, between pixels", Filter::Crisp, &plain, between_pixels),
            ("palswap, crisp, at 1/8 scale", Filter::Crisp, &plain, each(&|sprite| sprite.scale(0.125, 0.125))),
        ] {
            race.add(name, self.palswap(&stage, filter, batch_tint, sprites));
        }
        race.run(&format!("{count} sprites of {side}x{side}, 8 teams"));
    }

    /// Opaque art that covers the screen many times over, which a depth attachment can spare.
    fn crowd(&self, count: usize) {
        let (discs, plain) = (Discs::new(count, 32), Tint::default());
        let depth = wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let mut stages =
            [None, Some(depth)].map(|depth_stencil| self.stage(Target { depth_stencil, ..SRGB.into() }, &discs.pack));
        let [back_first, mut front_first] = stages.each_mut().map(|stage| discs.sprites(&mut stage.renderer));
        front_first.reverse();

        let bare = discs.baked(self.gpu);
        let picture = stages[0].record(SCREEN, |pass| bare.draw(self.gpu, pass));
        let mut race = Race::default();
        race.add("a bare RGBA pass", || self.frame(false, |pass| bare.draw(self.gpu, pass)));
        for (name, stage, sprites) in
            [("palswap", &stages[0], back_first), ("palswap, front to back with depth", &stages[1], front_first)]
        {
            assert_within(&stage.draw(Camera::new(SCREEN[0], SCREEN[1]), Filter::Crisp, &sprites), &picture, 1);
            race.add(name, self.palswap(stage, Filter::Crisp, &plain, sprites));
        }
        race.run(&format!("a crowd of {count} sprites of 32x32"));
    }

    fn stage(&self, target: impl Into<Target>, pack: &Pack) -> Stage<'_> {
        Stage { background: Color::BLACK, ..self.gpu.renderer(target, pack) }
    }

    fn palswap<'a>(
        &'a self,
        stage: &'a Stage<'_>,
        filter: Filter,
        tint: &Tint,
        sprites: Vec<Sprite>,
    ) -> impl FnMut() + use<'a> {
        let mut batch = Batch::new(&stage.renderer);
        batch.set_filter(&stage.renderer, filter);
        batch.set_tint(&stage.renderer, tint).unwrap();
        move || {
            batch.prepare(&stage.renderer, Camera::new(SCREEN[0], SCREEN[1]), &sprites).unwrap();
            self.frame(stage.target.depth_stencil.is_some(), |pass| stage.renderer.render(&batch, pass));
        }
    }

    fn frame(&self, with_depth: bool, draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
        draw_frame(self.gpu, &self.screen, with_depth.then_some(&self.depth), draw);
    }
}

/// One pass, its submit and the wait for it.
pub fn draw_frame(
    gpu: &Gpu,
    screen: &wgpu::TextureView,
    depth: Option<&wgpu::TextureView>,
    draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
) {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let attachment = wgpu::RenderPassColorAttachment {
        view: screen,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    }));
    gpu.queue.submit([encoder.finish()]);
    finish(gpu);
}
