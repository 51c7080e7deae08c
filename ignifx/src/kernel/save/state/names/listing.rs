//! The manifest of the running build, and of a save that has none.

use super::manifest::{FunctionEntry, Manifest, RESOURCE, TypeEntry};
use crate::World;
use crate::capture::{Data, is_built_in};
use crate::kernel::save::state::{ClosureName, ValueType};
use crate::kernel::world::KindId;

fn type_entry(name: &str, of: ValueType, code: Option<&str>) -> TypeEntry {
    let schema = of.info.schema.fields.iter().map(|it| it.key);
    let fields = schema.chain(of.runtime_fields.iter().map(|it| it.name));
    TypeEntry {
        name: name.to_owned(),
        role: format!("{:?}", of.info.role),
        code: code.unwrap_or_default().to_owned(),
        fields: fields.map(str::to_owned).collect(),
        path: (of.rust_name)(),
        old_ids: of.info.old_ids,
        aliases: of.info.aliases,
    }
}

impl World {
    /// What this build has. During `replace_types`, that is with the old type.
    pub(in crate::kernel) fn manifest(&self) -> Manifest {
        self.manifest_with(self.catalog.replacement.map(|[old, new]| (old, new)))
    }

    /// What a load is to find the names of a save in.
    pub(super) fn manifest_for_loading(&self) -> Manifest {
        self.manifest_with(self.catalog.replacement.map(|[old, new]| (new, old)))
    }

    /// With the first of `choice`, and without the second.
    fn manifest_with(&self, choice: Option<(KindId, KindId)>) -> Manifest {
        let is_listed = |&id: &KindId| match choice {
            Some((listed, other)) if id == listed || id == other => id == listed,
            _ => self.kinds.current(id) == id && !self.kinds[id].component_type.value.is_built_in(),
        };
        let index = self.function_index();
        let mut manifest = Manifest { functions: index.entries(None, None), ..Manifest::default() };
        for kind in self.kinds.ids().filter(is_listed).map(|id| &self.kinds[id]) {
            let (name, of) = (kind.sort_key(), kind.component_type.value);
            manifest.types.push(type_entry(name, of, index.code.get(&of.rust_type).copied()));
            manifest.functions.extend(index.entries(Some(of.rust_type), Some(name)));
        }
        let resources = self.catalog.resources.iter().filter(|it| !it.is_built_in());
        manifest.types.extend(resources.map(|&it| type_entry(it.saved_name(), it, None)));
        // Link order varies between builds.
        manifest.types.sort_by(|a, b| a.name.cmp(&b.name));
        manifest.functions.sort_by(|a, b| (&a.owner, &a.name).cmp(&(&b.owner, &b.name)));
        manifest
    }
}

fn items<'a>(record: &'a Data, key: &str) -> &'a [Data] {
    record.get(key).and_then(|it| it.items().ok()).unwrap_or_default()
}

fn entries(record: Option<&Data>) -> impl Iterator<Item = (&str, &Data)> {
    let fields = if let Some(Data::Record(fields)) = record { &fields[..] } else { &[] };
    fields.iter().map(|(key, value)| (&**key, value))
}

impl Manifest {
    /// What the `body` of a save shows of the build that wrote it.
    pub(in crate::kernel) fn infer(body: &Data) -> Self {
        let world = body.get("world").unwrap_or(&Data::Null);
        let entities = items(world, "scenes").iter().flat_map(|it| items(it, "entities"));
        let components = entities.flat_map(|it| items(it, "components"));
        let components = entries(world.get("types")).map(|(name, _)| {
            let is_one =
                |it: &&Data| it.get("type").is_some_and(|it| it.text().is_ok_and(|it| it == name));
            (name, "", components.clone().find(is_one))
        });
        let resources = entries(body.get("resources")).map(|(name, it)| (name, RESOURCE, Some(it)));
        let types = components.chain(resources).filter(|it| !is_built_in(it.0));
        let types = types.map(|(name, role, instance)| TypeEntry {
            name: name.to_owned(),
            role: role.to_owned(),
            fields: entries(instance.and_then(|it| it.get("fields")))
                .map(|it| it.0.to_owned())
                .collect(),
            ..TypeEntry::default()
        });
        let mut manifest = Self { types: types.collect(), functions: Vec::new(), is_partial: true };
        let tweens = body.get("parts").and_then(|it| it.get("tweens"));
        for section in [body.get("connections"), body.get("deferred"), tweens].into_iter().flatten()
        {
            manifest.find_functions(section);
        }
        manifest
    }

    fn find_functions(&mut self, data: &Data) {
        if let Data::List(items) = data {
            items.iter().for_each(|it| self.find_functions(it));
        }
        for (key, value) in entries(Some(data)) {
            let sort = match key {
                "function" if data.get("source").is_some() => "handler",
                "function" | "onComplete" => "work",
                "easeWith" => "easing",
                "setter" => "other",
                _ => {
                    self.find_functions(value);
                    continue;
                }
            };
            let Data::List(parts) = value else { continue };
            let [owner, Data::Text(name)] = &parts[..] else { continue };
            let (owner, name) = (owner.text().ok().map(str::to_owned), name.to_string());
            let is_listed = self.functions.iter().any(|it| it.name == name && it.owner == owner);
            if !is_listed && ClosureName::parse(&name).is_none() {
                let sort = sort.to_owned();
                self.functions.push(FunctionEntry {
                    owner,
                    name,
                    sort,
                    ..FunctionEntry::default()
                });
            }
        }
    }
}
