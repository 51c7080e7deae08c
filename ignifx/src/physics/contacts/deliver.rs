//! Calls the scripts. The simulation is back in the world by now, so they may use it freely.

use super::{Contacts, PairKey, Recipient, TouchEvent, callbacks_for};
use crate::{ComponentId, Contact, ContactPhase, World};

/// Returns whether the exit is still due, because the script is in a covered state.
fn send_exit(world: &mut World, script: ComponentId, contact: &Contact) -> bool {
    !world.send_contact(script, ContactPhase::Exit, contact) && world.is_live(script)
}

impl Contacts {
    pub(in crate::physics) fn deliver(&mut self, world: &mut World) {
        self.pending_exits.retain(|(script, contact)| send_exit(world, *script, contact));
        for position in 0..self.events.len() {
            match self.events[position] {
                (TouchEvent::Touching, key, awake) => self.enter_or_stay(world, key, awake),
                (TouchEvent::Ended | TouchEvent::Passed, key, _) => self.exit(world, key),
            }
        }
        self.events.clear();
    }

    fn enter_or_stay(&mut self, world: &mut World, key: PairKey, awake: bool) {
        let Some(touch) = self.touches.get_mut(&key) else { return };
        touch.recipients.retain(|it| !world.is_destroyed(it.script));
        for (side, ids) in touch.sides.into_iter().enumerate() {
            let owner = (ids.owner != ids.entity).then_some(ids.owner);
            for entity in [ids.entity].into_iter().chain(owner) {
                let mut contact = touch.seen_from(side);
                contact.entity = entity;
                for script in world.listeners(entity, callbacks_for(contact.is_trigger)) {
                    let recipient = Recipient { script, side };
                    if touch.recipients.contains(&recipient) {
                        if awake {
                            world.send_contact(script, ContactPhase::Stay, &contact);
                        }
                    } else if world.send_contact(script, ContactPhase::Enter, &contact) {
                        touch.recipients.push(recipient);
                    } else {
                        // It has yet to wake, or a callback just disabled it. Retry next step.
                        self.candidates.push(key.into());
                    }
                }
            }
        }
    }

    fn exit(&mut self, world: &mut World, key: PairKey) {
        let Some(touch) = self.touches.remove(&key) else { return };
        for &Recipient { script, side } in &touch.recipients {
            let Some(entity) = world.entity_of(script) else { continue };
            let mut contact = touch.seen_from(side);
            contact.entity = entity;
            if send_exit(world, script, &contact) {
                self.pending_exits.push((script, contact));
            }
        }
    }
}
