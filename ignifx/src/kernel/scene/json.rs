//! Between the file reader's values and serde's, which custom fields and migrations use.

use ignifx_format::json::canonical_number;
use ignifx_format::scene::Op;
use ignifx_format::{Data, Integer, Node, View};
use serde_json::Value as Json;

/// Fails only for a number that is not finite as an `f64`.
pub(super) fn to_serde(node: Node<'_>) -> serde_json::Result<Json> {
    convert(node, |text| text.parse().map(Json::Number))
}

/// The same for a migration. A large number that serde would round is a string, which the kinds
/// that hold such numbers read too.
pub(super) fn to_props(node: Node<'_>) -> serde_json::Result<Json> {
    convert(node, |text| {
        let number = Json::Number(text.parse()?);
        let is_large = number.as_f64().is_some_and(|it| it.abs() >= Integer::INEXACT_AS_F64);
        let is_rounded = is_large && from_serde(&number) != Data::Number(text.clone());
        Ok(if is_rounded { Json::String(text) } else { number })
    })
}

type ReadNumber = fn(String) -> serde_json::Result<Json>;

fn convert(node: Node<'_>, number: ReadNumber) -> serde_json::Result<Json> {
    Ok(match node.view() {
        View::Null => Json::Null,
        View::Bool(value) => Json::Bool(value),
        // In its canonical spelling, `5.0` is an integer and `.5` is JSON.
        View::Number(text) => number(canonical_number(text))?,
        View::Text(text) => text.into(),
        View::List(items) => items.map(|item| convert(item, number)).collect::<Result<_, _>>()?,
        View::Object(members) => {
            let member =
                |(key, value): (Node<'_>, _)| Ok((key.text().to_owned(), convert(value, number)?));
            members.map(member).collect::<serde_json::Result<_>>()?
        }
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
            let members = members.into_iter().map(|(key, it)| (key.clone().into(), from_serde(it)));
            Data::Object(members.collect())
        }
    }
}
