use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Move, Snapper};
use crate::{
    Error, Result,
    convert::{
        in_file,
        input::{is_picture, memory::room_for, read_image},
        manifest::{Finder, Found},
        output::{Png, png_paths, refuse_existing, save, save_png},
    },
};

impl Snapper<'_> {
    /// Snaps files, and the pictures in folders, to new PNGs in `art`. It replaces no file there.
    ///
    /// `report` gets each picture's comparison, and `moves.tsv`, which lists every move.
    /// Returns each new file with its moves.
    pub fn snap_files(&self, inputs: &[PathBuf], art: &Path, report: &Path) -> Result<Vec<(PathBuf, Vec<Move>)>> {
        let mut files = Vec::new();
        for input in inputs {
            if input.is_dir() {
                files.extend(Finder::new(input).matches("**")?.into_iter().filter(|file| is_picture(&file.path)));
            } else {
                input.metadata().map_err(in_file(input))?;
                files.push(Found {
                    name: input.file_name().unwrap_or_default().to_string_lossy().into(),
                    path: input.clone(),
                });
            }
        }
        if files.is_empty() {
            return Err(Error::input("there are no pictures to snap"));
        }
        if std::path::absolute(art).ok() == std::path::absolute(report).ok() {
            return Err(Error::Usage("the report needs another folder than the art".into()));
        }
        let names = || files.iter().map(|file| file.name.as_str());
        let (outputs, comparisons) = (png_paths(art, names())?, png_paths(report, names())?);
        outputs.iter().try_for_each(|path| refuse_existing(path))?;
        // Reading them all first means that a bad file leaves no half-done run behind.
        files.par_iter().try_for_each(|file| {
            // Snapping holds about ten pictures of this size.
            let bytes = read_image(&file.path)?.bytes().len() * 10;
            room_for(bytes).map(drop).map_err(|error| error.about(file.path.display()))
        })?;

        let snap = |(file, output, comparison): (&Found, PathBuf, PathBuf)| {
            let snapped = self.snap(&read_image(&file.path)?);
            save_png(comparison, &snapped.comparison)?;
            Png::of(&snapped.image).save_art(&output).map(|()| (output, snapped.moves))
        };
        let snapped: Vec<_> = (&files, outputs, comparisons).into_par_iter().map(snap).collect::<Result<_>>()?;

        let mut table = String::from("file\tfrom\tto\tpixels\trange\n");
        for (name, (_, moves)) in names().zip(&snapped) {
            for Move { from, to, pixels, range } in moves {
                let [name, range] =
                    [name, range.as_deref().unwrap_or_default()].map(|text| text.replace(char::is_control, " "));
                table += &format!("{name}\t{from}\t{to}\t{pixels}\t{range}\n");
            }
        }
        save(report.join("moves.tsv"), table.as_bytes()).map(|()| snapped)
    }
}
