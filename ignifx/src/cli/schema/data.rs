//! The files of `#[data]` types as JSON Schema.

use ignifx_format::data::VERSION_KEY;
use serde_json::{Value as Json, json};

use super::fields::Describer;
use crate::host::DataType;
use crate::{Code, Error, Result};

/// The type that `typed` means: by an extension, the name of one of its files, or its own name.
pub(super) fn find<'t>(types: &'t [DataType], typed: &str) -> Result<&'t DataType> {
    let file_name = format!(".{typed}");
    let fitting = types.iter().filter_map(|it| Some((it.fit(&file_name)?, it)));
    let by_extension = fitting.max_by_key(|(length, _)| *length).map(|(_, it)| it);
    by_extension.or_else(|| types.iter().find(|it| it.info.name == typed)).ok_or_else(|| {
        let known = Vec::from_iter(types.iter().flat_map(|it| it.extensions).copied());
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        let message =
            format!("no `#[data]` type has the extension \"{typed}\"; this game has {known}");
        Error::new(Code::NO_LOADER, message)
    })
}

pub(super) fn describe(describer: &mut Describer<'_>, data_type: &DataType) -> Json {
    let (info, defaults) = (data_type.info, data_type.make_default());
    let mut current = describer.object(info.schema, &|field| defaults.field(field));
    let version = info.schema_version;
    let versions =
        json!({ "type": "integer", "minimum": 1, "maximum": version, "default": version });
    current["properties"][VERSION_KEY] = versions.clone();
    if info.migrate.is_none() {
        return current;
    }
    // What a migration accepts is its own business.
    json!({
        "type": "object",
        "properties": { VERSION_KEY: versions },
        "if": { "required": [VERSION_KEY], "properties": { VERSION_KEY: { "const": version } } },
        "then": current,
    })
}
