//! Replacing types within one program, by a hand-over of one type at a time.

use super::decision::Decision;
use super::handover::{Prepared, hand_over, prepare, tear_down};
use super::{Report, ReportKind};
use crate::kernel::world::{KindId, Status};
use crate::platform::clock::Instant;
use crate::{ComponentType, Result, World};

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
        self.finish_writes();
        let (start, mut report) = (Instant::now(), Report::new(ReportKind::Patch));
        let mut decisions = Vec::new();
        for next in types {
            match self.replace_type(next, &mut report) {
                Ok(decided) => decisions.extend(decided),
                Err(error) => self.fail_reload(next.info(), "replace_types", error, &mut report),
            }
        }
        // A type that has only now got its id may have another place among the groups.
        if self.schedules.group_by_type {
            self.rebuild_schedules();
        }
        if !decisions.is_empty() {
            self.clear_history();
            let instances = decisions.iter().flat_map(|it| self.instances_of(it.kind)).collect();
            self.tell_restored(instances);
        }
        Ok(self.finish_reload(&decisions, report, start))
    }

    /// It decides nothing if `next` replaces nothing.
    fn replace_type(&mut self, next: ComponentType, report: &mut Report) -> Result<Vec<Decision>> {
        let Some(type_id) = next.info().type_id else { return Ok(Vec::new()) };
        let names = std::iter::once(&type_id).chain(next.info().old_ids);
        let holder = names.filter_map(|id| self.kinds.by_type_id(id)).next();
        let Some(old) = holder.filter(|&it| self.kinds[it].component_type != next) else {
            return self.register(next, None).map(|()| Vec::new());
        };
        let (new, earlier) = self.give_ids(old, next)?;
        self.catalog.replacement = Some([old, new]);
        let outcome = self.prepare_replacement([old, new]).map(|mut prepared| {
            self.install_replacement(prepared.state, [old, new]);
            report.warnings.append(&mut prepared.warnings);
            prepared.decisions.iter_mut().for_each(|it| it.apply(self, report));
            prepared.decisions
        });
        self.catalog.replacement = None;
        outcome.inspect_err(|_| self.kinds.take_back_ids(new, earlier))
    }

    fn prepare_replacement(&mut self, kinds: [KindId; 2]) -> Result<Prepared> {
        let handover = hand_over(self)?;
        let mut prepared = prepare(self, handover)?;
        if !prepared.ending.is_empty()
            && let Err(error) =
                tear_down(self, &prepared.ending).and_then(|later| prepared.update(self, &later))
        {
            // They have had their last callbacks, so they begin again in the old code.
            let mut ended = kinds.map(|kind| self.instances_of(kind)).concat();
            ended.retain(|&it| !self.status(it).contains(Status::ATTACHED));
            self.announce(&mut ended);
            return Err(error);
        }
        Ok(prepared)
    }
}
