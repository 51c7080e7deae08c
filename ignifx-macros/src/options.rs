//! Reads the options inside an attribute's parentheses, and words what is wrong with them.

use darling::FromMeta;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, LitStr, MacroDelimiter, Meta, MetaList, MetaNameValue, Token};

use crate::diagnostic::{Errors, message, nearest};
use crate::names::Key;
use crate::syntax::{Runtime, bare_expr, last_name};

/// The options of one item. Take each that is valid there, then call [`finish`](Self::finish).
pub(crate) struct Options<'a> {
    pub(crate) errors: &'a mut Errors,
    remaining: Vec<Meta>,
    /// The options asked for so far, which are the ones to suggest.
    valid: Vec<&'static str>,
    forbidden: Vec<&'static str>,
}

/// An option's value, with the whole option for errors to point at.
pub(crate) struct Given<T> {
    pub(crate) value: T,
    pub(crate) at: Meta,
}

impl<'a> Options<'a> {
    pub(crate) fn parse(tokens: TokenStream, errors: &'a mut Errors) -> Self {
        let mut options =
            Self { errors, remaining: Vec::new(), valid: Vec::new(), forbidden: Vec::new() };
        options.add(tokens);
        options
    }

    /// The options of every `#[field(..)]` among `attrs`.
    pub(crate) fn of_field(attrs: &[Attribute], errors: &'a mut Errors) -> Self {
        Self::of_attribute("field", "default = 5.0", attrs, errors)
    }

    /// The options of every `#[name(..)]` among `attrs`. `example` is one of them, well written.
    pub(crate) fn of_attribute(
        name: &str,
        example: &str,
        attrs: &[Attribute],
        errors: &'a mut Errors,
    ) -> Self {
        let mut options = Self::parse(TokenStream::new(), errors);
        for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
            match &attr.meta {
                Meta::Path(_) => {}
                Meta::List(list) => options.add(list.tokens.clone()),
                Meta::NameValue(_) => options.errors.report(
                    &attr.meta,
                    format!("IGX-2106: the options of `#[{name}]` go in parentheses"),
                    format!("write, for example, `#[{name}({example})]`"),
                ),
            }
        }
        options
    }

    fn add(&mut self, tokens: TokenStream) {
        let read_all = |input: ParseStream<'_>| {
            while !input.is_empty() {
                self.remaining.push(parse_option(input)?);
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            Ok(())
        };
        if let Err(error) = read_all.parse2(tokens) {
            let what = format!("IGX-2106: these options cannot be read: {error}");
            let fix = "write each as `name`, `name = value` or `name(..)`, with commas between";
            self.errors.push(syn::Error::new(error.span(), message(what, fix)));
        }
    }

    /// Removes every use of `name`, without offering it as valid.
    pub(crate) fn remove(&mut self, name: &str) -> Vec<Meta> {
        self.remaining.extract_if(.., |meta| meta.path().is_ident(name)).collect()
    }

    /// As [`remove`](Self::remove), and it is not suggested even if it is asked for later.
    pub(crate) fn forbid(&mut self, name: &'static str) -> Vec<Meta> {
        self.forbidden.push(name);
        self.remove(name)
    }

    fn take<T>(
        &mut self,
        name: &'static str,
        example: &str,
        read: impl Fn(&Meta) -> Option<T>,
    ) -> Option<Given<T>> {
        if !self.forbidden.contains(&name) {
            self.valid.push(name);
        }
        let mut uses = self.remove(name).into_iter();
        let at = uses.next()?;
        for repeat in uses {
            self.errors.report(repeat, format!("IGX-2105: `{name}` is given twice"), "keep one");
        }
        let value = read(&at);
        if value.is_none() {
            self.malformed(&at, name, example);
        }
        Some(Given { value: value?, at })
    }

    fn malformed(&mut self, at: &Meta, name: &str, example: &str) {
        let what = format!("IGX-2106: `{name}` cannot be written this way");
        self.errors.report(at, what, format!("write it like `{name}{example}`"));
    }

    /// `name = literal`. `example` is what follows the name in a correct use.
    pub(crate) fn value<T: FromMeta>(
        &mut self,
        name: &'static str,
        example: &str,
    ) -> Option<Given<T>> {
        self.take(name, example, |meta| T::from_meta(meta).ok())
    }

    /// `name`, `name = true` or `name = false`.
    pub(crate) fn flag(&mut self, name: &'static str) -> Option<Given<bool>> {
        self.value(name, " = true")
    }

    pub(crate) fn is_set(&mut self, name: &'static str) -> bool {
        self.flag(name).is_some_and(|flag| flag.value)
    }

    /// `name = expression`. Unlike darling, it leaves a string literal a string.
    pub(crate) fn expr(&mut self, name: &'static str, example: &str) -> Option<Given<Expr>> {
        self.take(name, example, |meta| Some(meta.require_name_value().ok()?.value.clone()))
    }

    /// As [`expr`](Self::expr), refusing literals that are not numbers.
    pub(crate) fn number(&mut self, name: &'static str, example: &str) -> Option<Given<Expr>> {
        self.take(name, example, |meta| {
            let expr = &meta.require_name_value().ok()?.value;
            match bare_expr(expr) {
                Expr::Lit(_) if literal_number(expr).is_none() => None,
                _ => Some(expr.clone()),
            }
        })
    }

    /// `name(a, b)`.
    pub(crate) fn list<T: Parse>(&mut self, name: &'static str, example: &str) -> Vec<T> {
        self.take(name, example, parse_list).map(|list| list.value).unwrap_or_default()
    }

    /// `name = "a"` or `name("a", "b")`, any number of times.
    pub(crate) fn keys(&mut self, name: &'static str, example: &str) -> Vec<Key> {
        self.valid.push(name);
        let mut keys = Vec::new();
        for meta in self.remove(name) {
            match parse_list(&meta).or_else(|| Some(vec![LitStr::from_meta(&meta).ok()?])) {
                Some(literals) => keys.extend(literals.into_iter().map(Key::from)),
                None => self.malformed(&meta, name, example),
            }
        }
        keys
    }

    pub(crate) fn runtime(&mut self) -> Runtime {
        Runtime(self.value("crate", " = engine").map(|path| path.value))
    }

    /// Reports the options that nobody took. `place` completes "is not an option of".
    pub(crate) fn finish(self, place: &str) {
        let list = format!("the options here are `{}`", self.valid.join("`, `"));
        self.finish_with(place, &list);
    }

    /// As [`finish`](Self::finish), with the fix for an option that is like no valid one.
    pub(crate) fn finish_with(self, place: &str, otherwise: &str) {
        for meta in &self.remaining {
            let name = last_name(meta.path());
            let fix = match nearest(&name, self.valid.iter().copied()) {
                Some(valid) => format!("did you mean `{valid}`?"),
                None => otherwise.to_owned(),
            };
            let what = format!("IGX-2104: `{name}` is not an option of {place}");
            self.errors.report(meta.path(), what, fix);
        }
    }
}

/// As `Meta::parse`, but the name is one word, and may be a keyword.
fn parse_option(input: ParseStream<'_>) -> syn::Result<Meta> {
    let path = Ident::parse_any(input).map_err(|_| input.error("expected a name"))?.into();
    Ok(if input.peek(Token![=]) {
        Meta::NameValue(MetaNameValue { path, eq_token: input.parse()?, value: input.parse()? })
    } else if input.peek(syn::token::Paren) {
        let content;
        let delimiter = MacroDelimiter::Paren(syn::parenthesized!(content in input));
        Meta::List(MetaList { path, delimiter, tokens: content.parse()? })
    } else {
        Meta::Path(path)
    })
}

fn parse_list<T: Parse>(meta: &Meta) -> Option<Vec<T>> {
    let items =
        meta.require_list().ok()?.parse_args_with(Punctuated::<T, Token![,]>::parse_terminated);
    Some(items.ok()?.into_iter().collect())
}

/// The value of `5`, `-0.5` and the like.
pub(crate) fn literal_number(expr: &Expr) -> Option<f64> {
    let number = match bare_expr(expr) {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(int), .. }) => int.base10_parse().ok(),
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(float), .. }) => float.base10_parse().ok(),
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => {
            literal_number(expr).map(|number| -number)
        }
        _ => None,
    };
    number.filter(|number: &f64| number.is_finite())
}

impl<T: ToTokens> ToTokens for Given<T> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.value.to_tokens(tokens);
    }
}
