//! Searches of an iterator in a scrutinee, as in `if let Some(foe) = cx.query::<Foe>().find(…)`.
//!
//! Rust keeps the iterator for the whole branch, and its type is opaque or holds closures, so the
//! type checker cannot say that dropping it early is harmless. Syntax can: a query only borrows the
//! world, and an adapter's closure, being `FnMut`, owns nothing unless it says `move`.

use syn::{Expr, ExprMethodCall};

use super::lowering::Lowering;
use super::syntax;
use super::temporaries::Hint;

/// The methods that search an iterator through a mutable borrow.
const SEARCHES: [&str; 9] =
    ["next", "next_back", "nth", "find", "rfind", "find_map", "position", "any", "all"];

/// The iterators of the world and the context.
const QUERIES: [&str; 12] = [
    "query",
    "query_mut",
    "query_refs",
    "others",
    "others_mut",
    "children",
    "descendants",
    "ancestors",
    "find_by_tag",
    "find_all_by_name",
    "roots",
    "tags",
];

/// The iterators of collections, whose types are still checked.
const SOURCES: [&str; 6] = ["iter", "iter_mut", "keys", "values", "chars", "lines"];

fn is_among(names: &[&str], call: &ExprMethodCall) -> bool {
    names.iter().any(|name| call.method == name)
}

/// Whether `call` wraps an iterator in one that owns nothing more.
fn is_plain_adapter(call: &ExprMethodCall) -> bool {
    let borrows = |argument: &Expr| match syntax::bare_expr(argument) {
        Expr::Closure(closure) => closure.capture.is_none(),
        _ => false,
    };
    is_among(&["rev", "enumerate", "copied", "cloned", "skip", "take", "step_by"], call)
        || is_among(&["map", "filter", "filter_map", "skip_while", "take_while"], call)
            && call.args.iter().all(borrows)
}

impl Lowering<'_> {
    /// Whether `method` searches `receiver`, and that is a known iterator under plain adapters.
    pub fn is_plain_search(&self, receiver: &Expr, method: &str) -> bool {
        match receiver {
            _ if !self.checks_temporaries || !SEARCHES.contains(&method) => false,
            Expr::MethodCall(call) if is_plain_adapter(call) => {
                self.is_plain_search(&call.receiver, method)
            }
            Expr::MethodCall(call) => self.is_query(call) || is_among(&SOURCES, call),
            _ => false,
        }
    }

    pub fn is_query(&self, call: &ExprMethodCall) -> bool {
        is_among(&QUERIES, call) && self.is_context(&call.receiver)
    }

    /// Walks the receiver of a plain search. Only the innermost iterator could have a destructor.
    pub fn searched(&mut self, iterator: &mut Expr) {
        match iterator {
            Expr::MethodCall(call) if is_plain_adapter(call) => {
                self.searched(&mut call.receiver);
                call.args.iter_mut().for_each(|argument| self.value(argument));
            }
            Expr::MethodCall(call) if self.is_query(call) => self.value(iterator),
            _ => self.temporary(iterator, Hint::Nothing),
        }
    }
}
