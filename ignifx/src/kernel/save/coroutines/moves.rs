//! Statements that an edit has moved from one coroutine to another.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::alignment::Alignment;
use super::catalog;
use super::outline::{Node, Outline, Side};
use crate::capture::Loader;
use crate::coroutine::support::Description;

/// For each alignment, the old effects that its new body lacks, and the coroutine that has each.
#[derive(Default)]
struct Moves(FxHashMap<*const Alignment, Vec<(usize, &'static str)>>);

/// The coroutine that now has a statement which this one had run by the old yield `number`.
pub(super) fn destination(
    alignment: &Rc<Alignment>,
    description: &Description,
    number: u32,
    loader: &mut Loader,
) -> Option<&'static str> {
    let (key, waited) = (Rc::as_ptr(alignment), alignment.old.yield_node(number)?);
    let known = loader.shared::<Moves>().0.remove(&key);
    let moves = known.unwrap_or_else(|| find(alignment, description, loader));
    let has_run = |node: usize| node < waited && alignment.old.sides(waited)[node] == Side::Before;
    let found = moves.iter().find(|&&(node, _)| has_run(node)).map(|&(_, other)| other);
    loader.shared::<Moves>().0.insert(key, moves);
    found
}

fn find(
    alignment: &Alignment,
    description: &Description,
    loader: &mut Loader,
) -> Vec<(usize, &'static str)> {
    let nodes = alignment.old.nodes.iter().enumerate();
    let has = |outline: &Outline, old: &Node| {
        let is_same = |new: &Node| new.text == old.text || new.unnamed == old.unnamed;
        outline.nodes.iter().any(|new| new.kind == old.kind && is_same(new))
    };
    let lost =
        Vec::from_iter(nodes.filter(|(_, it)| it.kind.is_effect() && !has(&alignment.new, it)));
    let mut moves = Vec::new();
    if !lost.is_empty() {
        for other in catalog::related(description, loader) {
            let Ok(outline) = Outline::parse(other.outline) else { continue };
            let found = lost.iter().filter(|(_, node)| has(&outline, node));
            moves.extend(found.map(|&(node, _)| (node, other.name)));
        }
    }
    // The order of the catalog is the linker's.
    moves.sort_unstable();
    moves
}
