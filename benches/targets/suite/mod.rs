mod bare;
mod characters;
mod convert;
mod discs;
mod features;
mod frame;
mod games;
mod load;
mod masks;
mod peer;
mod race;
mod scale;
mod scenes;
mod sizes;
mod swap;

use games::Game;

pub fn run(arguments: Vec<String>) {
    type Section = fn(&[Game]);
    let sections: [(&str, Section); 12] = [
        ("sizes", sizes::run),
        ("convert", convert::run),
        ("load", load::run),
        ("swap", swap::run),
        ("scenes", scenes::run),
        ("masks", masks::run),
        ("characters", characters::run),
        ("frame", |_| frame::run()),
        ("prepare", features::prepare),
        ("runtime", features::runtime),
        ("commands", features::commands),
        ("scale", scale::run),
    ];
    let (chosen, manifests): (Vec<_>, Vec<_>) =
        arguments.into_iter().partition(|argument| sections.iter().any(|(name, _)| name == argument));
    let games = games::find(&manifests);
    for (name, section) in
        sections.into_iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name))
    {
        println!("\n# {name}");
        section(&games);
    }
}

/// The renderer's device, on the back end that `WGPU_BACKEND` names or else the primary one.
fn gpu() -> crate::support::gpu::Gpu {
    let gpu =
        crate::support::gpu::Gpu::open(palswap::wgpu::Backends::from_env().unwrap_or(palswap::wgpu::Backends::PRIMARY));
    let info = gpu.device.adapter_info();
    println!("on {} ({:?}, {:?})", info.name, info.backend, info.device_type);
    gpu
}

fn finish(gpu: &crate::support::gpu::Gpu) {
    gpu.queue.submit([]);
    gpu.device.poll(palswap::wgpu::PollType::wait_indefinitely()).unwrap();
}
