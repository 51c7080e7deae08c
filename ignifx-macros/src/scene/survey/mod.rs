//! Reads the files, and groups their values by component type and field, so that one constant can
//! check each group.

mod references;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use ignifx_format::address::fold;
use ignifx_format::const_json::{Encoded, Encoder, Label, Link};
use ignifx_format::data::{DataFile, endings, is_version_key};
use ignifx_format::json::NodeId;
use ignifx_format::limits::LISTED_BY_COMPILER;
use ignifx_format::scene::{Bundle, Component, Entity, Expansion, SceneFile};
use ignifx_format::{Node, Problem, Problems, Source, code};
use references::Origin;

use super::folder::Folder;
use super::input::Input;

/// A type, by its place in [`Survey::types`].
pub(super) type TypeIndex = usize;
/// A type, and the version of its schema that a file was written for.
pub(super) type Versioned = (TypeIndex, u32);

pub(super) struct Survey<'i> {
    pub(super) input: &'i Input,
    pub(super) folder: Folder,
    /// What is wrong whatever the types are.
    pub(super) problems: Vec<String>,
    pub(super) types: Vec<UsedType>,
    /// The places that ask for a version after the first.
    pub(super) versions: BTreeMap<Versioned, Vec<String>>,
    /// Types that share an entity: the place of the second, and the entity's name.
    pub(super) pairs: BTreeMap<(TypeIndex, TypeIndex), Vec<(String, String)>>,
    pub(super) keys: BTreeMap<Versioned, Keys>,
    pub(super) columns: BTreeMap<ColumnKey, Column>,
    type_indices: HashMap<(TypeName, Option<TypeIndex>), TypeIndex>,
    /// The data type by way of whose file the survey has come to the present one.
    within: Option<TypeIndex>,
    /// What has been taken from each file, which its other instances would only repeat.
    done: HashSet<(String, NodeId)>,
    /// What each asset address leads to.
    assets: HashMap<String, Link<String>>,
    /// The scenes and prefabs to go through. Fields that name more add to it.
    files: Vec<String>,
    /// Likewise, the files that are data files if some type has their extension.
    data_files: VecDeque<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum TypeName {
    /// A component's type id.
    Id(String),
    /// What may be the extension of a `#[data]` type, longest first.
    Endings(Vec<String>),
}

/// A macro cannot know whether a file is a data file. So whatever it finds in one, or by way of
/// one, counts only if the compiler finds the data type.
pub(super) struct UsedType {
    pub(super) name: TypeName,
    /// The data type without which this one is not checked.
    pub(super) within: Option<TypeIndex>,
    /// Where a type id is written.
    pub(super) places: Vec<String>,
    /// What is wrong with the files of a data type, and with those that they name.
    pub(super) problems: Vec<String>,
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
            within: None,
            files: vec![address.to_owned()],
            data_files: VecDeque::new(),
        };
        let (mut next, mut reported) = (0, HashSet::new());
        loop {
            let mut problems = Problems::default();
            // Scenes go first, so that each is checked on as few conditions as it can be.
            if let Some(address) = survey.files.get(next).cloned() {
                survey.file(&address, &mut problems);
                next += 1;
            } else if let Some(address) = survey.data_files.pop_front() {
                survey.data_file(&address, &mut problems);
            } else {
                return survey;
            }
            let worded = problems.into_sorted().into_iter().map(|problem| {
                format!("IGX-{:04}: {}{}", problem.code, survey.folder.shown, problem.located())
            });
            let new = worded.filter(|text| reported.insert(text.clone()));
            match survey.within {
                Some(ty) => new.for_each(|text| note(&mut survey.types[ty].problems, text)),
                None => survey.problems.extend(new),
            }
        }
    }

    fn data_file(&mut self, address: &str, problems: &mut Problems) -> Option<()> {
        let name = TypeName::Endings(endings(&fold(address)).map(str::to_owned).collect());
        let ty = self.index_of(name, None);
        self.within = Some(ty);
        let file = DataFile::read(self.source(address, problems)?, problems)?;
        self.version((ty, file.version), file.version_node());
        self.props((ty, file.version), file.json.root(), None);
        Some(())
    }

    fn source(&mut self, address: &str, problems: &mut Problems) -> Option<Arc<Source>> {
        let source = (self.folder.read(address))
            .map_err(|why| Problem::in_file(code::MISSING_PREFAB, address, why))
            .and_then(|bytes| Source::decode(address, &bytes));
        problems.take(source)
    }

    fn file(&mut self, address: &str, problems: &mut Problems) -> Option<()> {
        let file = SceneFile::read(self.source(address, problems)?, problems)?;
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
            let is_given = |ty: TypeIndex| self.input.type_of(&self.types[ty].name).is_some();
            for other in earlier.iter().filter(|it| **it == ty || !is_given(**it) && !is_given(ty))
            {
                let name = entity.name().to_owned();
                note(self.pairs.entry((*other, ty)).or_default(), (place.clone(), name));
            }
            if !earlier.contains(&ty) {
                earlier.push(ty);
            }
            note(&mut self.types[ty].places, place);
            self.component(expansion, component, ty);
        }
    }

    /// `None` for a type that is not to be checked.
    fn type_index(&mut self, id: Node<'_>) -> Option<TypeIndex> {
        let id = Some(id.text()).filter(|id| !self.input.skips(id))?;
        Some(self.index_of(TypeName::Id(id.to_owned()), self.within))
    }

    fn index_of(&mut self, name: TypeName, within: Option<TypeIndex>) -> TypeIndex {
        *self.type_indices.entry((name.clone(), within)).or_insert_with(|| {
            self.types.push(UsedType { name, within, places: Vec::new(), problems: Vec::new() });
            self.types.len() - 1
        })
    }

    fn component(&mut self, expansion: &Expansion<'_>, component: &Component<'_>, ty: TypeIndex) {
        let (entry, scope) = (expansion.component_entry(component), component.scope);
        let (id, owner) = (expansion.type_node(component), (ty, entry.schema_version));
        if self.is_new(id) {
            self.version(owner, id);
            if let Some(props) = entry.props.map(|props| expansion.file(scope).json.node(props)) {
                self.props(owner, props, Some(Origin { expansion, scope, instance: None }));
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
                self.value(owner, patch.keys.to_vec(), patch.path, patch.value, Some(origin));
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

    /// A data file has no `origin`.
    fn props(&mut self, owner: Versioned, props: Node<'_>, origin: Option<Origin<'_>>) {
        let (mut names, mut seen) = (Vec::new(), HashSet::new());
        for (key, value) in props.members().into_iter().flatten() {
            // The parser has reported a key that is repeated letter for letter.
            if seen.insert(key.text()) && (origin.is_some() || !is_version_key(key.text())) {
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
        origin: Option<Origin<'_>>,
    ) {
        let label = Label { key: Some(key), path: &keys.join(".") };
        let (field, is_part) = (keys[0].clone(), keys.len() > 1);
        let column_key = ColumnKey {
            owner,
            field,
            is_part,
            is_override: origin.is_some_and(|it| it.instance.is_some()),
        };
        let encoder = if origin.is_some() { Encoder::new } else { Encoder::for_tables };
        let new = || Column { encoder: encoder(&self.folder.shown), ..Column::default() };
        let mut column = self.columns.remove(&column_key).unwrap_or_else(new);
        let Column { encoder, values, targets } = &mut column;
        values.entry(keys).or_default().push(match value {
            Some(value) => encoder.value(value, label, &mut |it| self.follow(it, origin, targets)),
            None => encoder.key(label),
        });
        self.columns.insert(column_key, column);
    }
}

/// Adds a place to those that an error would list.
fn note<T: PartialEq>(places: &mut Vec<T>, place: T) {
    if places.len() < LISTED_BY_COMPILER && !places.contains(&place) {
        places.push(place);
    }
}
