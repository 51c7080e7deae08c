//! Calls of a coroutine that are written as those of a method: `self.say(cx, line)`.
//!
//! The script, the context and the siblings are lent by whoever runs the coroutine, so its function
//! does not take them. Where the macro knows that a name is a coroutine's, it leaves them out.
//! Where it does not, and a coroutine would fit, the function's type decides.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Expr, FnArg, Pat, PatType, Signature, Token, Type};

use super::closures::Bound;
use super::functions::Function;
use super::{read_only, syntax};
use crate::diagnostic::message;
use crate::siblings::Sibling;
use crate::syntax::{is_mark, is_word, regroup, show};

type Arguments = Punctuated<Expr, Token![,]>;

/// A coroutine that calls can be recognised by name.
pub struct Callee {
    name: Ident,
    /// How many parameters it has that are not lent.
    arity: usize,
    /// The types of its siblings, and of the arguments that look like siblings.
    borrowed: Vec<String>,
    has_siblings: bool,
    is_member: bool,
}

impl Callee {
    pub fn of(function: &Function) -> Self {
        let signature = &function.signature;
        let is_own = |it: &&PatType| !is_context(it) && read_only::sibling(it).is_none();
        Self {
            name: signature.ident.clone(),
            arity: parameters(signature).filter(is_own).count(),
            borrowed: parameters(signature).filter_map(Sibling::of).map(type_of).collect(),
            has_siblings: function.siblings().next().is_some(),
            is_member: function.is_member,
        }
    }

    /// The error for a call that has values of its own in the place of siblings.
    fn foreign_sibling(&self, arguments: &Arguments) -> TokenStream {
        let name = &self.name;
        let what = format!("IGX-2136: `{name}` is lent its own entity's components, not these");
        let fix = "leave the siblings out of the call; for another entity's, take its `Entity`";
        syn::Error::new_spanned(arguments, message(what, fix)).into_compile_error()
    }
}

fn parameters(signature: &Signature) -> impl Iterator<Item = &PatType> {
    signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(parameter),
        FnArg::Receiver(_) => None,
    })
}

fn is_context(parameter: &PatType) -> bool {
    let Type::Reference(reference) = syntax::bare_type(&parameter.ty) else { return false };
    let name = syntax::type_name(&reference.elem);
    name == "Ctx" || name == "World" || name == "Transform" && reference.mutability.is_some()
}

fn type_of(sibling: Sibling) -> String {
    show(&sibling.component)
}

fn name_of(parameter: &PatType) -> Option<String> {
    let Pat::Ident(binding) = &*parameter.pat else { return None };
    Some(syntax::plain(&binding.ident))
}

/// The kind of a function, which says which of its references are surely to its own entity.
#[derive(Clone, Copy, PartialEq)]
pub enum Lends {
    Coroutine,
    Callback,
    /// Any other method, whose `&mut Health` may be anybody's.
    Nothing,
}

/// Rewrites the calls in the body of one function.
pub struct Caller<'a> {
    callees: &'a [Callee],
    /// The names of the script and the context.
    lent: Vec<String>,
    /// The names and types of its siblings, unless another variable takes the name.
    siblings: Vec<(String, String)>,
    /// Whether to adapt what is passed to `start_coroutine`, which a coroutine's lowering does.
    adapts_starts: bool,
}

impl<'a> Caller<'a> {
    pub fn new(signature: &Signature, body: &Group, lends: Lends, callees: &'a [Callee]) -> Self {
        let names = parameters(signature).filter(|it| is_context(it)).filter_map(name_of);
        // A handler that is written as a closure has its own `this` and `cx`.
        let lent = names.chain(["self", "this", "cx"].map(String::from)).collect();
        let siblings = parameters(signature).filter_map(|parameter| {
            let sibling = match lends {
                Lends::Coroutine => read_only::sibling(parameter),
                Lends::Callback => Sibling::of(parameter),
                Lends::Nothing => None,
            };
            name_of(parameter).zip(sibling.map(type_of))
        });
        let mut siblings: Vec<_> = siblings.collect();
        if !siblings.is_empty()
            && let Ok(body) = syn::parse2(body.to_token_stream())
        {
            let mut bound = Bound::default();
            bound.visit_block(&body);
            siblings.retain(|(name, _)| !bound.0.contains(name));
        }
        Self { callees, lent, siblings, adapts_starts: lends != Lends::Coroutine }
    }

    pub fn sibling_types(&self) -> impl Iterator<Item = String> {
        self.siblings.iter().map(|(_, ty)| ty.clone())
    }

    /// The calls of coroutines in `group`, each with the position of its callee.
    pub fn calls_in(&self, group: &Group) -> Vec<(usize, Arguments)> {
        let (tokens, mut calls) = (Vec::from_iter(group.stream()), Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            let TokenTree::Group(inner) = token else { continue };
            if inner.delimiter() == Delimiter::Parenthesis
                && let Some((callee, _)) = self.callee(&tokens[..at])
                && let Ok(arguments) = Arguments::parse_terminated.parse2(inner.stream())
            {
                calls.push((callee, arguments));
            }
            calls.extend(self.calls_in(inner));
        }
        calls
    }

    /// Whether a call gives `callee` fewer values of its own than that has arguments.
    pub fn leaves_out(&self, callee: &Callee, arguments: &Arguments) -> bool {
        arguments.iter().filter(|it| !self.is_lent_to(callee, it)).count() < callee.arity
    }

    pub fn rewrite(&self, body: &Group) -> Group {
        self.group(body).unwrap_or_else(|| body.clone())
    }

    /// `None` if nothing changes.
    fn group(&self, group: &Group) -> Option<Group> {
        let (mut tokens, mut has_changed) = (Vec::<TokenTree>::new(), false);
        for token in group.stream() {
            let TokenTree::Group(inner) = token else {
                tokens.push(token);
                continue;
            };
            let nested = self.group(&inner);
            let call = self.call(&mut tokens, nested.as_ref().unwrap_or(&inner));
            has_changed |= nested.is_some() || call.is_some();
            tokens.push(call.or(nested).unwrap_or(inner).into());
        }
        has_changed.then(|| regroup(group, tokens.into_iter().collect()))
    }

    /// The new arguments, if `before` ends with something to call whose call has to change.
    fn call(&self, before: &mut Vec<TokenTree>, arguments: &Group) -> Option<Group> {
        let ([.., TokenTree::Ident(name)], Delimiter::Parenthesis) =
            (&before[..], arguments.delimiter())
        else {
            return None;
        };
        let parse = || Arguments::parse_terminated.parse2(arguments.stream()).ok();
        if self.adapts_starts && name == "start_coroutine" {
            let mut list = parse()?;
            let is_lent = |expr: &Expr| self.is_lent(expr);
            return adapt(list.last_mut()?, &quote!(Self), &is_lent, &|expr| {
                is_named(expr, "self")
            })
            .then(|| regroup(arguments, list.into_token_stream()));
        }
        let (callee, is_method) = self.callee(before)?;
        let callee = &self.callees[callee];
        let kept = parse().and_then(|list| self.without_lent(callee, list));
        if let Some(kept) = kept.as_ref().filter(|it| it.len() > callee.arity)
            && callee.has_siblings
        {
            // The error takes the place of the callee, whose arguments are then not counted.
            let is_bare = !is_method && !matches!(&before[..], [.., it, _] if is_mark(it, ':'));
            let length = if is_bare { 1 } else { 4 - usize::from(is_method) };
            let error = callee.foreign_sibling(kept);
            before.splice(before.len() - length.., quote!((#error)));
            return Some(arguments.clone());
        }
        if is_method {
            let at = before.len() - 3;
            // Lints take this for a macro's code, and so do not ask to shorten a closure around it.
            let span = Span::call_site().located_at(before[at].span());
            before.splice(at..at + 2, quote_spanned!(span=> Self::));
        }
        let kept = kept.map(|kept| regroup(arguments, kept.into_token_stream()));
        kept.or_else(|| is_method.then(|| arguments.clone()))
    }

    /// The position of the coroutine that `before` ends with, and whether it is written as a method.
    fn callee(&self, before: &[TokenTree]) -> Option<(usize, bool)> {
        let [path @ .., TokenTree::Ident(name)] = before else { return None };
        let callee = self.callees.iter().position(|callee| callee.name == *name)?;
        let is_method = match path {
            [.., dot, _, last] if is_mark(dot, '.') && is_mark(last, '.') => return None,
            [.., this, dot] if is_mark(dot, '.') => {
                (is_word(this, "self") || is_word(this, "this")).then_some(true)?
            }
            [.., this, _, colon] if is_word(this, "Self") && is_mark(colon, ':') => false,
            [.., mark] if is_mark(mark, ':') || is_word(mark, "fn") => return None,
            _ if self.callees[callee].is_member => return None,
            _ => false,
        };
        Some((callee, is_method))
    }

    fn without_lent(&self, callee: &Callee, arguments: Arguments) -> Option<Arguments> {
        let surplus = arguments.len().checked_sub(callee.arity);
        let mut surplus = surplus.filter(|&surplus| surplus > 0)?;
        let kept = arguments.into_iter().filter(|argument| {
            let is_dropped = surplus > 0 && self.is_lent_to(callee, argument);
            surplus -= usize::from(is_dropped);
            !is_dropped
        });
        Some(kept.collect())
    }

    fn is_lent(&self, expr: &Expr) -> bool {
        let siblings = self.siblings.iter().map(|(name, _)| name);
        self.lent.iter().chain(siblings).any(|name| is_named(expr, name))
    }

    fn is_lent_to(&self, callee: &Callee, expr: &Expr) -> bool {
        let siblings = self.siblings.iter().filter(|(_, ty)| callee.borrowed.contains(ty));
        self.lent.iter().chain(siblings.map(|(name, _)| name)).any(|name| is_named(expr, name))
    }
}

pub fn is_named(expr: &Expr, wanted: &str) -> bool {
    syntax::name(expr).is_some_and(|name| syntax::plain(name) == wanted)
}

/// Lets `expr` call a coroutine as it would a function, if it is a call that passes something lent.
/// `is_script` tells the receiver whose methods are those of `host`. Gives whether it has changed.
pub fn adapt(
    expr: &mut Expr,
    host: &TokenStream,
    is_lent: &dyn Fn(&Expr) -> bool,
    is_script: &dyn Fn(&Expr) -> bool,
) -> bool {
    let inner = |expr: &mut Expr| adapt(expr, host, is_lent, is_script);
    let (function, arguments): (_, Vec<&Expr>) = match expr {
        Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
            return inner(expr);
        }
        Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
            return elems.iter_mut().map(inner).filter(|&has_changed| has_changed).count() > 0;
        }
        Expr::Call(call) if matches!(&*syntax::callee(call), "first_of" | "all_of") => {
            return call.args.first_mut().is_some_and(inner);
        }
        Expr::MethodCall(call) => match call.method.to_string().as_str() {
            "boxed" | "even_when_disabled" | "even_when_paused" => {
                return inner(&mut call.receiver);
            }
            name if name == "start_coroutine" || !is_script(&call.receiver) => return false,
            _ => {
                let syn::ExprMethodCall { attrs, receiver, method, turbofish, args, .. } = &*call;
                (
                    quote!(#(#attrs)* <#host>::#method #turbofish),
                    [&**receiver].into_iter().chain(args).collect(),
                )
            }
        },
        Expr::Call(call) if is_function(&call.func) && call.args.iter().any(is_lent) => {
            let syn::ExprCall { attrs, func, .. } = &*call;
            (quote!(#(#attrs)* #func), call.args.iter().collect())
        }
        _ => return false,
    };
    let lent: Vec<bool> = arguments.iter().map(|argument| is_lent(argument)).collect();
    let at = Span::call_site().located_at(syntax::ends(&function).1);
    let call = either_call(&lent, at);
    *expr = Expr::Verbatim(quote_spanned!(at=> (#call)(#function, #(#arguments),*)));
    true
}

fn is_function(expr: &Expr) -> bool {
    matches!(syntax::bare_expr(expr), Expr::Path(_))
}

/// A function that calls its first argument with the others, or with those that are not `lent` if
/// that is all it takes. It gets the rest as raw pointers, so that they stay free to borrow.
fn either_call(lent: &[bool], at: Span) -> TokenStream {
    let names: Vec<_> = (0..lent.len()).map(|position| format_ident!("__{position}")).collect();
    let types: Vec<_> = (0..lent.len()).map(|position| format_ident!("__P{position}")).collect();
    let own = |all: &[Ident]| -> Vec<Ident> {
        all.iter().zip(lent).filter(|(_, is_lent)| !**is_lent).map(|(it, _)| it.clone()).collect()
    };
    let (own_names, own_types) = (own(&names), own(&types));
    let taken = types.iter().zip(lent);
    let taken: Vec<_> = taken
        .map(|(ty, &is_lent)| if is_lent { quote!(*const #ty) } else { quote!(#ty) })
        .collect();
    let call = quote_spanned!(at=> __Callee::call);
    quote!({
        #[diagnostic::on_unimplemented(
            message = "IGX-2200: these are not the arguments that this function or coroutine takes",
            label = "called here",
            note = "a coroutine takes its own arguments, with or without `cx` and its siblings"
        )]
        trait __Callee<const LENDS: bool, __R, #(#types),*> {
            #[allow(clippy::too_many_arguments)]
            fn call(self, #(#names: #types),*) -> __R;
        }
        #[diagnostic::do_not_recommend]
        impl<__F: ::core::ops::FnOnce(#(#types),*) -> __R, __R, #(#types),*>
            __Callee<false, __R, #(#types),*> for __F
        {
            fn call(self, #(#names: #types),*) -> __R { self(#(#names),*) }
        }
        #[diagnostic::do_not_recommend]
        impl<__F: ::core::ops::FnOnce(#(#own_types),*) -> __R, __R, #(#types),*>
            __Callee<true, __R, #(#taken),*> for __F
        {
            fn call(self, #(#names: #taken),*) -> __R { self(#(#own_names),*) }
        }
        #call
    })
}
