//! The part of a lenient save that needs no names, because it is read back in the same process.

use super::load::Loaded;
use super::{AnyValue, Lenient, Tables, ValueType};
use crate::capture::{Capture, Data, Loader};
use crate::kernel::world::signal::keep_signals;
use crate::schema::{Reflect, Value};
use crate::{ComponentId, Result, World, assets};

/// The tables as they were and, for edit mode, every schema field, saveable or not.
pub(super) struct InProcess {
    tables: Tables,
    /// Each component's slot, oldest of its type first.
    components: Vec<(u32, SchemaFields)>,
    resources: Vec<(ValueType, SchemaFields)>,
}

type SchemaFields = Vec<Option<Value>>;

/// A component of the type that is being replaced, with its `schema_version` and its fields.
pub(super) type Replaced = (ComponentId, u32, Data);

fn fields_of(owner: &dyn Reflect) -> SchemaFields {
    (0..owner.schema().fields.len()).map(|at| owner.field_at(at)).collect()
}

fn value_with(of: ValueType, fields: &SchemaFields) -> Result<AnyValue> {
    let mut made = of.fresh();
    let mut values = fields.iter().enumerate().filter_map(|(at, it)| Some((at, it.clone()?)));
    values.try_for_each(|(at, value)| made.value.__assign(at, value))?;
    Ok(made)
}

impl InProcess {
    pub(super) fn new(world: &mut World, tables: Tables, is_authored: bool) -> Self {
        let mut kept = Self { tables, components: Vec::new(), resources: Vec::new() };
        if is_authored {
            for of in
                world.resource_types().into_iter().filter(|it| !it.info.schema.fields.is_empty())
            {
                let resource = world.existing_resource(of);
                kept.resources.extend(resource.map(|it| (of, fields_of(&**it.value))));
            }
            let all = world.kinds.ids().flat_map(|kind| world.all_of_kind(kind));
            let fields = |id| world.reflect(id).map(fields_of).unwrap_or_default();
            kept.components.extend(all.map(|id| (id.0.index, fields(id))));
        }
        kept
    }

    pub(super) fn resources(&self) -> Result<Vec<AnyValue>> {
        self.resources.iter().map(|(of, fields)| value_with(*of, fields)).collect()
    }

    /// The tables and columns, in the types that there are now.
    pub(super) fn load(&self, replaced: &Data, loader: &mut Loader) -> Result<Loaded> {
        let world = loader.world;
        let mut loaded = Loaded::of(self.tables.copy(&mut crate::capture::Copier::whole())?);
        for (slot, fields) in &self.components {
            let old = self.tables.components[*slot].kind;
            let value = value_with(world.kinds[old].component_type.value, fields)?;
            let new = world.kinds.current(old);
            if new == old {
                let (column, label) = loaded.column(*slot, new, world);
                column.push(label, value);
                continue;
            }
            // A type that has been replaced since goes by name, through its `migrate`.
            let mut saver = world.saver();
            saver.stays_in_process = true;
            let (mut data, _) = saver.leniently(|saver| value.value.save_value(saver))?;
            let info = world.kinds[old].info;
            Lenient::authored().trim(&mut data, info.schema, None);
            let own = &mut Loader::new(world, loader.tolerance);
            keep_signals(&mut saver, own);
            assets::keep_made(&mut saver, own);
            loaded.load_row(*slot, new, (info.schema_version, &data), own)?;
        }
        if let Some([_, new]) = world.catalog.replacement {
            for (id, version, fields) in Vec::<Replaced>::load(replaced, loader)? {
                loaded.load_row(id.0.index, new, (version, &fields), loader)?;
            }
            loader.owner = None;
        }
        let replacements = world.kinds.ids().map(|old| [old, world.kinds.current(old)]);
        for [old, new] in replacements.chain(world.catalog.replacement) {
            let had =
                |it| world.kinds[old].requires.iter().any(|&own| world.kinds.current(own) == it);
            let gained = world.kinds[new].requires.iter().map(|&it| world.kinds.current(it));
            loaded.new_requirements.extend(gained.filter(|&it| !had(it)).map(|it| (new, it)));
        }
        Ok(loaded)
    }
}
