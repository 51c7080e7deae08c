//! Items in a block that yields. The block is cut into arms, so they move in front of them all.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Block, Item, Stmt, UseTree};

use super::errors::ErrorKind;
use super::format_strings::captured_names;
use super::lowering::Lowering;
use super::{macros, syntax};
use crate::syntax::{is_mark, is_word};

const WOULD_LEAK: &str = "this item would become visible outside its block, since the block \
                          yields; move it to the top of the coroutine, or out of it";

impl Lowering<'_> {
    /// Lifts the items out of `block`. Macros stay until their turn, as their scope is textual.
    pub fn lift_items(&mut self, block: &mut Block) {
        self.check_macro_scopes(&block.stmts);
        let is_lifted = |statement: &Stmt| matches!(statement, Stmt::Item(item) if !matches!(item, Item::Macro(_)));
        if !block.stmts.iter().any(is_lifted) {
            return;
        }
        let own = block.to_token_stream();
        let is_whole_body = own.to_string() == self.body.to_string();
        for statement in block.stmts.extract_if(.., |statement| is_lifted(statement)) {
            if let Stmt::Item(item) = &statement
                && !is_whole_body
            {
                let clashes = |name: &Ident| count(&own, name) != count(&self.body, name);
                if names(item).is_none_or(|names| names.iter().any(clashes)) {
                    self.refuse(ErrorKind::HIDDEN, item, WOULD_LEAK);
                }
            }
            statement.to_tokens(&mut self.items);
        }
    }

    /// Refuses a macro that, once lifted, would take over calls from before it or after its block.
    fn check_macro_scopes(&mut self, statements: &[Stmt]) {
        for (position, statement) in statements.iter().enumerate() {
            let scope = &statements[position..];
            if let Stmt::Item(Item::Macro(syn::ItemMacro { ident: Some(name), .. })) = statement
                && scope.iter().any(syntax::statement_yields)
                && count(&quote!(#(#scope)*), name) != count(&self.body, name)
            {
                self.refuse(ErrorKind::HIDDEN, name, WOULD_LEAK);
            }
        }
    }

    /// Lifts a `macro_rules!`, unless it depends on where it stands.
    pub fn lift_macro(&mut self, definition: &syn::ItemMacro) {
        let mut words = Words::default();
        words.collect(definition.mac.tokens.clone());
        let is_reached = |name: &&Ident| {
            let is_own = words.parameters.contains(name) && words.declared.contains(name);
            *name == "break" || *name == "continue" || (self.is_variable(name) && !is_own)
        };
        if let Some(word) = words.others.iter().find(|name| *name == "yield") {
            self.refuse(ErrorKind::HIDDEN_YIELD, word, macros::HIDES_A_YIELD);
        } else if let Some(name) = words.others.iter().find(is_reached) {
            let message = format!(
                "a macro defined in a coroutine cannot reach `{name}` from inside; \
                 pass values as arguments, and jump outside the macro"
            );
            self.refuse(ErrorKind::HIDDEN, name, &message);
        }
        definition.to_tokens(&mut self.items);
    }
}

/// The names in the definition of a macro, but for those of members.
#[derive(Default)]
struct Words {
    parameters: Vec<Ident>,
    declared: Vec<Ident>,
    /// With those that a format string may capture.
    others: Vec<Ident>,
}

impl Words {
    fn collect(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        for (at, token) in tokens.iter().enumerate() {
            match (&tokens[..at], token, &tokens[at + 1..]) {
                (_, TokenTree::Group(group), _) => self.collect(group.stream()),
                ([.., mark], TokenTree::Ident(name), _) if is_mark(mark, '$') => {
                    self.parameters.push(name.clone());
                }
                ([.., word], TokenTree::Ident(name), _)
                | ([.., word, _], TokenTree::Ident(name), _)
                    if is_word(word, "let") || is_word(word, "for") =>
                {
                    self.declared.push(name.clone());
                }
                ([.., base, dot], TokenTree::Ident(_), _)
                    if is_mark(dot, '.') && !is_mark(base, '.') => {}
                (_, TokenTree::Ident(_), [colon, ..]) if is_mark(colon, ':') => {}
                (_, TokenTree::Ident(name), _) => self.others.push(name.clone()),
                (_, TokenTree::Literal(text), _) => {
                    let names = captured_names(&text.to_string(), text.span());
                    self.others.extend(names.into_iter().map(|(_, name)| name));
                }
                _ => {}
            }
        }
    }
}

fn count(tokens: &TokenStream, name: &Ident) -> usize {
    let mut count = 0;
    syntax::for_each_ident(tokens.clone(), &mut |found| count += usize::from(found == name));
    count
}

/// The names that `item` brings into scope, if they can be told.
fn names(item: &Item) -> Option<Vec<Ident>> {
    Some(vec![match item {
        Item::Const(item) => item.ident.clone(),
        Item::Enum(item) => item.ident.clone(),
        Item::Fn(item) => item.sig.ident.clone(),
        Item::Mod(item) => item.ident.clone(),
        Item::Static(item) => item.ident.clone(),
        Item::Struct(item) => item.ident.clone(),
        Item::Trait(item) => item.ident.clone(),
        Item::Type(item) => item.ident.clone(),
        Item::Union(item) => item.ident.clone(),
        Item::Impl(_) => return Some(Vec::new()),
        Item::Use(item) => return imported(&item.tree),
        _ => return None,
    }])
}

fn imported(tree: &UseTree) -> Option<Vec<Ident>> {
    match tree {
        UseTree::Path(path) => {
            let resolve = |name: Ident| if name == "self" { path.ident.clone() } else { name };
            Some(imported(&path.tree)?.into_iter().map(resolve).collect())
        }
        UseTree::Name(name) => Some(vec![name.ident.clone()]),
        UseTree::Rename(name) if name.rename == "_" => Some(Vec::new()),
        UseTree::Rename(name) => Some(vec![name.rename.clone()]),
        UseTree::Group(group) => {
            Some(group.items.iter().map(imported).collect::<Option<Vec<_>>>()?.concat())
        }
        UseTree::Glob(_) => None,
    }
}
