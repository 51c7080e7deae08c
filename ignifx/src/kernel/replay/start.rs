//! What the first frame of a recording begins from.

use serde::{Deserialize, Serialize};

use crate::capture::{Bytes, Data};
use crate::snapshot::Listing;
use crate::{Result, World};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::kernel) struct Start {
    pub(super) game: Option<String>,
    /// A save game. Without one, it is the app as it was built.
    pub save: Option<Bytes>,
    pub seed: u64,
    /// Whether scripts waited for the first frame to wake, as in an app that can be edited.
    pub holds_scripts: bool,
    pub opening: LaunchOptions,
    /// The size from which saves went to the background, if any did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub background_from: Option<u64>,
    /// Whether its tables shrank after a peak, which decides the next handles.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shrinks: bool,
    /// The setup of the app's input source.
    #[serde(flatten)]
    pub(super) input: Data,
    #[serde(default, skip_serializing_if = "Listing::is_empty")]
    pub(super) save_folder: Listing,
}

/// What the command line chose for a recorded run, so that its replay can choose the same.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LaunchOptions {
    /// The scene that it started in, as that was typed.
    pub scene: Option<String>,
    /// Whether components of unknown types were kept.
    pub keep_unknown: bool,
}

impl Start {
    pub fn of(world: &mut World, opening: LaunchOptions) -> Result<Self> {
        let is_as_built = world.time().frame_count() == 0 && world.saving.replacements == 0;
        let save = (!is_as_built).then(|| world.save_bytes_with(f32::INFINITY)).transpose()?;
        let files = &world.saving.files;
        Ok(Self {
            game: world.saving.game_id.clone(),
            save: save.map(Bytes),
            seed: world.uids.seed(),
            holds_scripts: world.stack_status.holds_scripts,
            opening,
            background_from: world.saving.background.from,
            shrinks: world.__shrinks_after_peaks(),
            input: world.saving.input_source.map_or(Ok(Data::Null), |it| (it.setup)(world))?,
            save_folder: if is_as_built { files.first_listing().clone() } else { files.listing() },
        })
    }
}
