use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::snapper::{Move, Snapped, Snapper};
use crate::{
    Error, Image, Result,
    convert::{
        budget::{self, Room},
        fault::{Fault, in_file},
        files::{Finder, Found, composed, paths},
        input::{self, Mode},
        output::{Png, check_replaceable, holds, png_paths, refuse_existing, save, stamp},
    },
};

/// Snapping holds about this many pictures of the art's size.
const COPIES: usize = 10;

struct Job {
    file: Found,
    output: PathBuf,
    comparison: PathBuf,
}

impl Snapper<'_> {
    /// Snaps files, and the pictures in folders, to new PNGs in `art`. It replaces no file there: one
    /// that exists must be just what it would write.
    ///
    /// `report` gets each picture's comparison, and `moves.tsv`, which lists every move.
    /// Returns each new file with its moves.
    pub fn snap_files(&self, inputs: &[PathBuf], art: &Path, report: &Path) -> Result<Vec<(PathBuf, Vec<Move>)>> {
        self.check_ranges()?;
        if paths::real(art).ok() == paths::real(report).ok() {
            return Err(Error::Usage("the report needs another folder than the art".into()));
        }
        let files = pictures(inputs, art)?;
        let names = || files.iter().map(|file| file.name.as_str());
        let places = png_paths(art, names())?.into_iter().zip(png_paths(report, names())?);
        let jobs: Vec<_> = files
            .into_iter()
            .zip(places)
            .map(|(file, (output, comparison))| Job { file, output, comparison })
            .collect();
        let table_path = report.join("moves.tsv");

        // Checking them all first means that a bad file leaves no half-done run behind.
        check_replaceable(&table_path)?;
        budget::each(&jobs, |job, room| self.check(job, room)).into_iter().collect::<Result<()>>()?;
        let snapped = budget::each(&jobs, |job, room| {
            let Snapped { image, moves, comparison } = self.snap(&read(&job.file.path, room)?);
            save(&job.comparison, &Png::generated(&comparison)?)?;
            save(&job.output, &Png::art(&image)?)?;
            Ok((job.output.clone(), moves))
        });
        let snapped: Vec<_> = snapped.into_iter().collect::<Result<_>>()?;

        let mut table = format!("file\tfrom\tto\tpixels\trange\t{}\n", stamp::BLANK);
        for (job, (_, moves)) in jobs.iter().zip(&snapped) {
            for Move { from, to, pixels, range } in moves {
                let [name, range] = [&job.file.name, range.as_deref().unwrap_or_default()]
                    .map(|text| text.replace(char::is_control, " "));
                table += &format!("{name}\t{from}\t{to}\t{pixels}\t{range}\n");
            }
        }
        save(table_path, &stamp::sealed(table)).map(|()| snapped)
    }

    /// The files that [`snap_files`](Self::snap_files) writes in `art`.
    pub fn outputs(inputs: &[PathBuf], art: &Path) -> Result<Vec<PathBuf>> {
        png_paths(art, pictures(inputs, art)?.iter().map(|file| file.name.as_str()))
    }

    fn check(&self, job: &Job, room: &Room<'_>) -> Result<(), Fault> {
        check_replaceable(&job.comparison)?;
        let image = read(&job.file.path, room)?;
        let Err(refusal) = refuse_existing(&job.output) else { return Ok(()) };
        let is_its_own_input = paths::real(&job.output).ok() == paths::real(&job.file.path).ok();
        if is_its_own_input || !holds(&job.output, &Png::art(&self.snap(&image).image)?) {
            return Err(refusal.into());
        }
        Ok(())
    }
}

fn read(path: &Path, room: &Room<'_>) -> Result<Image, Fault> {
    let read = input::read(path, Mode::Lossy, room)
        .and_then(|art| room.take(art.image.bytes().len() * COPIES).map(|()| art.image));
    read.map_err(|fault| fault.about(path.display()))
}

/// The files among `inputs` and the art in its folders, apart from what an earlier run wrote there.
fn pictures(inputs: &[PathBuf], art: &Path) -> Result<Vec<Found>> {
    let mut files = Vec::new();
    for input in inputs {
        if input.is_dir() {
            let is_art = |file: &Found| input::is_picture(&file.path) && !input::is_passed_over(file);
            files.extend(Finder::new(input).matches("**")?.into_iter().filter(is_art));
        } else {
            input.metadata().map_err(in_file(input))?;
            let name = composed(&input.file_name().unwrap_or_default().to_string_lossy());
            files.push(Found { name, path: input.clone(), by_wildcard: false });
        }
    }
    let output_of = |file: &Found| {
        let output = png_paths(art, [file.name.as_str()]).ok()?.pop()?.canonicalize().ok()?;
        (file.path.canonicalize().ok()? != output).then_some(output)
    };
    let outputs: HashSet<_> = files.iter().filter_map(output_of).collect();
    files.retain(|file| !(file.by_wildcard && file.path.canonicalize().is_ok_and(|path| outputs.contains(&path))));
    if files.is_empty() {
        return Err(Error::input("there are no pictures to snap"));
    }
    Ok(files)
}
