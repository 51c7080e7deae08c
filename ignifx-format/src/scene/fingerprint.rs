//! Names for entries that have no uid, by which they are found again once the file has changed.
//!
//! A name is `#3:Turret:` and a run of fingerprints, which are tried in turn. Each describes exactly
//! one entry or none, so a name never leads to an entry that merely has the old position. Scenes
//! store these names: what goes into a fingerprint must not change.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::SceneFile;
use super::file::Entry;
use crate::Data;
use crate::json::NodeId;

type Fingerprint = [u8; 6];

#[derive(Debug)]
pub(super) struct Fingerprints {
    entities: Vec<Vec<Fingerprint>>,
    components: Vec<[Fingerprint; 2]>,
    /// Components are listed under their entity. `None` where two entries have the same.
    entries: FxHashMap<(Option<u32>, Fingerprint), Option<Entry>>,
}

impl Fingerprints {
    fn of(file: &SceneFile) -> Self {
        let mut entries = FxHashMap::default();
        let mut enter = |owner, fingerprint, entry| {
            entries.entry((owner, fingerprint)).and_modify(|it| *it = None).or_insert(Some(entry));
        };

        let names = Vec::from_iter((0..file.entities.len() as u32).map(|it| file.entity_name(it)));
        let listed = names.iter().zip(&file.entities).map(|(name, entry)| (*name, entry.node));
        let mut entities = Vec::from_iter(among(file, "entity", listed).into_iter().map(Vec::from));
        let places = names.iter().zip(&file.entities).map(|(name, entry)| {
            let position = entry.properties.position.unwrap_or_default();
            fingerprint(&format!("place {:?} {name}", position.map(|it| (it + 0.0).to_bits())))
        });
        let places = Vec::from_iter(places);
        let (namesakes, neighbours) = (counts(names.iter().copied()), counts(places.iter()));
        for (index, own) in entities.iter_mut().enumerate() {
            let entry = Entry::Entity(index as u32);
            own.iter().chain([&places[index]]).for_each(|it| enter(None, *it, entry));
            // Saving the prefab fills in every entry, and then only this tells namesakes apart.
            if namesakes[names[index]] > 1 && neighbours[&places[index]] == 1 {
                own.push(places[index]);
            }
            if let Some(uid) = file.entities[index].uid {
                *own = vec![fingerprint(&format!("uid {}", file.json.node(uid).text()))];
                enter(None, own[0], entry);
            }
        }

        let mut by_owner = FxHashMap::<_, Vec<usize>>::default();
        for (index, component) in file.components.iter().enumerate() {
            by_owner.entry(component.owner).or_default().push(index);
        }
        let mut components = vec![Default::default(); file.components.len()];
        for (owner, indices) in by_owner {
            let listed = indices.iter().map(|index| &file.components[*index]);
            let listed = listed.map(|it| (file.json.node(it.type_id).text(), it.node));
            for (index, own) in indices.iter().zip(among(file, "component", listed)) {
                own.iter().for_each(|it| enter(owner, *it, Entry::Component(*index as u32)));
                components[*index] = own;
            }
        }
        Self { entities, components, entries }
    }

    fn find(&self, owner: Option<u32>, fingerprints: &[Fingerprint]) -> Option<Entry> {
        fingerprints.iter().find_map(|it| *self.entries.get(&(owner, *it))?)
    }
}

/// Two fingerprints for each entry, which comes with its name or type. The first holds while the
/// entry is unchanged and has as many exact copies; the second while its namesakes are unchanged.
fn among<'a>(
    file: &SceneFile,
    kind: &str,
    entries: impl Iterator<Item = (&'a str, NodeId)>,
) -> Vec<[Fingerprint; 2]> {
    let entries = Vec::from_iter(entries.map(|(name, node)| (name, content(file, node))));
    let copies = counts(entries.iter().map(|(_, content)| *content));
    let mut sums = FxHashMap::<_, u64>::default();
    for (name, content) in &entries {
        sums.entry(name).and_modify(|sum| *sum = sum.wrapping_add(*content)).or_insert(*content);
    }
    let (mut earlier_copies, mut earlier_namesakes) = (FxHashMap::default(), FxHashMap::default());
    let both = |(name, content): &(&'a str, u64)| {
        let copy = earlier_copies.entry(*content).and_modify(|it| *it += 1).or_insert(0_u32);
        let namesake = earlier_namesakes.entry(*name).and_modify(|it| *it += 1).or_insert(0_u32);
        let others = sums[name].wrapping_sub(*content);
        [
            fingerprint(&format!("{kind} content {content} {copy} {}", copies[content])),
            fingerprint(&format!("{kind} name {others} {namesake} {name}")),
        ]
    };
    entries.iter().map(both).collect()
}

/// A digest of an entry, but for its uid, so that it may be given one.
fn content(file: &SceneFile, entry: NodeId) -> u64 {
    let members = file.json.node(entry).members().into_iter().flatten();
    let members = members.filter(|(key, _)| key.text() != "uid");
    let entry =
        Data::Object(members.map(|(key, it)| (key.text().to_owned().into(), it.into())).collect());
    Sha256::digest(entry.to_text()).iter().take(8).fold(0, |all, byte| all << 8 | u64::from(*byte))
}

fn fingerprint(text: &str) -> Fingerprint {
    let digest = Sha256::digest(text);
    std::array::from_fn(|at| b"0123456789abcdefghijklmnopqrstuvwxyz"[usize::from(digest[at]) % 36])
}

fn counts<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> FxHashMap<T, usize> {
    let mut counts = FxHashMap::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

impl SceneFile {
    /// What other files call an entry that has no uid.
    pub(super) fn fingerprinted(&self, entry: Entry) -> String {
        let all = self.fingerprints.get_or_init(|| Fingerprints::of(self));
        let (position, label, fingerprints) = match entry {
            Entry::Entity(index) => {
                (format!("#{index}"), self.entity_name(index), all.entities[index as usize].clone())
            }
            Entry::Component(index) => {
                let component = &self.components[index as usize];
                let owner = component.owner.map_or(&[][..], |it| &all.entities[it as usize]);
                let label = self.json.node(component.type_id).text().rsplit('/').next();
                let own = &all.components[index as usize];
                (format!("#c{index}"), label.unwrap_or_default(), [owner, own].concat())
            }
        };
        let label = String::from_iter(label.chars().filter(|it| it.is_alphanumeric()).take(24));
        format!("{position}:{label}:{}", String::from_utf8_lossy(fingerprints.as_flattened()))
    }

    /// The entry that was given this name, perhaps in an earlier version of the file.
    pub(super) fn find_fingerprinted(&self, name: &str) -> Option<Entry> {
        let [position, _, fingerprints] = Vec::from_iter(name.split(':'))[..] else { return None };
        let (position, (fingerprints, [])) =
            (Entry::at(position)?, fingerprints.as_bytes().as_chunks())
        else {
            return None;
        };
        if name.contains('/') {
            return None;
        }
        // In an unchanged file, not even two equal fingerprints get in the way.
        if self.has(position) && self.fingerprinted(position) == name {
            return Some(position);
        }
        let all = self.fingerprints.get_or_init(|| Fingerprints::of(self));
        if let Entry::Entity(_) = position {
            return all.find(None, fingerprints);
        }
        match fingerprints.split_last_chunk::<2>()? {
            ([], own) => all.find(None, own),
            (owner, own) => match all.find(None, owner)? {
                Entry::Entity(owner) => all.find(Some(owner), own),
                Entry::Component(_) => None,
            },
        }
    }

    fn entity_name(&self, index: u32) -> &str {
        let entry = &self.entities[index as usize];
        let name = entry.properties.name.map(|name| self.json.node(name).text());
        let prefab = entry.instance.map(|it| self.instances[it as usize].address.as_str());
        name.or(prefab).unwrap_or("Entity")
    }
}
