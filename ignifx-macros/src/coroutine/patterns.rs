//! What a pattern binds, and what it leaves of the value it matches.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use syn::{Expr, Pat, PatIdent};

use super::bindings::Use;
use super::flow::LocalId;
use super::lowering::Lowering;
use super::placeholders::Placeholder;
use super::syntax;

pub fn of_name(ident: Ident, is_mutable: bool) -> PatIdent {
    let mutability = is_mutable.then(Default::default);
    PatIdent { attrs: Vec::new(), by_ref: None, mutability, ident, subpat: None }
}

/// The patterns directly inside `pattern`.
fn children(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Ident(name) => name.subpat.iter().map(|(_, inner)| &**inner).collect(),
        Pat::Guard(inner) => vec![&inner.pat],
        Pat::Paren(inner) => vec![&inner.pat],
        Pat::Reference(inner) => vec![&inner.pat],
        Pat::Type(inner) => vec![&inner.pat],
        Pat::Or(or) => or.cases.iter().collect(),
        Pat::Slice(slice) => slice.elems.iter().collect(),
        Pat::Struct(record) => record.fields.iter().map(|field| &*field.pat).collect(),
        Pat::Tuple(tuple) => tuple.elems.iter().collect(),
        Pat::TupleStruct(tuple) => tuple.elems.iter().collect(),
        _ => Vec::new(),
    }
}

/// `pattern` and everything in it, in the order written.
fn all(pattern: &Pat) -> Vec<&Pat> {
    std::iter::once(pattern).chain(children(pattern).into_iter().flat_map(all)).collect()
}

/// Whether a name in a pattern is a constant or variant, going by Rust's naming convention.
fn is_constant(name: &PatIdent) -> bool {
    let is_bare = name.by_ref.is_none() && name.mutability.is_none() && name.subpat.is_none();
    is_bare && syntax::plain(&name.ident).starts_with(char::is_uppercase)
}

/// The variables that `pattern` binds, in order of declaration.
pub fn bindings(pattern: &Pat) -> Vec<&PatIdent> {
    let mut found: Vec<&PatIdent> = Vec::new();
    for part in all(pattern) {
        if let Pat::Ident(name) = part
            && !is_constant(name)
            && !found.iter().any(|earlier| super::hygiene::is_same(&earlier.ident, &name.ident))
        {
            found.push(name);
        }
    }
    found
}

/// The binding, if the pattern of a `let` is a single name. That is a variable, however spelt.
pub fn single(pattern: &Pat) -> Option<&PatIdent> {
    match pattern {
        Pat::Type(typed) => single(&typed.pat),
        Pat::Ident(name) if name.subpat.is_none() => Some(name),
        _ => None,
    }
}

pub fn presumed_constants(pattern: &Pat) -> Vec<&Ident> {
    let names = all(pattern).into_iter().filter_map(|part| match part {
        Pat::Ident(name) if is_constant(name) && name.ident != "None" => Some(&name.ident),
        _ => None,
    });
    names.collect()
}

pub fn first_macro(pattern: &Pat) -> Option<&Pat> {
    all(pattern).into_iter().find(|part| matches!(part, Pat::Macro(_)))
}

pub fn dereferences(pattern: &Pat) -> bool {
    all(pattern).iter().any(|part| matches!(part, Pat::Reference(_)))
}

pub fn borrows(pattern: &Pat) -> bool {
    bindings(pattern).iter().any(|binding| binding.by_ref.is_some())
}

/// Whether every part of the value is bound, or is a part that cannot own anything.
/// Only through the language's own constructors, since a game's type may have a destructor.
pub fn takes_everything(pattern: &Pat) -> bool {
    let is_known = match pattern {
        Pat::Ident(name) if is_constant(name) => name.ident == "None",
        Pat::Ident(name) => return name.by_ref.is_none(),
        Pat::Reference(_) | Pat::Lit(_) | Pat::Range(_) => return true,
        Pat::Path(path) => syntax::last_name(&path.path) == "None",
        Pat::TupleStruct(tuple) => {
            matches!(syntax::last_name(&tuple.path).as_str(), "Some" | "Ok" | "Err")
        }
        Pat::Guard(_)
        | Pat::Paren(_)
        | Pat::Type(_)
        | Pat::Or(_)
        | Pat::Tuple(_)
        | Pat::Slice(_) => true,
        _ => false,
    };
    is_known && children(pattern).into_iter().all(takes_everything)
}

/// Whether nothing is left of the value once any one of the pattern's variables has moved out.
/// A constructor that is moved out of has no destructor, but one beside it may.
fn leaves_nothing(pattern: &Pat) -> bool {
    let parts = children(pattern);
    match pattern {
        _ if takes_everything(pattern) => true,
        Pat::Struct(record) if record.rest.is_some() => false,
        Pat::Or(_) => parts.into_iter().all(leaves_nothing),
        Pat::Ident(_) => false,
        _ => match parts[..] {
            [] => false,
            [only] => leaves_nothing(only),
            _ => parts.into_iter().all(takes_everything),
        },
    }
}

impl Lowering<'_> {
    /// Notes what matching `pattern` does to `local`. The result goes where the match has succeeded.
    pub fn matched(&mut self, local: Option<LocalId>, pattern: &Pat) -> TokenStream {
        let Some(local) = local else { return quote!() };
        let names: Vec<Ident> = bindings(pattern).iter().map(|name| name.ident.clone()).collect();
        if names.is_empty() || borrows(pattern) {
            return quote!();
        }
        if takes_everything(pattern) && (self.captures.is_none() || single(pattern).is_some()) {
            self.note(local, Use::Move);
            return quote!();
        }
        if self.captures.is_some() || self.uncertain {
            return quote!();
        }
        self.note(local, Use::Move);
        let leftovers = (!leaves_nothing(pattern)).then(|| syntax::ends(pattern));
        let placeholder = Placeholder::Destructured { node: self.node, local, names, leftovers };
        self.placeholder(placeholder, quote!())
    }

    /// Walks the value that patterns are matched against, and gives its local if it is one.
    pub fn scrutinee(&mut self, value: &mut Expr) -> Option<LocalId> {
        let local = self.local_of(value);
        self.place(value, Use::Part);
        local
    }
}
