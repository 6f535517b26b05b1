//! The wgpu middleware. It borrows the caller's device, queue and pass, and never submits.

mod atlas;
mod batch;
mod buffers;
mod frames;
mod instances;
mod loaded;
mod looks;
mod offscreen;
mod pipelines;
mod ranges;
mod renderer;
mod rows;
mod survey;
mod texture;

pub use batch::{Batch, Filter};
pub use offscreen::Offscreen;
pub use pipelines::Target;
pub use renderer::{Renderer, Stats};

/// The caller's device and queue.
#[derive(Clone, Debug)]
struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    fn buffer(&self, label: &str, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Binds the resources in order, from 0.
    fn bind_group<const N: usize>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }
}

/// A number that no other call in this process gives, and never 0.
fn next_serial() -> u32 {
    use std::sync::atomic::{AtomicU32, Ordering};
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed) % u32::MAX + 1
}

/// Two numbers in a word. Twin of `palswap_halves` in `shaders/lookup.wgsl`.
#[inline]
fn halves([low, high]: [u16; 2]) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

/// What these locks guard stays usable after a panic elsewhere.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
