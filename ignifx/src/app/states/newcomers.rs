//! The application and systems that a new build's builder has, and the running game lacks.

use super::members::Owner;
use crate::world::{AnyValue, Call};
use crate::{ComponentType, Result, Role, World};

/// What the builder gave the app. None of them has begun.
pub(crate) struct Newcomers(Vec<(ComponentType, AnyValue)>);

impl World {
    /// For a world that is about to be replaced.
    pub(crate) fn take_newcomers(&mut self) -> Newcomers {
        let members = self.members(Owner::App);
        let all = members.systems.into_iter().chain(members.head);
        Newcomers(all.filter_map(|id| self.component_type(id).zip(self.take_value(id))).collect())
    }

    /// Begins those that the game does not have, as they would have begun with the app.
    pub(crate) fn admit_newcomers(&mut self, Newcomers(all): Newcomers) -> Result {
        let before = self.members(Owner::App);
        let mut new_head = None;
        for (member_type, value) in all {
            let is_head = member_type.info().role == Role::Application;
            let is_of_its_type = |&id| self.component_type(id) == Some(member_type);
            if is_head && before.head.is_some() || before.systems.iter().any(is_of_its_type) {
                self.drop_replaced(value);
                continue;
            }
            let entity = self.spawn_member(Owner::App, member_type.info().name);
            let id = (member_type.add_boxed)(self, entity, value.value)?;
            if is_head {
                (self.states().app.head, new_head) = (Some(id), Some(id));
            } else {
                self.states().app.systems.push(id);
            }
        }
        self.states().creating = Some(Owner::App);
        self.tell(new_head, Call::CreateSystems);
        self.states().creating = None;
        let systems = self.members(Owner::App).systems.into_iter().skip(before.systems.len());
        let added: Vec<_> = systems.chain(new_head).collect();
        self.tell(added.iter().copied(), Call::OnInit);
        added.into_iter().for_each(|id| self.bring(id, |world| world.standing.app_level));
        Ok(())
    }
}
