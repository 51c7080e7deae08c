//! `coroutine!`: compiles a body with `yield` into a state machine.
//!
//! The body is cut into *arms* at yields, at the heads of yielding loops, and where paths from
//! different arms meet. Between arms, each local in scope is stored in an `Option` slot. An arm
//! takes out the ones it uses as real `let`s, so the user's code is compiled as written.
//!
//! One walk over the body builds the arms and a [`flow`] graph: [`statements`], [`control`] and
//! [`operands`] for code that yields, and [`native`] for code that does not. Code that depends on
//! the graph is filled in afterwards, by [`placeholders`]. Where syntax cannot tell whether
//! dropping a value early would be noticed, the expansion asks the type checker ([`temporaries`]).

mod bindings;
mod borrows;
mod calls;
mod cfg;
mod closures;
mod conditions;
mod control;
mod control_path;
mod definitions;
mod description;
mod dropped;
mod editor;
mod enclosing;
mod endings;
mod errors;
mod examined;
mod flow;
mod foreign;
mod format_strings;
mod functions;
mod hygiene;
mod items;
mod lending;
mod loops;
mod lowering;
mod machine;
mod macros;
mod naming;
mod native;
mod native_control;
mod operands;
mod other_script;
mod outline;
mod patterns;
mod placeholders;
mod read_only;
mod recursion;
mod registration;
mod remaking;
mod searches;
mod sections;
mod signature;
mod slots;
mod statements;
mod syntax;
mod temporaries;
#[cfg(test)]
mod tests;
mod tree;
mod waits;

use proc_macro2::TokenStream;
use quote::ToTokens;

use crate::syntax::is_mark;
pub use calls::{Caller, Lends};
pub use description::Hash;
pub use dropped::{Dropped, declared_names, is_wait};
pub use functions::{Function, Method, link};
use lowering::Lowering;
pub use naming::{can_name_closure, closure_attributes, expand_impl, registered_names, set_owner};
use signature::Declaration;
pub use syntax::{block_yields, tries};

/// Expands `$crate; DECLARATIONS`, which is what the `coroutine!` wrapper passes on.
pub fn expand(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let krate: TokenStream = tokens.by_ref().take_while(|token| !is_mark(token, ';')).collect();
    let tokens: TokenStream = tokens.collect();
    let dropped = Dropped { coroutines: &declared_names(tokens.clone()), can_yield: true };
    let tokens = dropped.refuse(tokens.clone()).unwrap_or(tokens);
    let Some(mut functions) = Function::parse_all(tokens.clone()) else {
        return expand_one(krate, tokens);
    };
    link(&mut Vec::from_iter(&mut functions), &[]);
    functions.iter().map(|function| expand_one(krate.clone(), function.to_token_stream())).collect()
}

fn expand_one(krate: TokenStream, tokens: TokenStream) -> TokenStream {
    let tokens = naming::with_owner(tokens);
    let mut declaration = match Declaration::parse(krate.clone(), tokens.clone()) {
        Ok(declaration) => declaration,
        Err(error) => return error.into_compile_error(),
    };
    let body = foreign::check(&mut declaration)
        .and_then(|()| declaration.take_body())
        .and_then(|body| declaration.check_tries(body));
    let hints = body.as_ref().map(other_script::hints).unwrap_or_default();
    let mut built = body.and_then(|body| machine::build(Lowering::run(&declaration, body)));
    built.iter_mut().for_each(|built| built.items.extend(hints.clone()));
    if built.as_ref().is_err_and(|errors| errors::ErrorKind::CFG.is_among(errors))
        && let Some(both) = cfg::fork(&krate, tokens)
    {
        return both;
    }
    declaration.around(built)
}
