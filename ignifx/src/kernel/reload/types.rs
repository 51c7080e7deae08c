//! Replacing types within one program.

use std::time::Instant;

use super::verdict::Case;
use super::{Outline, Report, ReportKind};
use crate::kernel::save::state::{Extent, Transplant};
use crate::kernel::world::KindId;
use crate::{ComponentId, ComponentType, Result, World};

impl World {
    /// Puts each of `types` in the place of the type that has its `type_id`, in a running game.
    ///
    /// Instances are patched or recreated, as `docs/hot-reload.md` describes. A type with an id that
    /// is new is registered; one that has none, or is in place already, is passed over. A
    /// replacement that is refused goes into the report, and its old type runs on.
    ///
    /// # Errors
    /// IGX-0208 inside a callback. Nothing has changed then.
    pub fn replace_types(
        &mut self,
        types: impl IntoIterator<Item = ComponentType>,
    ) -> Result<Report> {
        self.check_reloadable()?;
        let (start, mut report) = (Instant::now(), Report::new(ReportKind::Patch));
        let (mut cases, mut moved, mut reborn) = (Vec::new(), Vec::new(), Vec::new());
        for next in types {
            match self.replace_type(next) {
                Ok(None) => {}
                Ok(Some((mut case, instances))) => {
                    case.record(self, &mut report);
                    if case.recreates(next.info()) { &mut reborn } else { &mut moved }
                        .extend(instances);
                    cases.push(case);
                }
                Err(error) => self.fail_reload(next.info(), "replace_types", error, &mut report),
            }
        }
        // A type that has only now got its id may have another place among the groups.
        if self.schedules.group_by_type {
            self.rebuild_schedules();
        }
        if !cases.is_empty() {
            self.clear_history();
            report.warnings.extend(self.recompile_scene_files().err());
            self.tell_restored(moved);
        }
        self.welcome(&cases, reborn, &mut report);
        Ok(self.publish_reload(report, start))
    }

    /// `None` if it replaces nothing.
    fn replace_type(&mut self, next: ComponentType) -> Result<Option<(Case, Vec<ComponentId>)>> {
        let Some(type_id) = next.info().type_id else { return Ok(None) };
        let names = std::iter::once(&type_id).chain(next.info().old_ids);
        let holder = names.filter_map(|id| self.kinds.by_type_id(id)).next();
        let Some(old) = holder.filter(|&it| self.kinds[it].component_type != next) else {
            return self.register(next, None).map(|()| None);
        };
        let (new, before) = self.give_ids(old, next)?;
        let mut case = Case::new(new, Outline::of(self.kinds[old].info));
        let mut plan = match self.plan_move(old, &mut case) {
            Ok(plan) => plan,
            Err(error) => {
                self.kinds.take_back_ids(new, before);
                return Err(error);
            }
        };
        if case.recreates(next.info()) {
            self.dismiss_components(&self.instances_of(old));
            // The last callbacks may have changed fields, or made more instances.
            plan = self.plan_transplant((old, new), Extent::Authored).unwrap_or(plan);
            self.instances_of(old).into_iter().for_each(|it| self.forget_life(it));
        }
        self.kinds.retire(old, new);
        let [was, is] = [old, new].map(|kind| self.kinds[kind].component_type.value.rust_type);
        case.remarks.extend(self.retarget_tweens(was, is));
        Ok(Some((case, self.transplant(plan))))
    }

    fn plan_move(&mut self, old: KindId, case: &mut Case) -> Result<Transplant> {
        let (kinds, info) = ((old, case.kind), self.kinds[case.kind].info);
        if !case.recreates(info) {
            let mut plan = self.plan_transplant(kinds, Extent::Everything)?;
            plan.obstacles.drain(..).for_each(|it| case.lose(it.error.message().to_owned()));
            plan.changes.drain(..).for_each(|change| case.note(change));
            if !case.recreates(info) {
                return Ok(plan);
            }
            self.drop_replaced(plan);
            return self.plan_transplant(kinds, Extent::Authored);
        }
        let mut plan = self.plan_transplant(kinds, Extent::Authored)?;
        plan.changes.drain(..).for_each(|change| case.note(change));
        Ok(plan)
    }
}
