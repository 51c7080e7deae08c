//! Where the references in a file lead, and which further files that brings into the survey.

use ignifx_format::address::{MEMORY, file_of, fold, normalize};
use ignifx_format::const_json::Link;
use ignifx_format::data::{endings, has_any_extension, has_built_in_extension};
use ignifx_format::limits::DATA_BYTES_FOR_COMPILER;
use ignifx_format::rules::{ASSET, COMPONENT, ENTITY};
use ignifx_format::scene::{self, Expansion};
use ignifx_format::{Node, Problem, code};

use super::{Survey, TypeIndex};
use crate::scene::folder::is_no_scene;

/// Where a value's references resolve.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub(super) expansion: &'a Expansion<'a>,
    pub(super) scope: u32,
    /// The scope of the instance, for an override.
    pub(super) instance: Option<u32>,
}

impl Survey<'_> {
    /// Where an object leads, if it has the shape of a reference. Whether it is one is up to the
    /// field's type.
    pub(super) fn follow(
        &mut self,
        object: Node<'_>,
        origin: Option<Origin<'_>>,
        targets: &mut Vec<TypeIndex>,
    ) -> Option<Link<String>> {
        let target_of = |key| Some((key, object.as_reference(key).ok()??));
        let (key, target) = [ENTITY, COMPONENT, ASSET].into_iter().find_map(target_of)?;
        if key == ASSET {
            return Some(self.asset(object, target));
        }
        let Origin { expansion, scope, instance } = origin?;
        let found = expansion.resolve(scope, instance, target, key == ENTITY);
        if let (Ok(Some(_)), Some((why, fix))) =
            (&found, expansion.unchecked_position(scope, instance, target))
        {
            return Some(Link::Broken(code::STALE_INSTANCE, format!("{why}; {fix}")));
        }
        let component = match found {
            Ok(Some(index)) if key == COMPONENT => &expansion.components[index as usize],
            Ok(_) => return Some(Link::Valid),
            Err((why, hint)) => {
                let hint = hint.map_or_else(String::new, |hint| format!("; {hint}"));
                return Some(Link::Broken(code::UNRESOLVED, format!("leads nowhere: {why}{hint}")));
            }
        };
        let Some(ty) = self.type_index(expansion.type_node(component)) else {
            return Some(Link::Valid);
        };
        let index = targets.iter().position(|it| *it == ty).unwrap_or_else(|| {
            targets.push(ty);
            targets.len() - 1
        });
        Some(Link::Component(index as u32, target.to_owned()))
    }

    fn asset(&mut self, object: Node<'_>, written: &str) -> Link<String> {
        let address = match scene::address(object, written) {
            Ok(address) => normalize(&address).unwrap_or(address),
            Err(Problem { code, message, suggestion, .. }) => {
                let fix = suggestion.unwrap_or_default();
                return Link::Broken(code, format!("has no asset: {message}; {fix}"));
            }
        };
        if address.starts_with(MEMORY) || self.input.skips(&address) {
            return Link::Valid;
        }
        let link = self.assets.entry(address).or_insert_with_key(|address| {
            let (file, size) = match self.folder.find(address) {
                Ok(found) => found,
                Err(why) => return Link::Broken(code::UNRESOLVED, format!("has no asset: {why}")),
            };
            let path = file_of(address).to_owned();
            if has_any_extension(address, &["scene.json", "prefab.json"]) {
                if !self.files.contains(address) {
                    self.files.push(address.clone());
                }
                return Link::File(path);
            }
            // No `#[data]` type can have the other extensions.
            if endings(&path).next().is_some_and(|it| fold(it) != "json")
                && !has_built_in_extension(&path)
                && size <= DATA_BYTES_FOR_COMPILER
            {
                self.data_files.push_back(path.clone());
            }
            if is_no_scene(&file, size) { Link::NoScene(path) } else { Link::File(path) }
        });
        link.clone()
    }
}
