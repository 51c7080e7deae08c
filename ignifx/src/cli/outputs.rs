//! The files that `run` is to write, which are checked before the game starts.

use std::fs;
use std::path::Path;

use super::args::Run;
use crate::scene::{check_writable, real_path, unwritable};
use crate::{Code, Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::cli) enum Kind {
    Scene,
    SaveGame,
    Recording,
    #[cfg(feature = "window")]
    Picture,
}

/// An argument's name, and what it names.
type File<'a> = (&'static str, Kind, &'a Path);

/// Refuses an output that cannot be written, or would replace another kind of file of this run.
pub(super) fn check(options: &Run) -> Result {
    let scene_file = options.save_scene.as_deref().filter(|path| *path != "-");
    let outputs = given([
        ("--save-scene", Kind::Scene, scene_file),
        ("--save-game", Kind::SaveGame, options.save_game.as_deref()),
        ("--record", Kind::Recording, options.record.as_deref()),
        #[cfg(feature = "window")]
        ("--screenshot", Kind::Picture, options.screenshot.as_deref()),
    ]);
    let inputs = given([
        ("SCENE", Kind::Scene, options.scene.as_deref()),
        ("--load-game", Kind::SaveGame, options.load_game.as_deref()),
        ("--replay", Kind::Recording, options.replay.as_deref()),
    ]);
    for &(argument, kind, path) in &outputs {
        if let (Kind::SaveGame | Kind::Recording, Some(folder)) = (kind, path.parent()) {
            fs::create_dir_all(folder).map_err(|cause| unwritable(path, cause).at(argument))?;
        }
        check_writable(path).map_err(|error| error.at(argument))?;
        let clashes = |other: &&File| other.1 != kind && real_path(other.2) == real_path(path);
        if let Some((other, ..)) = inputs.iter().chain(&outputs).find(clashes)
            && !is_stream(path)
        {
            let message = format!("{argument} and {other} are both {}", path.display());
            return Err(Error::new(Code::WRITE_FAILED, message));
        }
    }
    Ok(())
}

/// Whether it is a pipe or a device, which takes what it is given once.
pub(super) fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| !it.is_file())
}

fn given<'a>(
    all: impl IntoIterator<Item = (&'static str, Kind, Option<&'a Path>)>,
) -> Vec<File<'a>> {
    all.into_iter().filter_map(|(argument, kind, path)| Some((argument, kind, path?))).collect()
}
