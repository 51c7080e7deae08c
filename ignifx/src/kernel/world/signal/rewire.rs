//! Pointing connections at the methods of a type that replaces their script's.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Connection;
use super::saved::NamedWire;
use super::table::{Keeping, Wire};
use crate::capture::{Capture, Loader, Saver};
use crate::kernel::save::state::{Obstacle, SavedFn};
use crate::kernel::world::deferred::Deferred;
use crate::{ComponentId, Result, World};

/// The new form of each connection, or `None` for one that ends.
pub(in crate::kernel) struct Rewiring(FxHashMap<Connection, Option<NamedWire>>);

impl World {
    pub(in crate::kernel) fn plan_rewiring(
        &self,
        scripts: &[ComponentId],
        saver: &mut Saver,
        loader: &mut Loader,
        obstacles: &mut Vec<Obstacle>,
    ) -> Result<Rewiring> {
        let scripts: FxHashSet<_> = scripts.iter().copied().collect();
        let table = self.signals.table.borrow();
        // A connection that was for one value only is kept by its delivery alone.
        let queued = self.deferred.iter().filter_map(|deferred| match deferred {
            Deferred::Delivery(it) if !it.wire.is_cancelled.get() => Some((&*it.wire, None)),
            _ => None,
        });
        let mut plan = FxHashMap::default();
        for (wire, signal) in queued.chain(table.reachable()) {
            if is_of(wire, &scripts) {
                let successor = match NamedWire::of(wire, signal, self, obstacles) {
                    Some(named) => named.in_new_code(saver, loader)?,
                    None => None,
                };
                plan.insert(wire.id, successor);
            }
        }
        Ok(Rewiring(plan))
    }

    pub(in crate::kernel) fn rewire(&mut self, Rewiring(plan): Rewiring) {
        let mut wires = FxHashMap::default();
        for (id, named) in plan {
            let Some(named) = named else {
                self.disconnect(id);
                continue;
            };
            let wire = Rc::new(named.to_wire());
            if self.unplug(id).is_some() {
                self.signals.table.get_mut().insert(wire.clone(), named.signal.as_ref());
            }
            wires.insert(id, wire);
        }
        for deferred in &mut self.deferred {
            if let Deferred::Delivery(delivery) = deferred
                && let Some(wire) = wires.get(&delivery.wire.id)
            {
                delivery.wire = wire.clone();
            }
        }
    }

    /// Calls off what is queued for the script's methods, and ends its connections.
    pub(in crate::kernel::world) fn disconnect_script(&mut self, script: ComponentId) {
        for deferred in &self.deferred {
            if let Deferred::Delivery(it) = deferred
                && it.wire.script == Some(script)
            {
                it.wire.is_cancelled.set(true);
            }
        }
        self.release_connections(script.into());
    }
}

/// A transient connection that a script owns counts too, since `on_restored` makes it again.
fn is_of(wire: &Wire, scripts: &FxHashSet<ComponentId>) -> bool {
    let owner = match (&wire.keeping, wire.owner) {
        (Keeping::Transient, Some(super::Subject::Component(owner))) => Some(owner),
        _ => None,
    };
    wire.script.or(owner).is_some_and(|script| scripts.contains(&script))
}

impl NamedWire {
    fn in_new_code(self, saver: &mut Saver, loader: &mut Loader) -> Result<Option<Self>> {
        let value_type = |it: &SavedFn| it.handler().map(|it| (it.is_method, it.value_type));
        let fits = |function: &SavedFn| value_type(function) == value_type(&self.function);
        let function = SavedFn::load_fitting(&self.function.save(saver)?, loader, fits)?;
        Ok(function.map(|function| Self { function, ..self }))
    }
}
