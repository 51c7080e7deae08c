//! Names for entries that have no uid, by which they are found again once the file has changed.
//!
//! A name is `#3:Turret:` and a run of fingerprints, which are tried in turn. Each describes exactly
//! one entry or none, so a name never leads to an entry that merely has the old position. Scenes
//! store these names: what goes into a fingerprint must not change.

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::SceneFile;
use super::file::Entry;
use crate::fmt::entry_without_uids;
use crate::json::NodeId;

type Fingerprint = [u8; 6];

#[derive(Debug)]
pub(super) struct Fingerprints {
    entities: Vec<Vec<Fingerprint>>,
    components: Vec<[Fingerprint; 3]>,
    /// Components are listed under their entity. `None` where two entries have the same.
    entries: FxHashMap<(Option<u32>, Fingerprint), Option<Entry>>,
}

/// The parts of an entry that a load and a save leave unchanged. A save fills in the rest.
struct Place<'a> {
    /// The name or type, and the prefab if it is an instance.
    kind: (&'a str, &'a str),
    parent: Option<&'a str>,
    position: [u32; 3],
    uid: Option<&'a str>,
}

impl Fingerprints {
    fn of(file: &SceneFile) -> Self {
        let text = |id: NodeId| file.json.node(id).text();
        let mut entries = FxHashMap::default();
        let mut insert = |owner, fingerprint, entry| {
            let holder = entries.entry((owner, fingerprint)).or_insert(Some(entry));
            holder.take_if(|it| *it != entry);
        };

        let listed = (0..).zip(&file.entities).map(|(at, it)| (file.entity_name(at), it.node));
        let mut entities =
            Vec::from_iter(by_content(file, true, listed).into_iter().map(Vec::from));
        // A save fills in the name and position that an instance leaves to its prefab. So its place
        // is listed with and without each, and other files go by what the instances give today.
        let instances = || file.entities.iter().filter(|it| it.instance.is_some());
        let given = (
            instances().all(|it| it.properties.name.is_some()),
            instances().all(|it| it.properties.position.is_some()),
        );
        let variants = [(true, true), (true, false), (false, true), (false, false)];
        for variant in variants.into_iter().take(if file.instances.is_empty() { 1 } else { 4 }) {
            let places = (0..file.entities.len() as u32).map(|it| file.place(it, variant));
            for (index, (own, is_unambiguous)) in (0..).zip(by_place(&Vec::from_iter(places))) {
                entities[index as usize].extend((variant == given).then_some(own));
                if is_unambiguous {
                    insert(None, own, Entry::Entity(index));
                }
            }
        }
        for (index, own) in (0..).zip(&mut entities) {
            own[..2].iter().for_each(|it| insert(None, *it, Entry::Entity(index)));
            if let Some(uid) = file.entities[index as usize].uid {
                *own = vec![fingerprint(&format!("uid {}", text(uid)))];
                insert(None, own[0], Entry::Entity(index));
            }
        }

        let mut by_owner = FxHashMap::<_, Vec<usize>>::default();
        for (index, component) in file.components.iter().enumerate() {
            by_owner.entry(component.owner).or_default().push(index);
        }
        let mut components = vec![Default::default(); file.components.len()];
        for (owner, indices) in by_owner {
            let listed = || indices.iter().map(|index| &file.components[*index]);
            let places = listed().map(|it| Place {
                kind: (text(it.type_id), ""),
                parent: None,
                position: [0; 3],
                // A save does not keep the order of those that overrides add.
                uid: owner.and(it.uid).map(text),
            });
            let contents = by_content(file, false, listed().map(|it| (text(it.type_id), it.node)));
            let all = contents.into_iter().zip(by_place(&Vec::from_iter(places)));
            for (index, ([content, name], (place, is_unambiguous))) in indices.iter().zip(all) {
                components[*index] = [content, name, place];
                for own in [content, name].into_iter().chain(is_unambiguous.then_some(place)) {
                    insert(owner, own, Entry::Component(*index as u32));
                }
            }
        }
        Self { entities, components, entries }
    }

    fn find(&self, owner: Option<u32>, fingerprints: &[Fingerprint]) -> Option<Entry> {
        fingerprints.iter().find_map(|it| *self.entries.get(&(owner, *it))?)
    }
}

/// Two fingerprints for each entry, which comes with its name or type. The first holds while the
/// entry is unchanged and has as many exact copies; the second while the others of its name are
/// unchanged. Both are of the canonical text, so whatever keeps a file's hash keeps them.
fn by_content<'a>(
    file: &SceneFile,
    is_entity: bool,
    entries: impl Iterator<Item = (&'a str, NodeId)>,
) -> Vec<[Fingerprint; 2]> {
    let kind = if is_entity { "entity" } else { "component" };
    let content = |node| digest(&entry_without_uids(&file.json, node, is_entity));
    let entries = Vec::from_iter(entries.map(|(name, node)| (name, content(node))));
    let copies = counts(entries.iter().map(|(_, content)| *content));
    let sums = sums(entries.iter().copied());
    let (mut earlier_copies, mut earlier_same_names) = (FxHashMap::default(), FxHashMap::default());
    let both = |(name, content): &(&'a str, u64)| {
        let copy = earlier_copies.entry(*content).and_modify(|it| *it += 1).or_insert(0_u32);
        let same_name = earlier_same_names.entry(*name).and_modify(|it| *it += 1).or_insert(0_u32);
        let others = sums[name].wrapping_sub(*content);
        [
            fingerprint(&format!("{kind} content {content} {copy} {}", copies[content])),
            fingerprint(&format!("{kind} name {others} {same_name} {name}")),
        ]
    };
    entries.iter().map(both).collect()
}

/// For each entry, a fingerprint that holds while it and others of its name keep their places and
/// order; and whether it can be found by that.
fn by_place<'a>(places: &[Place<'a>]) -> Vec<(Fingerprint, bool)> {
    let spot = |Place { kind: (name, prefab), parent, position: [x, y, z], .. }: &Place<'_>| {
        digest(&format!("{x} {y} {z}\0{name}\0{prefab}\0{}", parent.unwrap_or_default()))
    };
    let spots = Vec::from_iter(places.iter().map(spot));
    let sums = sums(places.iter().map(|it| it.kind).zip(spots.iter().copied()));
    let counts_by_spot = counts(spots.iter());
    // Only their order tells apart those that share a place. The uids that a save generates sort
    // by creation, and so show whether they are still in the order that they were loaded in.
    let mut generated = FxHashMap::<_, Vec<_>>::default();
    for (place, spot) in places.iter().zip(&spots) {
        generated.entry(spot).or_default().extend(place.generated_uid());
    }
    generated.retain(|_, uids| uids.is_sorted());
    let mut earlier = FxHashMap::default();
    let one = |(place, spot): (&Place<'a>, &u64)| {
        let siblings = (place.kind, place.parent);
        let rank = earlier.entry(siblings).and_modify(|it| *it += 1).or_insert(0_u32);
        let is_in_order = place.generated_uid().is_some() && generated.contains_key(spot);
        let own = fingerprint(&format!("place {spot} {rank} {}", sums[&place.kind]));
        (own, counts_by_spot[spot] == 1 || is_in_order)
    };
    places.iter().zip(&spots).map(one).collect()
}

impl Place<'_> {
    fn generated_uid(&self) -> Option<&str> {
        let is_ulid =
            |it: &&str| it.bytes().all(|it| it.is_ascii_digit() || it.is_ascii_uppercase());
        self.uid?.get(..26).filter(is_ulid)
    }
}

fn digest(text: &str) -> u64 {
    Sha256::digest(text).iter().take(8).fold(0, |all, byte| all << 8 | u64::from(*byte))
}

fn fingerprint(text: &str) -> Fingerprint {
    let digest = Sha256::digest(text);
    std::array::from_fn(|at| b"0123456789abcdefghijklmnopqrstuvwxyz"[usize::from(digest[at]) % 36])
}

fn sums<T: Eq + std::hash::Hash>(items: impl Iterator<Item = (T, u64)>) -> FxHashMap<T, u64> {
    let mut sums = FxHashMap::<T, u64>::default();
    for (key, digest) in items {
        sums.entry(key).and_modify(|sum| *sum = sum.wrapping_add(digest)).or_insert(digest);
    }
    sums
}

fn counts<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> FxHashMap<T, u64> {
    sums(items.map(|item| (item, 1)))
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
        match fingerprints.split_last_chunk::<3>()? {
            ([], own) => all.find(None, own),
            (owner, own) => match all.find(None, owner)? {
                Entry::Entity(owner) => all.find(Some(owner), own),
                Entry::Component(_) => None,
            },
        }
    }

    /// An entity's place. That of an instance has its name and its position only if asked to.
    fn place(&self, index: u32, (with_name, with_position): (bool, bool)) -> Place<'_> {
        let (entry, text) = (&self.entities[index as usize], |id| self.json.node(id).text());
        let prefab = entry.instance.map(|it| self.instances[it as usize].address.as_str());
        let name = if with_name || prefab.is_none() { self.entity_name(index) } else { "" };
        let position = match with_position || prefab.is_none() {
            true => entry.properties.position.unwrap_or_default().map(|it| (it + 0.0).to_bits()),
            false => [u32::MAX; 3],
        };
        let (parent, uid) = (entry.parent.map(text), entry.uid.map(text));
        Place { kind: (name, prefab.unwrap_or_default()), parent, position, uid }
    }

    fn entity_name(&self, index: u32) -> &str {
        let entry = &self.entities[index as usize];
        let name = entry.properties.name.map(|name| self.json.node(name).text());
        let prefab = entry.instance.map(|it| self.instances[it as usize].address.as_str());
        name.or(prefab).unwrap_or("Entity")
    }
}
