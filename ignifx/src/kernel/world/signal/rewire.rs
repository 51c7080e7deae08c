//! Pointing connections at the methods of a type that replaces their script's.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Connection;
use super::saved::NamedListener;
use super::table::{Listener, Persistence};
use crate::capture::{Capture, Loader, Saver};
use crate::kernel::save::state::{Obstacle, SavedFn};
use crate::kernel::world::deferred::Deferred;
use crate::{ComponentId, Result, World};

/// The new form of each connection, or `None` for one that ends.
pub(in crate::kernel) struct Rewiring(FxHashMap<Connection, Option<NamedListener>>);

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
            Deferred::Delivery(it) if !it.listener.is_cancelled.get() => {
                Some((&*it.listener, None))
            }
            _ => None,
        });
        let mut plan = FxHashMap::default();
        for (listener, signal) in queued.chain(table.reachable()) {
            if is_of(listener, &scripts) {
                let successor = match NamedListener::of(listener, signal, self, obstacles) {
                    Some(named) => named.in_new_code(saver, loader)?,
                    None => None,
                };
                plan.insert(listener.id, successor);
            }
        }
        Ok(Rewiring(plan))
    }

    pub(in crate::kernel) fn rewire(&mut self, Rewiring(plan): Rewiring) {
        let mut listeners = FxHashMap::default();
        for (id, named) in plan {
            let Some(named) = named else {
                self.disconnect(id);
                continue;
            };
            let listener = Rc::new(named.to_listener());
            if self.remove_listener(id).is_some() {
                self.signals.table.get_mut().insert(listener.clone(), named.signal.as_ref());
            }
            listeners.insert(id, listener);
        }
        for deferred in &mut self.deferred {
            if let Deferred::Delivery(delivery) = deferred
                && let Some(listener) = listeners.get(&delivery.listener.id)
            {
                delivery.listener = listener.clone();
            }
        }
    }

    /// Calls off what is queued for the script's methods, and ends its connections.
    pub(in crate::kernel::world) fn disconnect_script(&mut self, script: ComponentId) {
        for deferred in &self.deferred {
            if let Deferred::Delivery(it) = deferred
                && it.listener.script == Some(script)
            {
                it.listener.is_cancelled.set(true);
            }
        }
        self.release_connections(script.into());
    }
}

/// A transient connection that a script owns counts too, since `on_restored` makes it again.
fn is_of(listener: &Listener, scripts: &FxHashSet<ComponentId>) -> bool {
    let owner = match (&listener.persistence, listener.owner) {
        (Persistence::Transient, Some(super::Subject::Component(owner))) => Some(owner),
        _ => None,
    };
    listener.script.or(owner).is_some_and(|script| scripts.contains(&script))
}

impl NamedListener {
    fn in_new_code(self, saver: &mut Saver, loader: &mut Loader) -> Result<Option<Self>> {
        let value_type = |it: &SavedFn| it.handler().map(|it| (it.is_method, it.value_type));
        let fits = |function: &SavedFn| value_type(function) == value_type(&self.function);
        let function = SavedFn::load_fitting(&self.function.save(saver)?, loader, fits)?;
        Ok(function.map(|function| Self { function, ..self }))
    }
}
