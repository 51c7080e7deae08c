//! Reads the files, and groups their values by component type and field, so that one constant can
//! check each group.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ignifx_format::address::{MEMORY, fold, normalize};
use ignifx_format::const_json::{Encoded, Encoder, Label, Link};
use ignifx_format::json::NodeId;
use ignifx_format::limits::LISTED_BY_COMPILER;
use ignifx_format::rules::{ASSET, COMPONENT, ENTITY};
use ignifx_format::scene::{self, Bundle, Component, Entity, Expansion, SceneFile};
use ignifx_format::{Node, Problem, Problems, Source, code};

use super::folder::{Folder, is_no_scene};
use super::input::Input;

/// A type id, by its place in [`Survey::types`].
pub(super) type TypeIndex = usize;
/// A type, and the version of its schema that a file was written for.
pub(super) type Versioned = (TypeIndex, u32);

pub(super) struct Survey<'i> {
    pub(super) input: &'i Input,
    pub(super) folder: Folder,
    /// What is wrong whatever the types are.
    pub(super) problems: Vec<String>,
    /// Each type id, and the places that use it.
    pub(super) types: Vec<(String, Vec<String>)>,
    /// The places that ask for a version after the first.
    pub(super) versions: BTreeMap<Versioned, Vec<String>>,
    /// Types that share an entity: the place of the second, and the entity's name.
    pub(super) pairs: BTreeMap<(TypeIndex, TypeIndex), Vec<(String, String)>>,
    pub(super) keys: BTreeMap<Versioned, Keys>,
    pub(super) columns: BTreeMap<ColumnKey, Column>,
    type_indices: HashMap<String, TypeIndex>,
    /// What has been taken from each file, which its other instances would only repeat.
    done: HashSet<(String, NodeId)>,
    /// What each asset address leads to.
    assets: HashMap<String, Link<String>>,
    /// The scenes and prefabs to go through. Fields that name more add to it.
    files: Vec<String>,
}

/// The keys of one type's `props`.
#[derive(Default)]
pub(super) struct Keys {
    pub(super) all: BTreeSet<String>,
    pub(super) encoder: Encoder,
    pub(super) objects: Vec<Encoded>,
    /// How many objects have had each list of keys.
    counts: HashMap<String, usize>,
}

/// What one constant checks. The parts of a field share one, so that they make one error.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ColumnKey {
    pub(super) owner: Versioned,
    field: String,
    is_part: bool,
    pub(super) is_override: bool,
}

/// Every value that is given for one field.
#[derive(Default)]
pub(super) struct Column {
    pub(super) encoder: Encoder,
    /// By the keys that lead to their place.
    pub(super) values: BTreeMap<Vec<String>, Vec<Encoded>>,
    /// The types of the components that they refer to.
    pub(super) targets: Vec<TypeIndex>,
}

/// Where a value's references resolve.
#[derive(Clone, Copy)]
struct Origin<'a> {
    expansion: &'a Expansion<'a>,
    scope: u32,
    /// The scope of the instance, for an override.
    instance: Option<u32>,
}

impl<'i> Survey<'i> {
    pub(super) fn of(input: &'i Input, folder: Folder, address: &str) -> Self {
        let mut survey = Self {
            input,
            folder,
            problems: Vec::new(),
            types: Vec::new(),
            versions: BTreeMap::new(),
            pairs: BTreeMap::new(),
            keys: BTreeMap::new(),
            columns: BTreeMap::new(),
            type_indices: HashMap::new(),
            done: HashSet::new(),
            assets: HashMap::new(),
            files: vec![address.to_owned()],
        };
        let (mut next, mut reported) = (0, HashSet::new());
        while let Some(address) = survey.files.get(next).cloned() {
            let mut problems = Problems::default();
            survey.file(&address, &mut problems);
            let worded = problems.into_sorted().into_iter().map(|problem| {
                format!("IGX-{:04}: {}{}", problem.code, survey.folder.shown, problem.located())
            });
            survey.problems.extend(worded.filter(|text| reported.insert(text.clone())));
            next += 1;
        }
        survey
    }

    fn file(&mut self, address: &str, problems: &mut Problems) -> Option<()> {
        let source = (self.folder.read(address))
            .map_err(|why| Problem::in_file(code::MISSING_PREFAB, address, why))
            .and_then(|bytes| Source::decode(address, &bytes));
        let file = SceneFile::read(problems.take(source)?, problems)?;
        let bundle = Bundle::gather(file, &mut |address| self.folder.read(address), problems)?;
        let expansion = bundle.expand(problems);
        expansion.entities.iter().for_each(|entity| self.entity(&expansion, entity));
        Some(())
    }

    fn entity(&mut self, expansion: &Expansion<'_>, entity: &Entity<'_>) {
        let mut earlier: Vec<TypeIndex> = Vec::new();
        for index in entity.components.clone() {
            let component = &expansion.components[index as usize];
            let id = expansion.type_node(component);
            let Some(ty) = self.type_index(id) else { continue };
            let place = id.place(&self.folder.shown);
            // Two ids are one type if either is an old one, which a type from `types` has not.
            let is_given = |ty: TypeIndex| self.input.type_of(&self.types[ty].0).is_some();
            for other in earlier.iter().filter(|it| **it == ty || !is_given(**it) && !is_given(ty))
            {
                let name = entity.name().to_owned();
                note(self.pairs.entry((*other, ty)).or_default(), (place.clone(), name));
            }
            if !earlier.contains(&ty) {
                earlier.push(ty);
            }
            note(&mut self.types[ty].1, place);
            self.component(expansion, component, ty);
        }
    }

    /// `None` for a type that is not to be checked.
    fn type_index(&mut self, id: Node<'_>) -> Option<TypeIndex> {
        if self.input.skips(id.text()) {
            return None;
        }
        Some(*self.type_indices.entry(id.text().to_owned()).or_insert_with(|| {
            self.types.push((id.text().to_owned(), Vec::new()));
            self.types.len() - 1
        }))
    }

    fn component(&mut self, expansion: &Expansion<'_>, component: &Component<'_>, ty: TypeIndex) {
        let (entry, scope) = (expansion.component_entry(component), component.scope);
        let (id, owner) = (expansion.type_node(component), (ty, entry.schema_version));
        if self.is_new(id) {
            self.version(owner, id);
            if let Some(props) = entry.props.map(|props| expansion.file(scope).json.node(props)) {
                self.props(owner, props, Origin { expansion, scope, instance: None });
            }
        }
        for patch in &component.patches {
            if self.is_new(patch.path) {
                let owner = (ty, patch.schema_version);
                if owner.1 != entry.schema_version {
                    self.version(owner, patch.path);
                }
                let origin =
                    Origin { expansion, scope: patch.scope, instance: Some(patch.instance) };
                self.value(owner, patch.keys.to_vec(), patch.path, patch.value, origin);
            }
        }
    }

    fn is_new(&mut self, node: Node<'_>) -> bool {
        self.done.insert((node.source().name().to_owned(), node.id()))
    }

    fn version(&mut self, owner: Versioned, node: Node<'_>) {
        if owner.1 > 1 {
            note(self.versions.entry(owner).or_default(), node.place(&self.folder.shown));
        }
    }

    fn props(&mut self, owner: Versioned, props: Node<'_>, origin: Origin<'_>) {
        let (mut names, mut seen) = (Vec::new(), HashSet::new());
        for (key, value) in props.members().into_iter().flatten() {
            // The parser has reported a key that is repeated letter for letter.
            if seen.insert(key.text()) {
                names.push(key.text());
                self.value(owner, vec![key.text().to_owned()], key, Some(value), origin);
            }
        }
        if names.len() < 2 {
            return;
        }
        let new = || Keys { encoder: Encoder::new(&self.folder.shown), ..Keys::default() };
        let keys = self.keys.entry(owner).or_insert_with(new);
        let count = keys.counts.entry(names.join("\n")).or_default();
        if *count < LISTED_BY_COMPILER {
            *count += 1;
            keys.all.extend(names.into_iter().map(str::to_owned));
            keys.objects.push(keys.encoder.keys(props));
        }
    }

    fn value(
        &mut self,
        owner: Versioned,
        keys: Vec<String>,
        key: Node<'_>,
        value: Option<Node<'_>>,
        origin: Origin<'_>,
    ) {
        let label = Label { key: Some(key), path: &keys.join(".") };
        let (field, is_part) = (keys[0].clone(), keys.len() > 1);
        let column_key =
            ColumnKey { owner, field, is_part, is_override: origin.instance.is_some() };
        let new = || Column { encoder: Encoder::new(&self.folder.shown), ..Column::default() };
        let mut column = self.columns.remove(&column_key).unwrap_or_else(new);
        let Column { encoder, values, targets } = &mut column;
        values.entry(keys).or_default().push(match value {
            Some(value) => encoder.value(value, label, &mut |it| self.follow(it, origin, targets)),
            None => encoder.key(label),
        });
        self.columns.insert(column_key, column);
    }

    /// Where an object leads, if it has the shape of a reference. Whether it is one is up to the
    /// field's type.
    fn follow(
        &mut self,
        object: Node<'_>,
        Origin { expansion, scope, instance }: Origin<'_>,
        targets: &mut Vec<TypeIndex>,
    ) -> Option<Link<String>> {
        let target_of = |key| Some((key, object.as_reference(key).ok()??));
        let (key, target) = [ENTITY, COMPONENT, ASSET].into_iter().find_map(target_of)?;
        if key == ASSET {
            return Some(self.asset(object, target));
        }
        let found = expansion.resolve(scope, instance, target, key == ENTITY);
        if let (Ok(Some(_)), Some((why, fix))) =
            (&found, expansion.unchecked_position(scope, instance, target))
        {
            return Some(Link::Broken(code::STALE_INSTANCE, format!("{why}; {fix}")));
        }
        let component = match found {
            Ok(Some(index)) if key == COMPONENT => &expansion.components[index as usize],
            Ok(_) => return Some(Link::Valid),
            Err((why, hint)) => {
                let hint = hint.map_or_else(String::new, |hint| format!("; {hint}"));
                return Some(Link::Broken(code::UNRESOLVED, format!("leads nowhere: {why}{hint}")));
            }
        };
        let Some(ty) = self.type_index(expansion.type_node(component)) else {
            return Some(Link::Valid);
        };
        let index = targets.iter().position(|it| *it == ty).unwrap_or_else(|| {
            targets.push(ty);
            targets.len() - 1
        });
        Some(Link::Component(index as u32, target.to_owned()))
    }

    fn asset(&mut self, object: Node<'_>, written: &str) -> Link<String> {
        let address = match scene::address(object, written) {
            Ok(address) => normalize(&address).unwrap_or(address),
            Err(Problem { code, message, suggestion, .. }) => {
                let fix = suggestion.unwrap_or_default();
                return Link::Broken(code, format!("has no asset: {message}; {fix}"));
            }
        };
        if address.starts_with(MEMORY) || self.input.skips(&address) {
            return Link::Valid;
        }
        let link = self.assets.entry(address).or_insert_with_key(|address| {
            let (file, size) = match self.folder.find(address) {
                Ok(found) => found,
                Err(why) => return Link::Broken(code::UNRESOLVED, format!("has no asset: {why}")),
            };
            if [".scene.json", ".prefab.json"].iter().any(|it| fold(address).ends_with(it)) {
                if !self.files.contains(address) {
                    self.files.push(address.clone());
                }
            } else if is_no_scene(&file, size) {
                return Link::NoScene(address.clone());
            }
            Link::Valid
        });
        link.clone()
    }
}

/// Adds a place to those that an error would list.
fn note<T: PartialEq>(places: &mut Vec<T>, place: T) {
    if places.len() < LISTED_BY_COMPILER && !places.contains(&place) {
        places.push(place);
    }
}
