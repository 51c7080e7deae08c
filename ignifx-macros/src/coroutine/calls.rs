//! Calls of a coroutine that are written as those of a method: `self.say(cx, line)`.
//!
//! The script, the context and the siblings are lent by whoever runs the coroutine, so its function
//! does not take them. Where the macro knows that a name is a coroutine's, it leaves them out.
//! Where it does not, and a coroutine would fit, the function's type decides.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, FnArg, Pat, Signature, Token, Type};

use super::functions::Function;
use super::syntax;
use crate::siblings::Sibling;
use crate::syntax::{is_mark, is_word, regroup};

type Arguments = Punctuated<Expr, Token![,]>;

/// A coroutine that calls can be recognised by name.
pub struct Callee {
    name: Ident,
    /// How many parameters it has that are not lent.
    arity: usize,
    is_member: bool,
}

impl Callee {
    pub fn of(function: &Function) -> Self {
        let signature = &function.signature;
        let arity = signature.inputs.iter().filter(|input| !is_lent(input)).count();
        Self { name: signature.ident.clone(), arity, is_member: function.is_member }
    }
}

fn is_lent(input: &FnArg) -> bool {
    let FnArg::Typed(parameter) = input else { return true };
    let is_context = matches!(syntax::bare_type(&parameter.ty), Type::Reference(reference)
        if matches!(syntax::type_name(&reference.elem).as_str(), "Ctx" | "World" | "Transform"));
    is_context || Sibling::of(parameter).is_some_and(|sibling| sibling.is_mutable)
}

/// Rewrites the calls in the body of one function.
pub struct Caller<'a> {
    callees: &'a [Callee],
    /// The names of what it has been lent itself.
    lent: Vec<String>,
    /// Whether to adapt what is passed to `start_coroutine`, which a coroutine's lowering does.
    adapts_starts: bool,
}

impl<'a> Caller<'a> {
    pub fn coroutine(signature: &Signature, callees: &'a [Callee]) -> Self {
        let inputs = signature.inputs.iter().filter(|input| is_lent(input));
        let names = inputs.filter_map(|input| match input {
            FnArg::Typed(parameter) if let Pat::Ident(binding) = &*parameter.pat => {
                Some(syntax::plain(&binding.ident))
            }
            _ => None,
        });
        // A handler that is written as a closure has its own `this` and `cx`.
        let lent = names.chain(["self", "this", "cx"].map(String::from)).collect();
        Self { callees, lent, adapts_starts: false }
    }

    pub fn method(signature: &Signature, callees: &'a [Callee]) -> Self {
        Self { adapts_starts: true, ..Self::coroutine(signature, callees) }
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
        let ([path @ .., TokenTree::Ident(name)], Delimiter::Parenthesis) =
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
        let callee = self.callees.iter().find(|callee| callee.name == *name)?;
        let is_method = match path {
            [.., dot, _, last] if is_mark(dot, '.') && is_mark(last, '.') => return None,
            [.., this, dot] if is_mark(dot, '.') => {
                (is_word(this, "self") || is_word(this, "this")).then_some(true)?
            }
            [.., this, _, colon] if is_word(this, "Self") && is_mark(colon, ':') => false,
            [.., mark] if is_mark(mark, ':') || is_word(mark, "fn") => return None,
            _ if callee.is_member => return None,
            _ => false,
        };
        let kept = parse().and_then(|list| self.without_lent(list, callee.arity));
        if is_method {
            let at = before.len() - 3;
            // Lints take this for a macro's code, and so do not ask to shorten a closure around it.
            let span = Span::call_site().located_at(before[at].span());
            before.splice(at..at + 2, quote_spanned!(span=> Self::));
        }
        let kept = kept.map(|kept| regroup(arguments, kept));
        kept.or_else(|| is_method.then(|| arguments.clone()))
    }

    fn without_lent(&self, arguments: Arguments, arity: usize) -> Option<TokenStream> {
        let mut surplus = arguments.len().checked_sub(arity).filter(|&surplus| surplus > 0)?;
        let kept = arguments.into_iter().filter(|argument| {
            let is_dropped = surplus > 0 && self.is_lent(argument);
            surplus -= usize::from(is_dropped);
            !is_dropped
        });
        Some(quote!(#(#kept),*))
    }

    fn is_lent(&self, expr: &Expr) -> bool {
        self.lent.iter().any(|name| is_named(expr, name))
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
