//! The command line: a thin client of the library, with a file for each command.

mod bake;
mod build;
mod check;
mod colors;
mod info;
mod init;
mod learn;
mod snap;
mod teams;
mod terminal;
mod view;
#[path = "../../../window/mod.rs"]
mod window;

use std::{
    io::Read,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use palswap::{Error, Pack, Result};

/// Recolour sprites: every team from one copy of the art.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  palswap init art && palswap view art")]
enum Command {
    Init(init::Init),
    Colors(colors::Colors),
    Learn(learn::Learn),
    Snap(snap::Snap),
    View(view::View),
    Check(check::Check),
    Teams(teams::Teams),
    Build(build::Build),
    Info(info::Info),
    Bake(bake::Bake),
    /// Write index PNGs, palette images, JSON and shaders for other engines
    #[command(after_help = "Example:\n  palswap export art.pack -o exported --atlas")]
    Export {
        /// The pack to export
        pack: PathBuf,
        /// The folder to write into
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// Write packed pages instead, for Phaser, PixiJS, Godot and other engines that draw from atlases
        #[arg(long)]
        atlas: bool,
    },
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::note(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Init(init) => init.run(),
        Command::Colors(colors) => colors.run(),
        Command::Learn(learn) => learn.run(),
        Command::Snap(snap) => snap.run(),
        Command::View(view) => view.run(),
        Command::Check(check) => check.run(),
        Command::Teams(teams) => teams.run(),
        Command::Build(build) => build.run(),
        Command::Info(info) => info.run(),
        Command::Bake(bake) => bake.run(),
        Command::Export { pack, output, atlas } => {
            let export = if atlas { palswap::export_atlas } else { palswap::export };
            terminal::while_busy("exporting", || export(&open_pack(&pack)?.0, output))
        }
    }
}

/// A pack, and the size of its file.
fn open_pack(path: &Path) -> Result<(Pack, usize)> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(palswap::limits::FILE_BYTES as u64).read_to_end(&mut bytes));
    let pack = read.map_err(|cause| Error::Input(cause.to_string())).and_then(|_| Pack::from_bytes(&bytes));
    Ok((pack.map_err(|error| error.about(path.display()))?, bytes.len()))
}
