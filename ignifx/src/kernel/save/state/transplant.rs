//! Moving the components of one type into another type, or into the same one anew, while the rest
//! of the world stays as it is.

use super::{AnyValue, Obstacle, field_obstacles};
use crate::capture::{Change, Data, Loader, Saver, Tolerance};
use crate::coroutine::Recast;
use crate::kernel::world::signal::{Rewiring, SIGNAL, keep_signals};
use crate::kernel::world::{KindId, World};
use crate::schema::Schema;
use crate::{ComponentId, Result};

/// How much of each component moves.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::kernel) enum Extent {
    Everything,
    /// What a scene file would hold, and its signals, which others are connected to.
    Authored,
}

/// A move that has been worked out, and has changed nothing yet.
pub(in crate::kernel) struct Transplant {
    from: KindId,
    to: KindId,
    values: Vec<(ComponentId, AnyValue)>,
    rewiring: Rewiring,
    coroutines: Recast,
    /// What the old type cannot give.
    pub(in crate::kernel) obstacles: Vec<Obstacle>,
    /// What the new type cannot take.
    pub(in crate::kernel) changes: Vec<Change>,
}

impl World {
    /// The components of a type that are not destroyed, oldest first.
    pub(in crate::kernel) fn instances_of(&self, kind: KindId) -> Vec<ComponentId> {
        let column = &self.kinds[kind].column;
        let headers = (0..column.len()).filter_map(|row| column.header(row));
        let all = headers.filter(|it| it.is_occupied()).map(|it| self.component_at(it.slot.get()));
        all.filter(|&it| !self.is_destroyed(it)).collect()
    }

    /// `to` must go by the name of `from` already.
    pub(in crate::kernel) fn plan_transplant(
        &mut self,
        (from, to): (KindId, KindId),
        extent: Extent,
    ) -> Result<Transplant> {
        self.guard(|world| {
            let (old, new) = (&world.kinds[from], &world.kinds[to]);
            let (instances, name) = (world.instances_of(from), new.sort_key());
            let (mut saver, mut obstacles) = (world.saver(), Vec::new());
            saver.stays_in_process = true;
            let mut saved = Vec::new();
            for &id in &instances {
                let row = world.components[id.0.index].row;
                let save = |saver: &mut Saver| {
                    (old.component_type.column.save)(&*old.column, &world.key, row, saver)
                };
                let (fields, left_out) = saver.leniently(save)?;
                obstacles.extend(left_out.into_iter().map(|it| Obstacle::of_field(name, it)));
                saved.push(match extent {
                    Extent::Everything => fields,
                    Extent::Authored => authored(fields, old.info.schema),
                });
            }
            let mut movers = &instances[..0];
            if extent == Extent::Everything && !instances.is_empty() {
                movers = &instances;
                obstacles.extend(field_obstacles(old.component_type.value, name));
            }
            let old_type = old.component_type.value.rust_type;
            let departures =
                world.departing_coroutines((movers, old_type), &mut saver, &mut obstacles);

            let mut loader = Loader::new(world, Tolerance::RELOAD);
            keep_signals(&mut saver, &mut loader);
            crate::assets::keep_made(&mut saver, &mut loader);
            loader.owner = Some(name.to_owned());
            let version = old.info.schema_version;
            let load = |fields| new.component_type.value.load(version, fields, &mut loader);
            let values = saved.iter().map(load).collect::<Result<Vec<_>>>()?;
            let rewiring = world.plan_rewiring(movers, &mut saver, &mut loader, &mut obstacles)?;
            let coroutines = departures.recast(&mut loader)?;
            let values = instances.iter().copied().zip(values).collect();
            Ok(Transplant {
                from,
                to,
                values,
                rewiring,
                coroutines,
                obstacles,
                changes: loader.into_changes(),
            })
        })
    }

    /// Carries a move out, and gives the components that it moved. Of game code, only `Drop`s and
    /// `Default`s run.
    pub(in crate::kernel) fn transplant(&mut self, planned: Transplant) -> Vec<ComponentId> {
        let Transplant { from, to, values, rewiring, coroutines, .. } = planned;
        let mut moved = Vec::new();
        for (id, value) in values {
            if self.is_destroyed(id) {
                self.drop_replaced(value);
                continue;
            }
            let (old, marks) = (self.components[id.0.index], self.row_flags(id));
            let kind = &self.kinds[to];
            let rows = kind.component_type.column;
            if old.kind == to {
                let replaced = (rows.exchange)(&*kind.column, &mut self.key, old.row, value);
                self.drop_replaced(replaced);
            } else {
                let row = (rows.push)(&*kind.column, value, id.0.index, old.entity);
                let record = &mut self.components[id.0.index];
                (record.kind, record.row) = (to, row);
                self.long_lists.clear();
                self.update_row_flags(id, |_| marks);
                self.kinds[old.kind].vacant += 1;
                self.report_drop(|it| it.kinds[old.kind].column.vacate(old.row, &mut it.key));
            }
            self.note_changed(id);
            moved.push(id);
        }
        let (had, has) = (&self.kinds[from].requires, &self.kinds[to].requires);
        let gained = has.iter().filter(|it| !had.contains(it));
        self.catalog.new_requirements.extend(gained.map(|&required| (to, required)));
        self.rewire(rewiring);
        self.sort_column(to);
        self.rebuild_schedules();
        self.recast_coroutines(coroutines);
        moved
    }

    /// Puts a column back in creation order, which schedules and queries rely on.
    fn sort_column(&mut self, kind: KindId) {
        let kind = &mut self.kinds[kind];
        let headers = (0..kind.column.len()).filter_map(|row| kind.column.header(row));
        let mut slots =
            Vec::from_iter(headers.filter(|it| it.is_occupied()).map(|it| it.slot.get()));
        if slots.is_sorted_by_key(|&slot| self.components[slot].serial) {
            return;
        }
        slots.sort_by_key(|&slot| self.components[slot].serial);
        for slot in slots {
            let row = &mut self.components[slot].row;
            *row = kind.column.move_to_end(*row, &mut self.key);
            kind.vacant += 1;
        }
    }
}

fn authored(fields: Data, schema: &Schema) -> Data {
    let Data::Record(mut fields) = fields else { return fields };
    fields.retain(|(key, value)| match schema.fields.iter().find(|field| field.key == key) {
        Some(field) => !field.options.transient,
        None => value.untag(SIGNAL).is_some(),
    });
    Data::Record(fields)
}
