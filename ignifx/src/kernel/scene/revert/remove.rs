//! Removes overrides from an in-memory copy of the file of an instance, and compiles that again.

use std::rc::Rc;

use ignifx_format::json::NodeId;
use ignifx_format::rules::same_name;
use ignifx_format::scene::{
    Action, Applied, Bundle, Expansion, Override, Property, SceneFile, Target, keys,
};
use ignifx_format::{Comments, Data, Problems};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::assets::AnyAsset;
use crate::scene::plan::Plan;
use crate::scene::problem::with_problems;
use crate::scene::read;
use crate::scene::state::Build;
use crate::{Code, Entity, Error, Result, World};

/// What is being reverted. Components go by their index in the plan.
#[derive(Clone, Copy)]
pub(super) enum Selection<'t> {
    Property(Property),
    /// Those of the component's overrides that pass the test.
    Component(usize, &'t dyn Fn(&Override) -> bool),
    Subtree,
}

/// An instance whose overrides have been removed from its plan.
pub(super) struct Reverted {
    pub build: Rc<Build>,
    /// The entity that was asked about, in the new plan.
    pub index: usize,
    _assets: Vec<AnyAsset>,
}

/// What to remove from an instance's entry in the root file.
struct Removal {
    entry: usize,
    overrides: FxHashSet<NodeId>,
    properties: Vec<Property>,
    /// Whether to remove the entry's own components and its order of children.
    clears_added: bool,
    /// The indices of the component entries that are removed, in order.
    components: Vec<u32>,
}

impl World {
    pub(super) fn remove_overrides(
        &mut self,
        entity: Entity,
        selection: Selection<'_>,
    ) -> Result<Reverted> {
        self.instance_root(entity)?;
        let gone = || Error::new(Code::NOT_AN_INSTANCE, "the instance's file is no longer at hand");
        let (old, index) =
            self.file_origin(entity).map(|it| (it.build.clone(), it.index)).ok_or_else(gone)?;
        let expansion = old.plan.bundle.expand(&mut Problems::default());
        let removal = Removal::new(&old.plan, &expansion, index, selection).ok_or_else(gone)?;
        let is_empty =
            removal.overrides.is_empty() && removal.properties.is_empty() && !removal.clears_added;
        if is_empty && old.plan.are_assets_loaded() {
            return Ok(Reverted { build: old.clone(), index, _assets: Vec::new() });
        }
        let ((plan, assets), _) = with_problems(|problems| {
            Some(read::compile(self, &removal.apply(&old.plan.bundle, problems)?, true, problems))
        })?;
        let build = Rc::new(removal.transfer_handles(&old, &expansion, plan));
        self.record_origins(&build);
        let index = self.file_origin(entity).ok_or_else(gone)?.index;
        Ok(Reverted { build, index, _assets: assets })
    }
}

impl Removal {
    fn new(plan: &Plan, expansion: &Expansion, index: usize, selection: Selection) -> Option<Self> {
        let root_index = plan.entities[index].instance?.0 as usize;
        let (root, is_root) = (&expansion.entities[root_index], root_index == index);
        let (entry, (instance, scope)) = (expansion.entity_entry(root), expansion.instance(root)?);
        let is_selected = |item: &Override, applied: Option<Applied>| match selection {
            Selection::Property(property) => {
                applied == Some(Applied::Entity(index as u32))
                    && item.path.target == Target::Property(property)
            }
            Selection::Component(at, test) => {
                applied == Some(Applied::Component(at as u32)) && test(item)
            }
            Selection::Subtree => {
                let nearest = expansion.entity_at_or_above(scope, &item.path.entity);
                let mut ancestors =
                    std::iter::successors(nearest, |it| expansion.entities[*it as usize].parent);
                is_root || ancestors.any(|it| it as usize == index)
            }
        };
        let recorded = instance.overrides.iter().zip(&expansion.scopes[scope as usize].applied);
        let removed = recorded.filter(|(item, applied)| is_selected(item, **applied));
        let removed = Vec::from_iter(removed.map(|(item, _)| item));
        let properties = match selection {
            Selection::Property(property) if is_root => vec![property],
            Selection::Subtree if is_root => super::FLAGS.into(),
            _ => Vec::new(),
        };
        let has_more = !entry.components.is_empty() || !instance.order.is_empty();
        let clears_added = is_root && has_more && matches!(selection, Selection::Subtree);
        let added = removed.iter().filter_map(|item| match item.action {
            Action::AddComponent(entry) => Some(entry),
            _ => None,
        });
        Some(Self {
            entry: root.entry as usize,
            overrides: removed.iter().map(|item| item.node).collect(),
            properties: properties.into_iter().filter(|it| entry.properties.has(*it)).collect(),
            clears_added,
            components: added.chain(entry.components.clone().filter(|_| clears_added)).collect(),
        })
    }

    /// A copy of the bundle, with these removed from its root file.
    fn apply(&self, bundle: &Bundle, problems: &mut Problems) -> Option<Bundle> {
        fn member<'d>(object: &'d mut Data, key: &str) -> Option<&'d mut Data> {
            let Data::Object(members) = object.bare_mut() else { return None };
            let found = members.iter_mut().find(|(name, _)| same_name(name, key));
            found.map(|(_, value)| value.bare_mut())
        }
        let clear = |object: &mut Data, key| {
            member(object, key).into_iter().for_each(|it| *it = Data::Null)
        };
        let (json, entry) = (&bundle.root.json, &bundle.root.entities[self.entry]);
        let mut file = Comments::of(json.root()).copy(json.root());
        let entity = member(&mut file, "entities")?.at_mut(&[self.entry.to_string()])?;
        for property in &self.properties {
            let owner =
                if property.is_channel() { member(entity, "transform")? } else { &mut *entity };
            clear(owner, property.key());
        }
        if self.clears_added {
            clear(entity, "components");
            clear(member(entity, "instance")?, "order");
        }
        let instance = json.node(bundle.root.instances[entry.instance? as usize].node);
        if let Some(items) = keys::get(instance, "overrides").and_then(|list| list.items()) {
            let mut is_kept = items.map(|item| !self.overrides.contains(&item.id()));
            if let Data::List(left) = member(member(entity, "instance")?, "overrides")? {
                left.retain(|_| is_kept.next() == Some(true));
            }
        }
        let root = SceneFile::from_json(file.to_json(json.source().name(), problems)?, problems)?;
        Some(Bundle { root: root.into(), ..bundle.clone() })
    }

    /// Gives the new plan the handles of the old, matching them by their entries in the files.
    fn transfer_handles(&self, old: &Build, before: &Expansion<'_>, plan: Plan) -> Build {
        let (mut handles, after) =
            (plan.empty_handles(), plan.bundle.expand(&mut Problems::default()));
        let entities = before.entities.iter().map(|it| (it.scope, it.entry));
        let entities: FxHashMap<_, _> = entities.zip(&old.handles.entities).collect();
        for (entity, handle) in after.entities.iter().zip(&mut handles.entities) {
            *handle = entities.get(&(entity.scope, entity.entry)).map_or(*handle, |it| **it);
        }
        // Removing a component entry from the root file shifts the indices of those after it.
        let renumbered =
            before.components.iter().zip(&old.handles.components).filter_map(|(it, handle)| {
                let removed = if it.scope == 0 { &self.components[..] } else { &[] };
                let earlier = removed.binary_search(&it.entry).err()?;
                Some(((it.scope, it.entry - earlier as u32), *handle))
            });
        let components: FxHashMap<_, _> = renumbered.collect();
        for (component, handle) in after.components.iter().zip(&mut handles.components) {
            *handle = *components.get(&(component.scope, component.entry)).unwrap_or(handle);
        }
        drop(after);
        Build { plan: Rc::new(plan), handles }
    }
}
