//! Paths as manifests and generated source hold them. This works on text, so that Windows paths
//! mean the same, and can be tested, on every system.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// With `/` between folders, and without the `\\?\` that Windows puts before long and real paths.
pub fn portable(path: &str) -> String {
    let path = path.replace('\\', "/");
    match (path.strip_prefix("//?/UNC/"), path.strip_prefix("//?/")) {
        (Some(share), _) => format!("//{share}"),
        (_, Some(drive)) => drive.into(),
        _ => path,
    }
}

/// A portable path's root, which is `/`, `C:/`, `//server/share/` or nothing, and the rest.
pub fn split_root(path: &str) -> (&str, &str) {
    let len = match path.as_bytes() {
        [b'/', b'/', server, ..] if *server != b'/' => {
            path.match_indices('/').nth(3).map_or(path.len(), |(slash, _)| slash + 1)
        }
        [b'/', ..] => 1,
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => 3,
        _ => 0,
    };
    path.split_at(len)
}

/// The way from a folder to a file, both given as [`real`] paths. On another drive or share it is
/// the file's whole path.
pub fn route(folder: &Path, file: &Path) -> String {
    let [folder, file] = [folder, file].map(|path| portable(&path.to_string_lossy()));
    let [(folder_root, from), (file_root, to)] = [&folder, &file].map(|path| split_root(path));
    if !folder_root.trim_end_matches('/').eq_ignore_ascii_case(file_root.trim_end_matches('/')) {
        return file;
    }
    let [from, to] = [from, to].map(|path| Vec::from_iter(path.split('/').filter(|part| !part.is_empty())));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

/// A portable path's file name with no extension, which is what `{stem}` stands for.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A portable path with each `folder/..` taken out, so that two ways to one file compare equal.
pub fn direct(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        if part == ".." && parts.last().is_some_and(|&last| last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

/// The absolute path with its links followed, as far as it exists.
pub fn real(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (fs::canonicalize(&path), path.parent(), path.file_name()) {
        (Err(_), Some(parent), Some(name)) => Ok(real(parent)?.join(name)),
        (outcome, ..) => outcome,
    }
}

/// The folder that holds a file, which is empty for the working directory.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_is_relative_within_a_drive_or_share_and_whole_across_them() {
        let long = "folder/".repeat(50) + "a.png";
        let cases = [
            ("/game/assets", "/game/art/a.png", "../art/a.png"),
            ("/", "/a.png", "a.png"),
            (r"\\?\C:\game", r"\\?\C:\game\art\a.png", "art/a.png"),
            (r"c:\game\assets", r"\\?\C:\art\a.png", "../../art/a.png"),
            (r"\\?\C:\game", r"\\?\D:\art\a.png", "D:/art/a.png"),
            (r"\\?\C:\game", r"\\?\UNC\nas\art\a.png", "//nas/art/a.png"),
            (r"\\?\UNC\nas\art", r"\\nas\art\blue\a.png", "blue/a.png"),
            (r"\\nas\art\game", r"\\nas\other\a.png", "//nas/other/a.png"),
            (r"\\?\C:\", &format!(r"\\?\C:\{}", long.replace('/', r"\")), &long),
        ];
        for (folder, file, expected) in cases {
            assert_eq!(route(Path::new(folder), Path::new(file)), expected);
        }
    }

    #[test]
    fn a_pattern_starts_at_its_drive_or_share() {
        let cases = [
            (r"art\*.png", ("", "art/*.png")),
            ("/art/*.png", ("/", "art/*.png")),
            (r"D:\art\*.png", ("D:/", "art/*.png")),
            (r"\\?\D:\art\*.png", ("D:/", "art/*.png")),
            (r"\\nas\art\**\*.png", ("//nas/art/", "**/*.png")),
            (r"\\?\UNC\nas\art\a.png", ("//nas/art/", "a.png")),
        ];
        for (pattern, expected) in cases {
            assert_eq!(split_root(&portable(pattern)), expected);
        }
    }
}
