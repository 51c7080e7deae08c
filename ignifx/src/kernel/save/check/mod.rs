//! Telling the developer, before a patch ships, what it would do to players' saves.
//!
//! No rule of loading is repeated here. A real save is really loaded. For a manifest, values are
//! made up from the shapes of the old build, and given to the code that loads.
//!
//! | Where | Its part |
//! | --- | --- |
//! | [`manifest`], [`text`], [`parse`] | All that a save of one build can hold, and its file |
//! | [`samples`] | The values that an old shape stands for |
//! | [`compare`], [`fields`] | Checks this build against a manifest |
//! | `coroutines/dry_run.rs` | Lists and checks the coroutines |
//! | `snapshot/trial.rs` | Loads a real save |
//! | [`report`] | What is found |

mod compare;
mod fields;
pub(in crate::kernel) mod manifest;
mod parse;
mod report;
pub(in crate::kernel) mod samples;
mod text;

use std::path::Path;

use self::manifest::Manifest;
pub use self::report::{Finding, PatchReport, Verdict};
use super::snapshot::{Listing, Sandbox, read_save_or_text};
use crate::{App, AppBuilder, Code, Error, Result, host};

impl App {
    /// The save manifest of this build: a text that lists all that a save of it can hold. Commit it
    /// at each release, for [`check_manifest`](Self::check_manifest).
    ///
    /// # Errors
    /// If a type's `Default` panics.
    pub fn save_manifest(&mut self) -> Result<String> {
        self.between_frames(|world| world.catch_panics(|world| Ok(Manifest::of(world).to_string())))
    }

    /// What this build would do with the saves of the one that wrote `manifest`. The game is left
    /// as it is.
    ///
    /// ```
    /// # use ignifx::prelude::*;
    /// # let released = App::headless().save_manifest()?;
    /// let report = App::headless().check_manifest(&released)?;
    /// assert!(report.passes(), "{report}");
    /// # Ok::<(), ignifx::Error>(())
    /// ```
    ///
    /// # Errors
    /// IGX-2838 if the text is damaged, IGX-2803 if its format is newer, and IGX-2809 if it is
    /// another game's.
    pub fn check_manifest(&mut self, manifest: &str) -> Result<PatchReport> {
        let manifest = Manifest::parse(manifest)?;
        self.between_frames(|world| {
            world.check_game_id(manifest.game.as_deref(), "save manifest")?;
            world.catch_panics(|world| compare::check(&manifest, world))
        })
    }
}

/// A game that is built only to try saves on. It runs no frame and no teardown, and its save folder
/// is an empty temporary one.
///
/// ```no_run
/// # use ignifx::prelude::*;
/// let mut check = ignifx::snapshot::PatchCheck::new(App::builder())?;
/// for file in ["releases/1.0.manifest", "releases/boss-fight.save"] {
///     let report = check.against(file)?;
///     assert!(report.passes(), "{file}: {report}");
/// }
/// # Ok::<(), ignifx::Error>(())
/// ```
pub struct PatchCheck(App);

opaque_debug!(PatchCheck);

impl PatchCheck {
    /// Builds the game, without its start scene or initial state.
    ///
    /// # Errors
    /// As [`AppBuilder::build`].
    pub fn new(game: AppBuilder) -> Result<Self> {
        let game = host::start_in(game, None).configure(|world| {
            let files = &mut world.saving.files;
            files.sandbox = Some(Sandbox::new(files.folder(), Listing::default(), []));
            world.assets().set_blocking(true);
        });
        game.build().map(Self)
    }

    /// As [`App::save_manifest`].
    ///
    /// # Errors
    /// As that.
    pub fn save_manifest(&mut self) -> Result<String> {
        self.0.save_manifest()
    }

    /// What a load of this save would do, or of any save that this manifest describes. A relative
    /// `path` starts from the working folder.
    ///
    /// # Errors
    /// If the file is unreadable, damaged, too new or another game's.
    pub fn against(&mut self, path: impl AsRef<Path>) -> Result<PatchReport> {
        let path = path.as_ref();
        let report = read_save_or_text(path).and_then(|(bytes, is_save)| match is_save {
            true => self.0.between_frames(|world| world.try_save(&bytes)),
            false => self.0.check_manifest(as_text(&bytes)?),
        });
        report.map_err(|error| error.at(path.display()))
    }
}

fn as_text(bytes: &[u8]) -> Result<&str> {
    let letters = Vec::from_iter(bytes.iter().copied().filter(|&byte| byte != 0));
    if !String::from_utf8_lossy(&letters).contains(text::HEADER) {
        let message = "this is neither an ignifx save game nor a save manifest";
        return Err(Error::new(Code::BAD_SAVE_FILE, message));
    }
    str::from_utf8(bytes).map_err(|cause| {
        let lines = bytes[..cause.valid_up_to()].split(|&byte| byte == b'\n');
        parse::damaged(lines.count(), "it is not UTF-8")
    })
}

impl Drop for PatchCheck {
    fn drop(&mut self) {
        // The teardown of a player's game may write files, or talk to a server.
        self.0.skip_teardown();
    }
}
