//! Pointing connections at the methods of a type that replaces their script's.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::identity::Numbers;
use super::saved::{HandlerTypes, NamedListener, SavedConnections};
use super::table::{Listener, Persistence};
use crate::capture::Saver;
use crate::kernel::save::state::Obstacle;
use crate::kernel::world::deferred::Deferred;
use crate::{ComponentId, Connection, Subject, World};

impl World {
    pub(in crate::kernel) fn copy_replaced_connections(
        &self,
        saver: &mut Saver,
        obstacles: &mut Vec<Obstacle>,
    ) -> SavedConnections {
        let listeners =
            Vec::from_iter(self.replaced_connections(obstacles).into_values().flatten());
        // The save lacks the signals that other types hold, but they stay in place.
        for signal in listeners.iter().filter_map(|it| it.signal.as_ref()) {
            saver.shared::<Numbers>().give_surviving(signal);
        }
        let types = listeners.iter().map(|it| (it.id, it.handler().value_type));
        saver.lend(|| HandlerTypes::from_iter(types));
        SavedConnections { newest: self.signals.table.borrow().newest.game, listeners }
    }

    /// Ends those that `loaded` lacks. What is queued for the others stays, `Capture` or not.
    pub(in crate::kernel) fn migrate_connections(&mut self, loaded: SavedConnections) {
        let mut listeners = BTreeMap::new();
        for named in &loaded.listeners {
            listeners.insert(named.id, (Rc::new(named.to_listener()), named.signal.as_ref()));
        }
        for id in self.replaced_connections(&mut Vec::new()).into_keys() {
            match listeners.get(&id) {
                None => self.disconnect(id),
                Some(_) if self.remove_listener(id).is_none() => {}
                Some((listener, signal)) => {
                    self.signals.table.get_mut().insert(listener.clone(), *signal)
                }
            }
        }
        for deferred in &mut self.deferred {
            if let Deferred::Delivery(delivery) = deferred
                && let Some((listener, _)) = listeners.get(&delivery.listener.id)
            {
                delivery.listener = listener.clone();
            }
        }
    }

    /// The connections of the type that is being replaced, with `None` for one that has no name.
    fn replaced_connections(
        &self,
        obstacles: &mut Vec<Obstacle>,
    ) -> BTreeMap<Connection, Option<NamedListener>> {
        let is_replaced =
            |script| self.record(script).is_some_and(|it| !self.stays_in_place(it.kind));
        // A connection that was for one value only is kept by its delivery alone.
        let queued = self.deferred.iter().filter_map(|deferred| match deferred {
            Deferred::Delivery(it) if !it.listener.is_cancelled.get() => {
                Some((&*it.listener, None))
            }
            _ => None,
        });
        let table = self.signals.table.borrow();
        let all = queued.chain(table.reachable());
        let replaced = all.filter(|(listener, _)| script_of(listener).is_some_and(is_replaced));
        replaced
            .map(|(it, signal)| (it.id, NamedListener::of(it, signal, self, obstacles)))
            .collect()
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
fn script_of(listener: &Listener) -> Option<ComponentId> {
    match (&listener.persistence, listener.owner) {
        (Persistence::Transient, Some(Subject::Component(owner))) => {
            listener.script.or(Some(owner))
        }
        _ => listener.script,
    }
}
