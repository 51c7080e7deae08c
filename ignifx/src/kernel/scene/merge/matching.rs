//! Finds which entities and components of a new version of a file are those of the old one.

use std::ptr::from_ref;

use glam::Vec3;
use ignifx_format::json::NodeId;
use ignifx_format::scene::{EntityEntry, Expansion, SceneFile};
use ignifx_format::{Data, Problems};
use rustc_hash::FxHashMap;

use super::pairing::{Pairs, Side};
use crate::scene::plan::Plan;

/// By their indices in the two plans.
pub(super) struct Counterparts {
    /// For each new entity, its old one.
    pub entities: Vec<Option<usize>>,
    /// For each new component, its old one, which is on the entity's counterpart.
    pub components: Vec<Option<usize>>,
}

impl Counterparts {
    pub fn of(plans: [&Plan; 2]) -> Self {
        let [old, new] = plans.map(|plan| plan.bundle.expand(&mut Problems::default()));
        let entities = match_entities([&old, &new]).old_of;
        let mut components = vec![None; new.components.len()];
        for (new_index, old_index) in entities.iter().enumerate() {
            let Some(old_index) = *old_index else { continue };
            let lists = [plans[0].components_of(old_index), plans[1].components_of(new_index)];
            let starts = [lists[0].start, lists[1].start];
            let entry = |side: Side, at: usize| {
                let (expansion, index) = (side.of([&old, &new]), side.of(starts) + at);
                let component = &expansion.components[index];
                let (json, kind) =
                    (&expansion.file(component.scope).json, side.of(plans).components[index].kind);
                Some((kind?, json, expansion.component_entry(component)))
            };
            let kind = |side, at| entry(side, at).map(|(kind, ..)| kind);
            let mut pairs = Pairs::new(lists[0].len(), lists[1].len());
            if let [1, 1] = [lists[0].len(), lists[1].len()] {
                // The common case needs no tables.
                let is_same =
                    kind(Side::Old, 0).is_some() && kind(Side::Old, 0) == kind(Side::New, 0);
                components[starts[1]] = is_same.then_some(starts[0]);
                continue;
            }
            pairs.by(|side, at| {
                let (kind, json, entry) = entry(side, at)?;
                Some((kind, json.node(entry.uid?).text()))
            });
            // Props tell apart several of one type, and are dear to compare.
            if pairs.groups(kind).iter().any(|[old, new]| old.len() + new.len() > 2) {
                pairs.by(|side, at| {
                    let (kind, json, entry) = entry(side, at)?;
                    Some((kind, entry.props.map(|it| Data::from(json.node(it)).to_text())))
                });
            }
            pairs.by(kind);
            for (at, old_at) in pairs.old_of.into_iter().enumerate() {
                components[starts[1] + at] = old_at.map(|it| starts[0] + it);
            }
        }
        Self { entities, components }
    }
}

fn match_entities(both @ [old, new]: [&Expansion<'_>; 2]) -> Pairs {
    let (mut by_files, mut found) = (FxHashMap::default(), Vec::new());
    let mut scopes = vec![[0, 0]];
    while let Some([old_scope, new_scope]) = scopes.pop() {
        let files = [old.file(old_scope), new.file(new_scope)];
        let entries = by_files.entry(files.map(from_ref));
        let entries = entries.or_insert_with(|| match_entries(files, new_scope != 0).old_of);
        for (new_entry, old_entry) in entries.iter().enumerate() {
            let Some(old_entry) = *old_entry else { continue };
            let (old_entity, old_inner) = old.scopes[old_scope as usize].entities[old_entry];
            let (new_entity, new_inner) = new.scopes[new_scope as usize].entities[new_entry];
            found.extend(old_entity.zip(new_entity));
            scopes.extend(old_inner.zip(new_inner).map(<[u32; 2]>::from));
        }
    }
    // Innermost first: a prefab's only root that has gained a sibling keeps its components, though
    // it is no longer the instance's own entity.
    let mut pairs = Pairs::new(old.entities.len(), new.entities.len());
    found.into_iter().rev().for_each(|(old, new)| pairs.join(old as usize, new as usize));
    match_across_files(both, &mut pairs);
    pairs
}

/// Entities that have been made into a prefab, or out of one, go by their parent and name.
fn match_across_files(both @ [old, new]: [&Expansion<'_>; 2], pairs: &mut Pairs) {
    let mut unpaired = FxHashMap::<_, Vec<usize>>::default();
    for at in pairs.unpaired(Side::Old).into_iter().rev() {
        let entity = &old.entities[at];
        unpaired.entry((entity.parent.map(|it| it as usize), entity.name())).or_default().push(at);
    }
    let file_name = |side: Side, at: usize| {
        let expansion = side.of(both);
        expansion.file(expansion.entities[at].scope).json.source().name()
    };
    for at in pairs.unpaired(Side::New) {
        let entity = &new.entities[at];
        let parent = entity.parent.and_then(|it| pairs.old_of[it as usize]);
        let namesakes = parent.and_then(|_| unpaired.get_mut(&(parent, entity.name())));
        let has_moved = |it: &mut usize| file_name(Side::Old, *it) != file_name(Side::New, at);
        if let Some(old_at) = namesakes.and_then(|all| all.pop_if(has_moved)) {
            pairs.join(old_at, at);
        }
    }
}

/// An entity's entry in its file.
#[derive(Clone, Copy)]
struct Entry<'f>(&'f SceneFile, &'f EntityEntry);

impl<'f> Entry<'f> {
    fn text(self, node: Option<NodeId>) -> Option<&'f str> {
        node.map(|it| self.0.json.node(it).text())
    }

    fn uid(self) -> Option<&'f str> {
        self.text(self.1.uid)
    }

    fn prefab(self) -> Option<&'f str> {
        self.1.instance.map(|it| self.0.instances[it as usize].address.as_str())
    }

    fn label(self) -> [Option<&'f str>; 2] {
        [self.text(self.1.properties.name), self.prefab()]
    }

    fn position(self) -> Vec3 {
        self.1.properties.position.map_or(Vec3::ZERO, Vec3::from)
    }

    fn place(self) -> (Option<&'f str>, [u32; 3]) {
        (self.text(self.1.parent), (self.position() + 0.0).to_array().map(f32::to_bits))
    }

    /// Its components and overrides, whatever their uids and layout.
    fn contents(self) -> Vec<String> {
        let Self(file, entry) = self;
        let components = entry.components.clone().map(|it| &file.components[it as usize]);
        let overrides =
            entry.instance.iter().flat_map(|it| &file.instances[*it as usize].overrides);
        let nodes = components.flat_map(|it| [Some(it.type_id), it.props]).flatten();
        let nodes = nodes.chain(overrides.map(|it| it.node));
        nodes.map(|it| Data::from(file.json.node(it)).to_text()).collect()
    }
}

fn match_entries(files: [&SceneFile; 2], is_prefab: bool) -> Pairs {
    let entry = |side: Side, at: usize| Entry(side.of(files), &side.of(files).entities[at]);
    let mut pairs = Pairs::new(files[0].entities.len(), files[1].entities.len());
    if files[0].json.source().text() == files[1].json.source().text() {
        (0..files[0].entities.len()).for_each(|at| pairs.join(at, at));
    }
    pairs.by(|side, at| entry(side, at).uid());
    pairs.by(|side, at| Some(entry(side, at)).map(|it| (it.label(), it.place(), it.contents())));

    // Entries that have different uids and differ in any other way are different entities. So
    // first those that had no uid are looked for, and then those that have lost theirs.
    for has_no_uid in [[true, false], [false, true]] {
        let loose = |side: Side, at| {
            Some(entry(side, at)).filter(|it| !side.of(has_no_uid) || it.uid().is_none())
        };
        // Edited, then moved, then both.
        pairs.by(|side, at| loose(side, at).map(|it| (it.label(), it.place())));
        let position = |side, at| entry(side, at).position();
        for group in pairs.groups(|side, at| loose(side, at).map(|it| (it.label(), it.contents())))
        {
            pairs.by_distance(&group, position);
        }
        for group in pairs.groups(|side, at| loose(side, at).map(Entry::label)) {
            pairs.by_distance(&group, position);
        }
        // Renamed, if there is no doubt.
        let groups = pairs
            .groups(|side, at| loose(side, at).map(|it| (it.prefab(), it.place(), it.contents())));
        let certain = groups.iter().filter(|[old, new]| old.len() == 1 && new.len() == 1);
        certain.for_each(|group| pairs.in_order(group));
    }

    let only_root = |file: &SceneFile| {
        let mut roots = (0..file.entities.len()).filter(|it| file.entities[*it].parent.is_none());
        roots.next().filter(|_| roots.next().is_none())
    };
    if let (true, [Some(old), Some(new)]) = (is_prefab, files.map(only_root)) {
        pairs.join(old, new);
    }
    pairs
}
