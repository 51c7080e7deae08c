//! Resolves a scene's references to entities, components and assets.

use std::any::TypeId;
use std::collections::hash_map::Entry;

use ignifx_format::scene::{Expansion, address};
use ignifx_format::{Node, code};
use rustc_hash::FxHashMap;

use super::value::{Context, Decoder, RefScope};
use crate::World;
use crate::assets::AnyAsset;
use crate::kernel::handle::{ComponentId, Entity};
use crate::kernel::world::KindId;
use crate::scene::plan::{Reason, placeholder};
use crate::schema::{Kind, Path, Value};

pub(super) struct InScene<'c> {
    pub world: &'c World,
    pub expansion: &'c Expansion<'c>,
    /// The type of each of the expansion's components.
    pub kinds: &'c [Option<KindId>],
    /// Holds each asset until the scene is built, beside the value that fields get.
    pub assets: FxHashMap<(String, TypeId), (AnyAsset, Value)>,
}

impl Context for InScene<'_> {
    fn reference(
        decoder: &mut Decoder<'_, Self>,
        kind: &Kind,
        target: &str,
        node: Node<'_>,
        path: &Path<'_>,
    ) -> Option<Value> {
        decoder.reference(kind, target, node, path)
    }
}

impl Decoder<'_, InScene<'_>> {
    fn reference(&mut self, kind: &Kind, target: &str, node: Node, path: &Path) -> Option<Value> {
        if let Kind::Asset(asset) = kind {
            return self.asset(asset.target.type_id(), target, node, path);
        }
        let (RefScope { scope, instance }, wants_entity) =
            (self.lookup, matches!(kind, Kind::EntityRef));
        let index = match self.context.expansion.resolve(scope, instance, target, wants_entity) {
            Ok(Some(index)) => index,
            Ok(None) => {
                // An override has removed the target, and may be taken out again.
                if scope == 0 {
                    self.preserve(path.keys(), node.into(), Reason::Unresolved);
                }
                return Some(Value::None);
            }
            Err((why, hint)) => {
                return self.unresolved(node, path, &format!("is left empty: {why}"), hint);
            }
        };
        if let Some((why, fix)) = self.context.expansion.unchecked_position(scope, instance, target)
        {
            let problem = node.error(code::STALE_INSTANCE, format!("{} {why}", self.place(path)));
            self.problems.push(problem.warning().suggest(fix));
        }
        self.has_references = true;
        let Kind::ComponentRef(wanted) = kind else {
            return Some(Value::Entity(Entity(placeholder(index))));
        };
        match self.context.kinds.get(index as usize)?.map(|kind| &self.context.world.kinds[kind]) {
            Some(found) if found.is_a(wanted.type_id()) => {
                Some(Value::Component(ComponentId(placeholder(index))))
            }
            Some(found) => {
                let (place, wanted, found) = (self.place(path), wanted.name(), found.info.name);
                let message =
                    format!("{place} must refer to a `{wanted}`, but `{target}` is a `{found}`");
                self.fail(node.error(code::WRONG_TYPE, message))
            }
            // The unknown type has been reported.
            None => {
                self.preserve(path.keys(), node.into(), Reason::Unresolved);
                Some(Value::None)
            }
        }
    }

    /// A handle that has failed stays in the field, so that its address is saved again.
    fn asset(&mut self, type_id: TypeId, written: &str, node: Node, path: &Path) -> Option<Value> {
        let (address, assets) =
            (self.problems.take(address(node, written))?, self.context.world.assets());
        let (held, value) = match self.context.assets.entry((address, type_id)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => match assets.load_quietly(&new.key().0, type_id) {
                Ok(held) => {
                    _ = assets.wait(&held);
                    let value = held.uncounted().into();
                    new.insert((held, value)).clone()
                }
                Err(error) => {
                    return self.unresolved(node, path, &format!("is left empty: {error}"), None);
                }
            },
        };
        if let Some(error) = held.error() {
            self.warn(node, path, &format!("has no asset: {error}"), None);
        }
        Some(value)
    }
}
