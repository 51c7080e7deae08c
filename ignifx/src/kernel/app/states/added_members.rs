//! The application and systems that this build's builder has, and a game from another lacks.

use super::members::Owner;
use crate::capture::{Capture, Data, Loader, Tolerance};
use crate::kernel::save::state::AnyValue;
use crate::kernel::world::Call;
use crate::{Component, ComponentType, Result, Role, World};

pub(super) type Typed<T> = Vec<(ComponentType, T)>;

fn is_head(member_type: ComponentType) -> bool {
    member_type.info().role == Role::Application
}

impl World {
    /// Notes a member that the builder gives, and hands it back.
    pub(super) fn note_given<M: Component>(&mut self, member: M) -> Result<M> {
        let member_type = ComponentType::of::<M>();
        let boxed = AnyValue::new(member_type.value, Box::new(member));
        let (value, _) = self.saver().leniently(|saver| boxed.save(saver))?;
        let given = &mut self.states.given;
        given.retain(|it| !(is_head(member_type) && is_head(it.0)));
        given.push((member_type, value));
        let member: Box<dyn std::any::Any> = boxed.value.into_inner();
        Ok(*member.downcast().expect("it was boxed as this type"))
    }

    /// Begins what the builder gave and the game that has just been loaded lacks.
    pub(in crate::kernel) fn add_given_members(&mut self) {
        let lacking = self.lacking(self.states.given.iter().map(|it| (it.0, &it.1))).0;
        if lacking.is_empty() {
            return;
        }
        let values = Vec::from_iter(lacking.into_iter().map(|(_, value)| value.clone()));
        let loaded =
            self.catch_panics(|world| values.iter().map(|it| world.load_given(it)).collect());
        if let Err(error) = loaded.and_then(|all| self.begin_members(all)) {
            self.report_stack("adding the builder's systems", error);
        }
    }

    fn load_given(&self, data: &Data) -> Result<(ComponentType, AnyValue)> {
        let value = AnyValue::load(data, &mut Loader::new(self, Tolerance::RELOAD))?;
        let kind = self.kinds.by_rust_type(value.value_type.rust_type);
        Ok((self.kinds[kind.ok_or_else(|| data.mismatch("a system"))?].component_type, value))
    }

    /// Takes out what the builder gave, none of which has begun, before a game is installed.
    pub(in crate::kernel) fn take_builders_members(&mut self) -> Typed<AnyValue> {
        let members = self.members(Owner::App);
        let all = members.systems.into_iter().chain(members.head);
        all.filter_map(|id| self.component_type(id).zip(self.take_value(id))).collect()
    }

    /// Begins those that the game does not have.
    pub(in crate::kernel) fn add_members(&mut self, all: Typed<AnyValue>) -> Result {
        let (lacking, present) = self.lacking(all.into_iter());
        self.drop_replaced(present);
        self.begin_members(lacking)
    }

    /// Separates the members that the app lacks from those that it has.
    fn lacking<T>(&self, all: impl Iterator<Item = (ComponentType, T)>) -> (Typed<T>, Typed<T>) {
        let app = &self.states.app;
        let mut unmatched = app.systems.clone();
        all.partition(|&(member_type, _)| {
            if is_head(member_type) {
                return app.head.is_none();
            }
            let kind = self.kinds.by_rust_type(member_type.value.rust_type);
            let current = kind.map(|it| self.kinds[self.kinds.current(it)].component_type);
            let found = unmatched.iter().position(|&id| self.component_type(id) == current);
            found.map(|at| unmatched.remove(at)).is_none()
        })
    }

    /// Begins them as they would have begun with the app.
    fn begin_members(&mut self, all: Typed<AnyValue>) -> Result {
        let before = self.members(Owner::App);
        let mut new_head = None;
        for (member_type, value) in all {
            let entity = self.spawn_member(Owner::App, member_type.info().name);
            let id = (member_type.add_boxed)(self, entity, value.value.into_inner())?;
            if is_head(member_type) {
                (self.states.app.head, new_head) = (Some(id), Some(id));
            } else {
                self.states.app.systems.push(id);
            }
        }
        self.states.creating = Some(Owner::App);
        self.tell(new_head, Call::CreateSystems);
        self.states.creating = None;
        let systems = self.members(Owner::App).systems.into_iter().skip(before.systems.len());
        let added: Vec<_> = systems.chain(new_head).collect();
        self.tell(added.iter().copied(), Call::OnInit);
        for id in added {
            self.move_to_stage(id, |world| world.stack_status.app_level);
        }
        Ok(())
    }
}
