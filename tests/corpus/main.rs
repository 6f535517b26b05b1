//! Tests on other people's art, which is not part of the project. `PALSWAP_CORPUS` names its
//! folder, and without it they show as ignored.

#[path = "../render/api/wgpu_31.rs"]
mod api;
mod formats;
mod games;
#[path = "../integration/support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};

fn main() -> std::process::ExitCode {
    type Test = fn(&Path);
    let tests: [(&str, Test); 11] = [
        ("every_variant_matches_the_artists_file", games::every_variant_matches_the_artists_file),
        ("all_of_wesnoth_swaps_losslessly", games::all_of_wesnoth_swaps_losslessly),
        ("packs_and_textures_meet_their_sizes", games::packs_and_textures_meet_their_sizes),
        ("generated_ramps_are_near_the_artists", games::generated_ramps_are_near_the_artists),
        ("learning_reproduces_every_variant", games::learning_reproduces_every_variant),
        ("snapping_beats_nearest_colour", games::snapping_beats_nearest_colour),
        ("every_valid_png_decodes", formats::every_valid_png_decodes),
        ("aseprite_files_match_their_exports", formats::aseprite_files_match_their_exports),
        ("the_artists_aseprite_sources_convert", formats::the_artists_aseprite_sources_convert),
        ("json_sheets_convert", formats::json_sheets_convert),
        ("palette_files_agree", formats::palette_files_agree),
    ];
    let corpus = std::env::var_os("PALSWAP_CORPUS").map(PathBuf::from);
    let trial = |(name, test): (&str, Test)| {
        let folder = corpus.clone();
        Trial::test(name, move || folder.map(|folder| test(&folder)).ok_or("PALSWAP_CORPUS is not set".into()))
            .with_ignored_flag(corpus.is_none())
    };
    libtest_mimic::run(&Arguments::from_args(), tests.map(trial).into()).exit_code()
}

/// Every file below `folder` with one of these extensions, in order.
fn files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let all = glob::glob(&format!("{}/**/*.*", glob::Pattern::escape(&folder.to_string_lossy())))
        .unwrap()
        .map(Result::unwrap);
    all.filter(|path| extensions.iter().any(|extension| path.extension().is_some_and(|own| own == *extension)))
        .collect()
}
