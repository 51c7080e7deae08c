//! Keeps the time to check a long body in proportion to its length.
//!
//! At every expression, the compiler goes through all the types that it has still to infer. So a
//! long body is dispatched in sections. A variable of the expansion is declared just before the
//! first section that uses it, and its type is probed just after the last.

use std::collections::{HashMap, HashSet};

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::syntax;
use super::temporaries::unchecked;
use crate::syntax::is_mark;

/// The most arms in a body that is left whole, so that all of it can tell the type of a variable.
const WHOLE: usize = 64;
const SECTION: usize = 16;

/// An arm of the dispatching `match`.
pub struct Dispatched {
    pub number: u32,
    pub code: TokenStream,
    /// Whether it only repeats part of the arm before it, for a load.
    pub is_repeat: bool,
}

pub fn is_long(arms: &[Dispatched]) -> bool {
    arms.iter().filter(|arm| !arm.is_repeat).count() > WHOLE
}

/// `declarations` are `let` statements, and `checks` are statements that are never run.
pub fn dispatch(
    declarations: TokenStream,
    arms: &[Dispatched],
    checks: TokenStream,
) -> TokenStream {
    if !is_long(arms) {
        let choice = choice(arms);
        return quote!(#declarations #choice #checks);
    }
    let (declarations, checks) = (statements(declarations), statements(checks));
    let mut count = 0;
    let sections = Vec::from_iter(arms.chunk_by(|_, next| {
        count += usize::from(!next.is_repeat);
        next.is_repeat || count % SECTION != 0
    }));
    let last = sections.len() - 1;
    let mut uses = Uses::default();
    for (section, arms) in sections.iter().enumerate() {
        arms.iter().for_each(|arm| uses.note(&names(arm.code.clone()), section));
    }
    let (mut before, mut after) = (vec![Vec::new(); last + 1], vec![Vec::new(); last + 1]);
    let declared = Vec::from_iter(declarations.iter().map(declared_by));
    let own: HashSet<_> = declared.iter().flatten().collect();
    for check in checks {
        let mut names = names(check.clone());
        names.retain(|name| own.contains(name));
        let section = uses.of(&names).map(|(_, last)| last).max().unwrap_or(last);
        uses.note(&names, section);
        after[section].push(check);
    }
    for (declaration, declared) in declarations.into_iter().zip(&declared).rev() {
        let section = uses.of(declared).map(|(first, _)| first).min().unwrap_or(last);
        uses.note(&names(declaration.clone()), section);
        before[section].push(declaration);
    }
    let parts = sections.into_iter().zip(before).zip(after).map(|((arms, before), after)| {
        let (before, numbers) = (before.iter().rev(), arms.iter().map(|arm| arm.number));
        let (choice, after) = (choice(arms), unchecked(quote!(#(#after)*)));
        quote!(#(#before)* if let #(#numbers)|* = __cursor.arm() { #choice } #after)
    });
    parts.collect()
}

fn choice(arms: &[Dispatched]) -> TokenStream {
    let arms = arms.iter().map(|Dispatched { number, code, .. }| quote!(#number => { #code }));
    quote! {
        let _: __ignifx::ElseOfLetMustDiverge = match __cursor.arm() {
            #(#arms)*
            _ => __ignifx::stuck(),
        };
    }
}

/// The first and the last section that use each name.
#[derive(Default)]
struct Uses(HashMap<String, (usize, usize)>);

impl Uses {
    fn note(&mut self, names: &[String], section: usize) {
        for name in names {
            let (first, last) = self.0.entry(name.clone()).or_insert((section, section));
            (*first, *last) = (section.min(*first), section.max(*last));
        }
    }

    fn of(&self, names: &[String]) -> impl Iterator<Item = (usize, usize)> {
        names.iter().filter_map(|name| self.0.get(name).copied())
    }
}

/// The numbered variables of the expansion that `tokens` mention.
fn names(tokens: TokenStream) -> Vec<String> {
    let mut names = Vec::new();
    syntax::for_each_ident(tokens, &mut |ident| {
        let name = ident.to_string();
        if let [b'_', b'_', .., b'0'..=b'9'] = name.as_bytes() {
            names.push(name);
        }
    });
    names
}

fn declared_by(declaration: &TokenStream) -> Vec<String> {
    names(declaration.clone().into_iter().take_while(|token| !is_mark(token, '=')).collect())
}

fn statements(tokens: TokenStream) -> Vec<TokenStream> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let statements = tokens.split_inclusive(|token| is_mark(token, ';'));
    statements.map(|statement| statement.iter().cloned().collect()).collect()
}
