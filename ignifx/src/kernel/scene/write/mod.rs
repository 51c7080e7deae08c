//! Writes a scene as a file. Nothing here changes the world.

mod comments;
mod diff;
mod entity;
mod instance;
mod moves;
mod preserved;
mod value;
mod verify;
mod writer;

use std::path::Path;

use ignifx_format::scene::{FORMAT, FORMAT_VERSION, keys};
use ignifx_format::{Comments, Data, Json};
pub(in crate::kernel) use value::Encoder;
pub(super) use writer::CachedSource;
use writer::SceneWriter;

use super::SaveOptions;
use super::problem::log;
use crate::platform::atomic;
use crate::{AsEntity, ComponentId, Result, Scene, World};

impl World {
    /// Writes the scene to a file, atomically: a failure or a crash leaves the earlier file whole.
    ///
    /// # Errors
    /// As [`scene_to_text`](Self::scene_to_text); IGX-0302 if the file is a prefab that the scene
    /// has an instance of; whatever would keep the new file from loading, such as IGX-0301 for a
    /// prefab that is gone; and IGX-2304 if it cannot be written.
    pub fn save_scene(&self, scene: Scene, path: impl AsRef<Path>) -> Result {
        self.save_scene_with(scene, path, SaveOptions::new())
    }

    /// As [`save_scene`](Self::save_scene), with options.
    ///
    /// # Errors
    /// As `save_scene`.
    pub fn save_scene_with(
        &self,
        scene: Scene,
        path: impl AsRef<Path>,
        options: SaveOptions,
    ) -> Result {
        let text = self.text_to_save(scene, path.as_ref(), options)?;
        let path = self.scene_destination(path.as_ref())?;
        atomic::write(&path, text.as_bytes()).map(|()| self.note_scene_written(scene, &path))
    }

    /// The scene's text, if it would load from `path`.
    pub(in crate::kernel) fn text_to_save(
        &self,
        scene: Scene,
        path: &Path,
        options: SaveOptions,
    ) -> Result<String> {
        let text = self.scene_to_text_with(scene, options)?;
        let verified = self.verify_save(scene, path, &text).map(|()| text);
        verified.map_err(|error| error.at(format_args!("cannot save to {}", path.display())))
    }

    /// The scene as canonical text. Loading that and saving again gives the same bytes.
    ///
    /// A component with no type id is left out, and a reference to something outside the scene is
    /// written as `null`, each with a warning.
    ///
    /// # Errors
    /// IGX-0601 or IGX-0606 for a value that could not be loaded again, naming the entity and the
    /// field; IGX-0101 if the scene is unloaded; IGX-2002 if one of its scripts is running, so from
    /// a callback save through [`defer`](Self::defer).
    pub fn scene_to_text(&self, scene: Scene) -> Result<String> {
        self.scene_to_text_with(scene, SaveOptions::new())
    }

    /// As [`scene_to_text`](Self::scene_to_text), with options.
    ///
    /// # Errors
    /// As `scene_to_text`.
    pub fn scene_to_text_with(&self, scene: Scene, options: SaveOptions) -> Result<String> {
        self.check_scene_open(scene)?;
        let mut writer = SceneWriter::new(self, self.roots(scene).collect(), options.flatten);
        let entities = Data::List(writer.write_entries()?);
        log(&writer.warnings.borrow());

        let record = self.scene_state.files.get(&scene);
        let from_header = |key| record?.get(key).map(Data::from);
        let values = [
            Some(Data::text(FORMAT)),
            Some(Data::number(FORMAT_VERSION)),
            from_header("engineVersion"),
            self.scene_name(scene).map(Data::text),
            from_header("settings"),
            Some(entities),
        ];
        let mut file = members(keys::FILE, values);
        let Some(header) = record.and_then(|record| record.header.as_ref()).map(Json::root) else {
            return Ok(Data::Object(file).to_text());
        };
        let unknown = keys::unknown(header, &keys::FILE);
        file.extend(unknown.map(|(key, value)| (key.to_owned().into(), value.into())));
        Ok(comments::carry_entry(&mut Comments::of(header), header, file).to_text())
    }

    /// One component as it would stand in a scene file.
    ///
    /// # Errors
    /// IGX-0204 if its type has no id, and otherwise as [`scene_to_text`](Self::scene_to_text).
    pub fn component_to_text(&self, component: impl Into<ComponentId>) -> Result<String> {
        let id = self.living_component(component.into())?;
        let writer = SceneWriter::for_subtree(self, self.living(self.entity_of(id))?, true);
        Ok(writer.component(id)?.to_text())
    }

    /// The paths of the overrides that saving would write for the instance that the entity is in.
    ///
    /// # Errors
    /// IGX-2307 if it is in none, and otherwise as [`scene_to_text`](Self::scene_to_text).
    pub fn overrides(&self, entity: impl AsEntity) -> Result<Vec<String>> {
        let root = self.instance_root(self.living(entity)?)?;
        let writer = SceneWriter::for_subtree(self, root, false);
        let overrides = writer.instance_origin(root).map(|origin| writer.overrides(origin));
        let path = |item: &Data| match item.get("path")? {
            Data::Text(path) => Some(path.clone()),
            _ => None,
        };
        Ok(overrides.transpose()?.iter().flatten().filter_map(path).collect())
    }
}

type Members = Vec<(std::borrow::Cow<'static, str>, Data)>;

/// The members that have a value.
fn members<const N: usize>(keys: [&'static str; N], values: [Option<Data>; N]) -> Members {
    keys.into_iter().zip(values).filter_map(|(key, value)| Some((key.into(), value?))).collect()
}
