//! Allocation counts. They cover the whole process, so this binary has one test.

#[path = "render/api/wgpu_31.rs"]
mod api;
#[path = "integration/support/mod.rs"]
mod support;

use std::{alloc::System, process::Command};

use palswap::{Batch, Camera, Choice, Color, DrawOrder, Sprite, layout::View, wgpu};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use support::{gpu::*, *};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn steady_frames_allocate_nothing_of_their_own_and_churn_leaves_memory_flat() {
    // With backtraces on, a debug build of wgpu records them, and allocates by the depth of the stack.
    if std::env::var("RUST_LIB_BACKTRACE").as_deref() != Ok("0") {
        let again = Command::new(std::env::current_exe().unwrap()).env("RUST_LIB_BACKTRACE", "0").output();
        return assert_mentions(&outcome(again.unwrap(), &[0]).0, &["1 passed"]);
    }
    let gpu = Gpu::open(wgpu::Backends::from_env().unwrap_or(wgpu::Backends::PRIMARY));
    let pack = pack_of(&[strip(&BLUE)]);
    let sprite = Sprite::new(sheet(&pack, 0).frame(0));
    steady_frames(&gpu.renderer(PLAIN, &pack), sprite);
    churn(gpu.renderer(PLAIN, &pack), sprite);
}

fn steady_frames(stage: &Stage<'_>, sprite: Sprite) {
    let fewest = |work: &mut dyn FnMut()| {
        let count = |_| {
            stage.record([1, 1], |_| ());
            let region = Region::new(ALLOCATOR);
            work();
            region.change().allocations + region.change().reallocations
        };
        // wgpu's own tables grow now and then, so the quietest frame counts.
        (0..20).map(count).min()
    };
    let (sprites, mut order, mut batch) = (vec![sprite; 10_240], DrawOrder::default(), Batch::new(&stage.renderer));
    let ours = fewest(&mut || {
        batch.prepare(&stage.renderer, Camera::new(1, 1), order.by_y(&sprites).filter(|_| true)).unwrap()
    });

    // What wgpu itself allocates for the same two writes.
    let Gpu { device, queue, .. } = stage.gpu;
    let (usage, bytes) = (wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::UNIFORM, vec![0; 10_240 * 16]);
    let view = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: View::SIZE as u64,
        usage,
        mapped_at_creation: false,
    });
    let size = wgpu::Extent3d { width: 2048, height: 5, depth_or_array_layers: 1 };
    let instances = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { depth_or_array_layers: 3, ..size },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Uint,
        usage: wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(2048 * 16), ..Default::default() };
    let wgpus = fewest(&mut || {
        queue.write_buffer(&view, 0, &bytes[..View::SIZE]);
        queue.write_texture(instances.as_image_copy(), &bytes, layout, size);
    });
    assert_eq!(ours, wgpus);
}

fn churn(mut stage: Stage<'_>, sprite: Sprite) {
    let (mut random, mut batch) = (fastrand::Rng::with_seed(1), Batch::new(&stage.renderer));
    // It keeps one released row for ever, which must not hold up the others.
    let pinned = stage.renderer.look(faction("red")).unwrap();
    let tiles = stage.batch(Camera::new(3, 1), &[sprite.look(pinned)]);
    stage.renderer.release_look(pinned).unwrap();

    let mut sizes = Vec::new();
    for frame in 0..100_000 {
        let looks =
            [0; 2].map(|_| stage.renderer.look(Choice::color("faction", Color::hex(random.u32(..1 << 24)))).unwrap());
        if frame % 7 == 0 {
            batch = Batch::new(&stage.renderer);
        }
        batch
            .prepare(&stage.renderer, Camera::new(3, 1), (0..random.usize(..60)).map(|i| sprite.look(looks[i % 2])))
            .unwrap();
        looks.into_iter().for_each(|look| stage.renderer.release_look(look).unwrap());
        if frame % 20 == 0 {
            stage.show([3, 1], &batch);
        }
        if frame % 10_000 == 0 {
            let heap = ALLOCATOR.stats();
            sizes.push([(heap.bytes_allocated - heap.bytes_deallocated) as u64, stage.renderer.stats().texture_bytes]);
        }
    }
    assert!(sizes[9][0] < sizes[1][0] + 50_000 && sizes[9][1] < 1000, "{sizes:?}");
    assert_same(&stage.show([3, 1], &tiles), &strip(&RED));
}
