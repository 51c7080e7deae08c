//! A scene together with every prefab that it nests.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Instance, SceneFile};
use crate::rules::ASSET;
use crate::{Node, Problem, Problems, Severity, Source, code, limits};

/// A scene and its prefabs, known to have no cycle and to be within the limits.
#[derive(Clone, Debug)]
pub struct Bundle {
    /// The file that was asked for.
    pub root: Arc<SceneFile>,
    /// The prefabs that could be read, by address.
    pub prefabs: BTreeMap<String, Arc<SceneFile>>,
    /// Whether a bare position is held against the hashes on the way to it. If not, it is taken as
    /// it stands, which is how the files in some save games were expanded.
    pub checks_positions: bool,
}

impl Bundle {
    /// Reads the prefabs that `root` nests, each once. `read` gives the bytes at an address, or
    /// says why it cannot. A cycle, or a scene that is too large, gives `None`.
    pub fn gather(
        root: SceneFile,
        read: &mut dyn FnMut(&str) -> Result<Vec<u8>, String>,
        problems: &mut Problems,
    ) -> Option<Self> {
        let mut gatherer = Gatherer { read, problems, known: BTreeMap::new(), open: Vec::new() };
        let measured = gatherer.measure(&root);
        let prefabs = gatherer.known.into_iter().filter_map(|(at, known)| Some((at, known?.0)));
        problems.take(measured)?;
        Some(Self { root: Arc::new(root), prefabs: prefabs.collect(), checks_positions: true })
    }

    /// Reports each instance whose `hash` is not that of its prefab today.
    pub fn check_hashes(&self, severity: Severity, problems: &mut Problems) {
        for file in self.files() {
            for Instance { address, hash, .. } in &file.instances {
                let (Some(hash), Some(prefab)) = (*hash, self.prefabs.get(address)) else {
                    continue;
                };
                let hash = file.json.node(hash);
                if !hash.text().eq_ignore_ascii_case(prefab.hash()) {
                    let message = format!("`{address}` has changed since this instance was saved");
                    let problem = Problem { severity, ..hash.error(code::STALE_INSTANCE, message) };
                    problems
                        .push(problem.suggest("check the overrides, then save the scene again"));
                }
            }
        }
    }

    fn files(&self) -> impl Iterator<Item = &Arc<SceneFile>> {
        std::iter::once(&self.root).chain(self.prefabs.values())
    }

    /// The address in each `$asset`, in any of the files, other than those of instances.
    pub fn asset_addresses(&self) -> BTreeSet<&str> {
        let mut addresses = BTreeSet::new();
        for file in self.files() {
            let scenes = file.instances.iter().map(|instance| file.json.node(instance.scene));
            let nested: FxHashSet<_> = scenes.filter_map(|it| Some(it.get(ASSET)?.id())).collect();
            let others = file.json.strings_after(ASSET).filter(|it| !nested.contains(&it.id()));
            addresses.extend(others.filter_map(Node::as_str));
        }
        addresses
    }

    /// A scene whose one entity is an instance of this one, which is at `address`.
    pub fn instance_of(&self, address: &str) -> Option<Self> {
        let address_text = crate::Data::text(address).to_text();
        let text = format!(
            r#"{{"format": "{}", "formatVersion": {},
                "entities": [{{"instance": {{"scene": {{"$asset": {address_text}}}}}}}]}}"#,
            super::FORMAT,
            super::FORMAT_VERSION,
        );
        let root = SceneFile::read(Source::new(address, text), &mut Problems::default())?;
        let mut prefabs = self.prefabs.clone();
        prefabs.insert(root.instances.first()?.address.clone(), self.root.clone());
        Some(Self { root: Arc::new(root), prefabs, ..*self })
    }
}

/// What a file would come to if it were expanded.
#[derive(Clone, Copy)]
struct Size {
    entities: u64,
    components: u64,
    values: u64,
    bytes: u64,
    depth: usize,
}

impl Size {
    fn check(self, place: Node<'_>) -> Result<(), Problem> {
        let excess = if self.entities > limits::ENTITIES {
            format!("has more than {} entities", limits::ENTITIES)
        } else if self.components > limits::COMPONENTS {
            format!("has more than {} components", limits::COMPONENTS)
        } else if self.values > limits::VALUES {
            format!("has more than {} keys and values", limits::VALUES)
        } else if self.bytes > limits::EXPANDED_BYTES {
            format!("is more than {} GiB of text", limits::EXPANDED_BYTES >> 30)
        } else {
            return Ok(());
        };
        let message = format!("with its prefabs expanded, the scene {excess}, which is the limit");
        Err(place.error(code::LIMIT, message))
    }
}

struct Gatherer<'a> {
    read: &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>,
    problems: &'a mut Problems,
    known: BTreeMap<String, Option<(Arc<SceneFile>, Size)>>,
    /// The addresses being measured, outermost first.
    open: Vec<String>,
}

impl Gatherer<'_> {
    fn measure(&mut self, file: &SceneFile) -> Result<Size, Problem> {
        let mut size = Size {
            entities: file.entities.len() as u64,
            components: file.components.len() as u64,
            values: file.json.size() as u64,
            bytes: file.json.source().text().len() as u64,
            depth: 0,
        };
        size.check(file.json.root())?;
        for instance in &file.instances {
            let Some(inner) = self.prefab(file, instance)? else { continue };
            size.entities += inner.entities;
            size.components += inner.components;
            size.values += inner.values;
            size.bytes += inner.bytes;
            size.depth = size.depth.max(inner.depth + 1);
            size.check(file.json.node(instance.scene))?;
            if size.depth > limits::PREFAB_DEPTH {
                return Err(too_deep(file, instance));
            }
        }
        Ok(size)
    }

    fn prefab(&mut self, file: &SceneFile, instance: &Instance) -> Result<Option<Size>, Problem> {
        let (address, node) = (&instance.address, file.json.node(instance.scene));
        if let Some(known) = self.known.get(address) {
            return Ok(known.as_ref().map(|(_, size)| *size));
        }
        if let Some(first) = self.open.iter().position(|open| open == address) {
            let cycle = self.open[first..].join(" → ");
            let message = format!("a prefab contains an instance of itself: {cycle} → {address}");
            return Err(node.error(code::PREFAB_CYCLE, message));
        }
        if self.open.len() == limits::PREFAB_DEPTH {
            return Err(too_deep(file, instance));
        }
        let source = (self.read)(address)
            .map_err(|why| format!("the prefab `{address}` cannot be read: {why}"))
            .map_err(|message| node.error(code::MISSING_PREFAB, message))
            .and_then(|bytes| Source::decode(address, &bytes));
        let prefab =
            self.problems.take(source).and_then(|text| SceneFile::read(text, self.problems));
        self.open.push(address.clone());
        let size = prefab.as_ref().map(|prefab| self.measure(prefab)).transpose()?;
        self.open.pop();
        self.known.insert(address.clone(), prefab.map(Arc::new).zip(size));
        Ok(size)
    }
}

fn too_deep(file: &SceneFile, instance: &Instance) -> Problem {
    let message = format!("prefabs are nested past the limit of {} deep", limits::PREFAB_DEPTH);
    file.json.node(instance.scene).error(code::LIMIT, message)
}
