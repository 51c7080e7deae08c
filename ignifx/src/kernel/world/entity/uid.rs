//! The lasting names that files give to entities and components.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use rustc_hash::FxHashMap;
use ulid::Ulid;

use crate::capture::Copier;
use crate::kernel::world::storage::Serial;
use crate::{AsEntity, Capture, ComponentId, Entity, Result, Subject, World};

/// The name by which files know an entity or component. A generated one is a ULID, made from the
/// app's seed and a counter; a file may use any text.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Uid(Rc<str>);

capture_as! {
    Uid => Rc<str>: |it| it.0, |read| Self(read);
}

impl Deref for Uid {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Uid {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Uid {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl From<String> for Uid {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<&str> for Uid {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Uid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Uid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The uids that have been adopted or asked for. Most objects never need one.
#[derive(Clone)]
pub(in crate::kernel) struct Uids {
    seed: u64,
    table: RefCell<Table>,
}

#[derive(Clone, Default)]
struct Table {
    holders: FxHashMap<Uid, Subject>,
    /// A level's entities and components, which join `holders` when a uid is first looked up or
    /// given out. In many games that is never.
    unindexed: Vec<Subject>,
    /// Whether it is from the history, which keeps neither of those two.
    is_unlisted: bool,
    of_entities: Vec<Option<Uid>>,
    of_components: Vec<Option<Uid>>,
}

impl Table {
    fn column(&mut self, holder: Subject) -> (&mut Vec<Option<Uid>>, usize) {
        match holder {
            Subject::Entity(it) => (&mut self.of_entities, it.0.index as usize),
            Subject::Component(it) => (&mut self.of_components, it.0.index as usize),
        }
    }

    fn slot(&mut self, holder: Subject) -> &mut Option<Uid> {
        let (column, index) = self.column(holder);
        if column.len() <= index {
            column.resize(index + 1, None);
        }
        &mut column[index]
    }

    fn index(&mut self) -> &mut FxHashMap<Uid, Subject> {
        self.holders.reserve(self.unindexed.len());
        for holder in std::mem::take(&mut self.unindexed) {
            // If its slot has been used again, that has no uid yet: giving one comes here first.
            if let Some(uid) = self.slot(holder).clone() {
                self.holders.insert(uid, holder);
            }
        }
        &mut self.holders
    }

    fn assign(&mut self, holder: Subject, uid: Uid) -> bool {
        let Entry::Vacant(entry) = self.index().entry(uid.clone()) else { return false };
        entry.insert(holder);
        if let Some(former) = self.slot(holder).replace(uid) {
            self.holders.remove(&former);
        }
        true
    }
}

impl Uids {
    pub fn new(seed: u64) -> Self {
        Self { seed, table: RefCell::default() }
    }

    pub fn get(&self, holder: Subject, serial: Serial) -> Uid {
        let table = &mut *self.table.borrow_mut();
        // Further draws are for when a file, saved by an earlier run with this seed, has taken the first.
        let mut random = Pcg32::new(self.seed, serial.0);
        loop {
            if let Some(uid) = table.slot(holder) {
                return uid.clone();
            }
            table.assign(holder, generate(serial, &mut random));
        }
    }

    pub fn copy(&self, copier: &mut Copier) -> Result<Self> {
        if copier.is_whole() {
            return Ok(self.clone());
        }
        let table = self.table.borrow();
        let table = Table {
            of_entities: table.of_entities.__copy_with(copier)?,
            of_components: table.of_components.__copy_with(copier)?,
            is_unlisted: true,
            ..Table::default()
        };
        Ok(Self { seed: self.seed, table: table.into() })
    }

    /// Whether a save would have the same of both.
    pub fn saves_as(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.table.borrow(), other.table.borrow());
        (self.seed, &ours.of_entities, &ours.of_components)
            == (other.seed, &theirs.of_entities, &theirs.of_components)
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The holder's uid, unless that is the one it would be given on being asked for it.
    #[inline]
    pub fn adopted(&self, holder: Subject, serial: Serial) -> Option<Uid> {
        let table = &mut *self.table.borrow_mut();
        let (column, index) = table.column(holder);
        let uid = column.get(index)?.as_ref()?;
        let is_derived = |id: Ulid| {
            id.timestamp_ms() == serial.0
                && *uid == generate(serial, &mut Pcg32::new(self.seed, serial.0))
        };
        (!Ulid::from_string(uid).is_ok_and(is_derived)).then(|| uid.clone())
    }

    /// Gives the holder this uid, if it is free.
    pub fn adopt(&mut self, holder: Subject, uid: Uid) -> bool {
        self.table.get_mut().assign(holder, uid)
    }

    /// Gives up the room of the slots beyond these counts, which are free.
    pub fn shrink(&mut self, entities: usize, components: usize) {
        let table = self.table.get_mut();
        table.of_entities.truncate(entities);
        table.of_components.truncate(components);
        let mut unindexed = std::mem::take(&mut table.unindexed);
        unindexed.retain(|&holder| {
            let (column, index) = table.column(holder);
            column.get(index).is_some_and(Option::is_some)
        });
        table.unindexed = unindexed;
        table.holders.shrink_to_fit();
    }

    #[inline]
    pub fn release(&mut self, holder: Subject) {
        let table = self.table.get_mut();
        let (column, index) = table.column(holder);
        if let Some(uid) = column.get_mut(index).and_then(Option::take) {
            table.holders.remove(&uid);
        }
    }
}

/// The serial stands where a ULID has its time, so uids sort by creation.
fn generate(serial: Serial, random: &mut Pcg32) -> Uid {
    let bits = u128::from(random.next_u64()) << 64 | u128::from(random.next_u64());
    Uid::from(&*Ulid::from_parts(serial.0, bits).array_to_str(&mut [0; ulid::ULID_LEN]))
}

impl World {
    /// The entity's uid.
    pub fn uid(&self, entity: impl AsEntity) -> Option<Uid> {
        let entity = entity.resolve(self);
        self.node(entity).map(|node| self.uids.get(entity.into(), node.serial))
    }

    /// The component's uid.
    pub fn component_uid(&self, component: impl Into<ComponentId>) -> Option<Uid> {
        let component = component.into();
        self.record(component).map(|record| self.uids.get(component.into(), record.serial))
    }

    /// The entity with this uid.
    pub fn find_by_uid(&self, uid: &str) -> Option<Entity> {
        match *self.uids.table.borrow_mut().index().get(uid)? {
            Subject::Entity(entity) => Some(entity),
            Subject::Component(_) => None,
        }
    }

    /// The component with this uid.
    pub fn find_component_by_uid(&self, uid: &str) -> Option<ComponentId> {
        match *self.uids.table.borrow_mut().index().get(uid)? {
            Subject::Component(component) => Some(component),
            Subject::Entity(_) => None,
        }
    }

    /// Comes after a restore.
    pub(in crate::kernel) fn list_uid_holders(&mut self) {
        fn slots(column: &[Option<Uid>]) -> impl Iterator<Item = u32> {
            column.iter().zip(0..).filter(|it| it.0.is_some()).map(|it| it.1)
        }

        let table = self.uids.table.get_mut();
        if std::mem::take(&mut table.is_unlisted) {
            let entities = slots(&table.of_entities).map(|it| self.tree.entity(it).into());
            let components = slots(&table.of_components)
                .map(|it| crate::kernel::handle::ComponentId(self.components.handle(it)).into());
            table.unindexed = entities.chain(components).collect();
        }
    }

    /// Gives new entities and components their uids, no two alike, and returns those that are taken.
    pub(in crate::kernel) fn adopt_uids(
        &mut self,
        uids: impl Iterator<Item = (Subject, Uid)>,
    ) -> Vec<(Subject, Uid)> {
        let (table, mut taken) = (self.uids.table.get_mut(), Vec::new());
        table.index();
        for (holder, uid) in uids {
            if table.holders.contains_key(&uid) {
                taken.push((holder, uid));
            } else {
                *table.slot(holder) = Some(uid);
                table.unindexed.push(holder);
            }
        }
        taken
    }
}
