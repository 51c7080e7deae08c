//! Between the file reader's values and serde's, which custom fields and migrations use.

use ignifx_format::Data;
use ignifx_format::scene::Op;
use serde_json::Value as Json;

/// Fails only for a number that is not finite as an `f64`.
pub(super) fn to_serde(data: &Data) -> serde_json::Result<Json> {
    Ok(match data {
        Data::Null => Json::Null,
        Data::Bool(value) => Json::Bool(*value),
        Data::Number(text) => Json::Number(text.parse()?),
        Data::Text(text) => Json::String(text.clone()),
        Data::List(items) => Json::Array(items.iter().map(to_serde).collect::<Result<_, _>>()?),
        Data::Object(members) => {
            let members =
                members.iter().map(|(key, value)| Ok((key.to_string(), to_serde(value)?)));
            Json::Object(members.collect::<serde_json::Result<_>>()?)
        }
        Data::Commented(_) => to_serde(data.clone().bare_mut())?,
    })
}

/// The value that `keys` lead to. An array takes an index as its key.
pub(super) fn at<'j>(json: &'j mut Json, keys: &[String]) -> Option<&'j mut Json> {
    keys.iter().try_fold(json, |json, key| match json {
        Json::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        _ => json.get_mut(key),
    })
}

/// As [`Data::patch`], without a search through the keys. Gives the length that an edited list had.
pub(super) fn patch(
    json: &mut Json,
    op: Op,
    keys: &[String],
    value: Option<Json>,
) -> Option<Option<usize>> {
    let (key, parents) = keys.split_last()?;
    match (at(json, parents)?, value) {
        (Json::Object(members), Some(value)) => _ = members.insert(key.clone(), value),
        (Json::Object(members), None) => _ = members.swap_remove(key),
        (Json::Array(items), value) => {
            let length = items.len();
            return op.edit_list(items, key, value).map(|()| Some(length));
        }
        _ => return None,
    }
    Some(None)
}

/// Keys are sorted, since a hash map gives them in another order each run.
pub(super) fn from_serde(json: &Json) -> Data {
    match json {
        Json::Null => Data::Null,
        Json::Bool(value) => Data::Bool(*value),
        Json::Number(number) => match number.as_i128() {
            Some(whole) => Data::number(whole),
            None => Data::number(number.as_f64().unwrap_or_default()),
        },
        Json::String(text) => Data::text(text),
        Json::Array(items) => Data::List(items.iter().map(from_serde).collect()),
        Json::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| *key);
            Data::Object(
                members.into_iter().map(|(key, it)| (key.clone().into(), from_serde(it))).collect(),
            )
        }
    }
}
