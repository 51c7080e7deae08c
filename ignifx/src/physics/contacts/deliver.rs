//! Tells scripts the news. The simulation is back in the world by now, so they may use it freely.

use super::{Contacts, News, PairKey, Told, Touch, callbacks_for};
use crate::{Contact, ContactPhase, Entity, World};

pub(in crate::physics) fn deliver(contacts: &mut Contacts, world: &mut World) {
    contacts.owed.retain(|(script, contact)| {
        !world.send_contact(*script, ContactPhase::Exit, contact) && world.is_live(*script)
    });
    for position in 0..contacts.news.len() {
        match contacts.news[position] {
            (News::Touching, key, awake) => contacts.enter_or_stay(world, key, awake),
            (News::Ended | News::Passed, key, _) => contacts.exit(world, key),
        }
    }
    contacts.news.clear();
}

impl Touch {
    fn seen_from(&self, side: usize, entity: Entity) -> Contact {
        let mut contact = if side == 0 { self.contact } else { self.contact.flipped() };
        contact.entity = entity;
        contact
    }
}

impl Contacts {
    fn enter_or_stay(&mut self, world: &mut World, key: PairKey, awake: bool) {
        let Some(touch) = self.touches.get_mut(&key) else { return };
        touch.told.retain(|told| !world.is_destroyed(told.script));
        for (side, party) in touch.parties.into_iter().enumerate() {
            let owner = (party.owner != party.entity).then_some(party.owner);
            for entity in [party.entity].into_iter().chain(owner) {
                let contact = touch.seen_from(side, entity);
                for script in world.listeners(entity, callbacks_for(contact.is_trigger)) {
                    let told = Told { script, side };
                    if touch.told.contains(&told) {
                        if awake {
                            world.send_contact(script, ContactPhase::Stay, &contact);
                        }
                    } else if world.send_contact(script, ContactPhase::Enter, &contact) {
                        touch.told.push(told);
                    } else {
                        // It has yet to wake, or an earlier callback has just switched it off.
                        self.clues.push(key.into());
                    }
                }
            }
        }
    }

    fn exit(&mut self, world: &mut World, key: PairKey) {
        let Some(touch) = self.touches.remove(&key) else { return };
        for &Told { script, side } in &touch.told {
            let Some(entity) = world.entity_of(script) else { continue };
            let contact = touch.seen_from(side, entity);
            if !world.send_contact(script, ContactPhase::Exit, &contact) && world.is_live(script) {
                self.owed.push((script, contact));
            }
        }
    }
}
