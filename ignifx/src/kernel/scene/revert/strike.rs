//! Strikes overrides out of the file that an instance came from, in memory, and compiles it again.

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
use crate::scene::problem::verdict;
use crate::scene::read;
use crate::scene::state::Build;
use crate::{Code, Entity, Error, Result, World};

/// What is being reverted. Components go by their index in the plan.
#[derive(Clone, Copy)]
pub(super) enum Extent<'t> {
    Property(Property),
    /// Those of the component's overrides that pass the test.
    Component(usize, &'t dyn Fn(&Override) -> bool),
    Subtree,
}

/// An instance whose overrides have been struck out.
pub(super) struct Reverted {
    pub build: Rc<Build>,
    /// The entity that was asked about, in the new plan.
    pub index: usize,
    _assets: Vec<AnyAsset>,
}

/// What an instance's entry in the root file is to lose.
struct Strike {
    entry: usize,
    overrides: FxHashSet<NodeId>,
    properties: Vec<Property>,
    /// Its own components and its order of children.
    everything_else: bool,
    /// The component entries that go with all that, in order.
    components: Vec<u32>,
}

impl World {
    pub(super) fn strike_overrides(
        &mut self,
        entity: Entity,
        extent: Extent<'_>,
    ) -> Result<Reverted> {
        self.instance_root(entity)?;
        let gone = || Error::new(Code::NOT_AN_INSTANCE, "the instance's file is no longer at hand");
        let (old, index) =
            self.file_origin(entity).map(|it| (it.build.clone(), it.index)).ok_or_else(gone)?;
        let expansion = old.plan.bundle.expand(&mut Problems::default());
        let strike = Strike::new(&old.plan, &expansion, index, extent).ok_or_else(gone)?;
        let is_empty =
            strike.overrides.is_empty() && strike.properties.is_empty() && !strike.everything_else;
        if is_empty && old.plan.has_its_assets() {
            return Ok(Reverted { build: old.clone(), index, _assets: Vec::new() });
        }
        let mut problems = Problems::default();
        let bundle = strike.apply(&old.plan.bundle, &mut problems);
        let compiled = bundle.map(|bundle| read::compile(self, &bundle, true, &mut problems));
        let ((plan, assets), _) = verdict(compiled, problems)?;
        let build = Rc::new(strike.carry_over(&old, &expansion, plan));
        self.remember_build(&build);
        let index = self.file_origin(entity).ok_or_else(gone)?.index;
        Ok(Reverted { build, index, _assets: assets })
    }
}

impl Strike {
    fn new(
        plan: &Plan,
        expansion: &Expansion<'_>,
        index: usize,
        extent: Extent<'_>,
    ) -> Option<Self> {
        let root_index = plan.entities[index].instance?.0 as usize;
        let (root, is_root) = (&expansion.entities[root_index], root_index == index);
        let (entry, (instance, scope)) = (expansion.entity_entry(root), expansion.instance(root)?);
        let is_struck = |item: &Override, applied: Option<Applied>| match extent {
            Extent::Property(property) => {
                applied == Some(Applied::Entity(index as u32))
                    && item.path.target == Target::Property(property)
            }
            Extent::Component(at, test) => {
                applied == Some(Applied::Component(at as u32)) && test(item)
            }
            Extent::Subtree => {
                let nearest = expansion.entity_at_or_above(scope, &item.path.entity);
                let mut lineage =
                    std::iter::successors(nearest, |it| expansion.entities[*it as usize].parent);
                is_root || lineage.any(|it| it as usize == index)
            }
        };
        let recorded = instance.overrides.iter().zip(&expansion.scopes[scope as usize].applied);
        let struck: Vec<_> = recorded
            .filter(|(item, applied)| is_struck(item, **applied))
            .map(|(item, _)| item)
            .collect();
        let properties = match extent {
            Extent::Property(property) if is_root => vec![property],
            Extent::Subtree if is_root => super::FLAGS.into(),
            _ => Vec::new(),
        };
        let has_more = !entry.components.is_empty() || !instance.order.is_empty();
        let everything_else = is_root && has_more && matches!(extent, Extent::Subtree);
        let added = struck.iter().filter_map(|item| match item.action {
            Action::AddComponent(entry) => Some(entry),
            _ => None,
        });
        Some(Self {
            entry: root.entry as usize,
            overrides: struck.iter().map(|item| item.node).collect(),
            properties: properties.into_iter().filter(|it| entry.properties.has(*it)).collect(),
            everything_else,
            components: added.chain(entry.components.clone().filter(|_| everything_else)).collect(),
        })
    }

    /// The bundle, with a root file that lacks what is struck out.
    fn apply(&self, bundle: &Bundle, problems: &mut Problems) -> Option<Bundle> {
        fn member<'d>(object: &'d mut Data, key: &str) -> Option<&'d mut Data> {
            let Data::Object(members) = object.bare_mut() else { return None };
            members
                .iter_mut()
                .find(|(name, _)| same_name(name, key))
                .map(|(_, value)| value.bare_mut())
        }
        let clear = |object: &mut Data, key| {
            member(object, key).into_iter().for_each(|it| *it = Data::Null)
        };
        let (json, entry) = (&bundle.root.json, &bundle.root.entities[self.entry]);
        let mut file = Comments::of(json.root()).copy(json.root());
        let entity = member(&mut file, "entities")?.at_mut(&[self.entry.to_string()])?;
        for property in &self.properties {
            clear(
                if property.is_channel() { member(entity, "transform")? } else { entity },
                property.key(),
            );
        }
        if self.everything_else {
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
    fn carry_over(&self, old: &Build, before: &Expansion<'_>, plan: Plan) -> Build {
        let (mut handles, after) =
            (plan.no_handles(), plan.bundle.expand(&mut Problems::default()));
        let entities = before.entities.iter().map(|it| (it.scope, it.entry));
        let entities: FxHashMap<_, _> = entities.zip(&old.handles.entities).collect();
        for (entity, handle) in after.entities.iter().zip(&mut handles.entities) {
            *handle = entities.get(&(entity.scope, entity.entry)).map_or(*handle, |it| **it);
        }
        let renumbered =
            before.components.iter().zip(&old.handles.components).filter_map(|(it, handle)| {
                let struck = if it.scope == 0 { &self.components[..] } else { &[] };
                let earlier = struck.binary_search(&it.entry).err()?;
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
