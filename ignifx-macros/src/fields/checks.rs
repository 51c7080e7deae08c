//! The mistakes in a field that depend on its real type or on named constants. The compiler finds
//! them, by evaluating what this module generates.

use ignifx_format::Integer;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, LitStr, Member, Token, Type, UnOp};

use super::{Field, SchemaField, Start, Struct};
use crate::diagnostic::const_error;
use crate::options::literal_number;
use crate::syntax::{bare_expr, last_name, mentions, replace_self, show};

impl Struct<'_> {
    /// Items that `cargo check` evaluates, and statements for the fields that need the struct's
    /// generic arguments, which are evaluated once those are known.
    pub(super) fn checks(&self) -> (TokenStream, TokenStream) {
        let (mut items, mut statements) = (TokenStream::new(), TokenStream::new());
        for (position, field) in self.fields.iter().enumerate() {
            let Some(schema) = &field.schema else { continue };
            let constant = self.checked_constant(position, field);
            let mut faults = field.faults(schema, constant.as_ref().map(|(name, _)| name));
            // For a type parameter, a probe would not see what it stands for.
            faults.extend(field.reference_fault(schema).filter(|_| !self.is_generic(field.ty)));
            if faults.is_empty() {
                continue;
            }
            // One chain, so that a field gets only its first error.
            let chain = quote!(#(#faults)else*);
            if let Some((name, value)) = constant {
                let ty = field.ty;
                items.extend(replace_self(quote!(const #name: #ty = #value;), self.ident));
            }
            if self.is_generic(&chain) {
                statements.extend(chain);
            } else {
                items.extend(replace_self(quote!(const _: () = #chain;), self.ident));
            }
        }
        (items, statements)
    }

    /// For a default made of named constants that has a range to keep: the name of a `const` for
    /// both the check and `Default` to use, and its value.
    pub(super) fn checked_constant<'f>(
        &self,
        position: usize,
        field: &'f Field<'_>,
    ) -> Option<(Ident, &'f Expr)> {
        let (Start::Default(default), Some(schema)) = (&field.start, &field.schema) else {
            return None;
        };
        let checkable = (schema.min.is_some() || schema.max.is_some())
            && literal_numbers(&default.value).is_empty()
            && is_constant(&default.value)
            && !self.is_generic(field.ty)
            && !self.is_generic(&default.value);
        let variant = self.variant.map_or(0, |(index, _)| index);
        checkable.then(|| (format_ident!("__DEFAULT_{variant}_{position}"), &default.value))
    }
}

impl Field<'_> {
    /// A reference to what is no component would be empty for ever.
    fn reference_fault(&self, schema: &SchemaField) -> Option<TokenStream> {
        let ty = self.ty;
        mentions(ty, |ident| ident == "ComponentRef").then(|| {
            let error = const_error(
                ty,
                format!("IGX-2117: `{}` refers to a type that is not a component", schema.name),
                "put `#[component]` or `#[script]` on that type; for an entity or its transform, use `EntityRef`",
            );
            quote!(if __ig::Probe::<#ty>::TARGET_IS_NO_TRAIT && !__ig::Probe::<#ty>::TARGET_IS_COMPONENT { #error })
        })
    }

    /// An `if fault { error }` for each thing that could be wrong.
    fn faults(&self, schema: &SchemaField, constant: Option<&Ident>) -> Vec<TokenStream> {
        let SchemaField { name, min, max, step, .. } = schema;
        let name = if let Member::Named(_) = self.member { name } else { &format!(".{name}") };
        let (ty, kind) = (self.ty, self.item(schema, "KIND"));
        let mut faults = Vec::new();
        let mut fault =
            |when: TokenStream, error: TokenStream| faults.push(quote!(if #when { #error }));

        if let Some(option) = [min, max, step].into_iter().flatten().next() {
            let word = last_name(option.at.path());
            let what =
                format!("IGX-2103: `{word}` applies to numbers, and `{name}` is `{}`", show(ty));
            let fix = format!(
                "remove `{word}`; it works on a number or a `Duration`, or on a list, set, map, tuple, range or `Option` of those"
            );
            fault(quote!(!#kind.takes_range()), const_error(&option.at, what, fix));
        }
        if let (Some(min), Some(max)) = (min, max) {
            let what = format!("IGX-2102: `{}` is above `{}`", show(&min.at), show(&max.at));
            let range = self.range(schema);
            fault(quote!(#range.is_empty()), const_error(&min.at, what, "swap them"));
        }
        if let Some(step) = step {
            let what = format!("IGX-2102: `{}` is not above zero", show(&step.at));
            let size = as_f64(&step.value);
            fault(quote!(#size <= 0.0), const_error(&step.at, what, "give a positive step"));
        }

        if let Start::Default(default) = &self.start
            && let Some(text) = text_literal(&default.value)
        {
            let what = format!("IGX-0605: {} is not a colour", show(text));
            let fix = "write \"#rgb\", \"#rgba\", \"#rrggbb\" or \"#rrggbbaa\"";
            fault(quote!(__ig::is_bad_color(&#kind, #text)), const_error(text, what, fix));
        }

        let Some(first_end) = min.as_ref().or(max.as_ref()) else { return faults };
        let range = self.range(schema);
        let ends: Vec<String> = [min, max].into_iter().flatten().map(|end| show(&end.at)).collect();
        let ends = ends.join(", ");
        let outside = |value: &Expr| {
            let what = format!(
                "IGX-0606: the default of `{name}`, `{}`, is outside `{ends}`",
                show(value)
            );
            const_error(value, what, "change the default, or widen the range")
        };
        match (&self.start, constant) {
            (Start::Default(default), Some(constant)) => fault(
                quote!(__ig::Probe::<#ty>::NUMBER.is_outside(const { &#constant }, &#kind, #range)),
                outside(&default.value),
            ),
            (Start::Default(default), None) => {
                for literal in literal_numbers(&default.value) {
                    let (is_outside, number) = match may_be_rounded(&literal, ty) {
                        true => (quote!(is_integer_outside), as_integer(&literal)),
                        false => (quote!(is_outside), as_f64(&literal)),
                    };
                    fault(quote!(__ig::#is_outside(#number, &#kind, #range)), outside(&literal));
                }
            }
            _ => {
                let what = format!("IGX-0606: `{name}` starts at 0, which is outside `{ends}`");
                let fix = "add a `default = ..` that is within the range";
                let when = quote!(__ig::Probe::<#ty>::STARTS_AT_ZERO && !#range.contains(0.0));
                fault(when, const_error(&first_end.at, what, fix));
            }
        }
        faults
    }
}

/// Cast as they stand, integer literals would be taken for `i32`s, and `1 << 31` be negative.
pub(super) fn as_f64(number: &Expr) -> TokenStream {
    match literal_number(number) {
        Some(number) => Literal::f64_suffixed(number).into_token_stream(),
        None if is_made_of_plain_integers(number) => quote!((__ig::widen(#number) as __ig::f64)),
        None => quote!(((#number) as __ig::f64)),
    }
}

/// As [`as_f64`], for an `Integer`.
pub(super) fn as_integer(number: &Expr) -> TokenStream {
    match bare_expr(number) {
        // It may be too large for an `i128`.
        Expr::Lit(syn::ExprLit { lit: Lit::Int(int), .. }) if int.suffix().is_empty() => {
            quote!(__ig::Integer::Unsigned(#int))
        }
        _ if is_made_of_plain_integers(number) => quote!(__ig::Integer::signed(#number)),
        _ => {
            let rounded = as_f64(number);
            quote!(__ig::integer(#rounded, (#number) as __ig::i128, (#number) as __ig::u128))
        }
    }
}

/// Whether an `f64` might not be exact enough for `number`, in a field of type `ty`.
pub(super) fn may_be_rounded(number: &Expr, ty: &Type) -> bool {
    let names = |names: &[&str]| mentions(ty, |ident| names.iter().any(|name| ident == name));
    let is_wide = || {
        names(&["i64", "u64", "i128", "u128", "isize", "usize"])
            || !names(&["f32", "f64", "i8", "u8", "i16", "u16", "i32", "u32"])
    };
    literal_number(number).is_none_or(|it| it.abs() >= Integer::INEXACT_AS_F64) && is_wide()
}

fn is_made_of_plain_integers(expr: &Expr) -> bool {
    match bare_expr(expr) {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(int), .. }) => int.suffix().is_empty(),
        Expr::Unary(unary) => is_made_of_plain_integers(&unary.expr),
        Expr::Binary(binary) => {
            is_made_of_plain_integers(&binary.left) && is_made_of_plain_integers(&binary.right)
        }
        _ => false,
    }
}

pub(super) fn text_literal(expr: &Expr) -> Option<&LitStr> {
    match bare_expr(expr) {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text),
        _ => None,
    }
}

/// The number literals that are plainly part of the value: in `5`, `Some(5)`, `[5, 6]`, `vec![5]`,
/// `(5, 6)` or `5..6`.
fn literal_numbers(expr: &Expr) -> Vec<Expr> {
    match bare_expr(expr) {
        _ if literal_number(expr).is_some() => vec![expr.clone()],
        Expr::Array(array) => array.elems.iter().flat_map(literal_numbers).collect(),
        Expr::Repeat(repeat) => literal_numbers(&repeat.expr),
        Expr::Tuple(tuple) => tuple.elems.iter().flat_map(literal_numbers).collect(),
        Expr::Range(range) => {
            range.start.iter().chain(&range.end).flat_map(|end| literal_numbers(end)).collect()
        }
        Expr::Macro(call) if call.mac.path.is_ident("vec") => {
            let items = call.mac.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
            items.iter().flatten().flat_map(literal_numbers).collect()
        }
        other => inside_some(other).map(literal_numbers).unwrap_or_default(),
    }
}

/// Whether `expr` is arithmetic on number literals and names in capitals, or an array of such.
fn is_constant(expr: &Expr) -> bool {
    match bare_expr(expr) {
        Expr::Path(path) => !last_name(&path.path).chars().any(char::is_lowercase),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Neg(_)) && is_constant(&unary.expr),
        Expr::Binary(binary) => is_constant(&binary.left) && is_constant(&binary.right),
        Expr::Cast(cast) => is_constant(&cast.expr),
        Expr::Array(array) => array.elems.iter().all(is_constant),
        Expr::Repeat(repeat) => is_constant(&repeat.expr),
        other => literal_number(other).is_some() || inside_some(other).is_some_and(is_constant),
    }
}

fn inside_some(expr: &Expr) -> Option<&Expr> {
    let Expr::Call(call) = expr else { return None };
    let is_some = matches!(&*call.func, Expr::Path(path) if last_name(&path.path) == "Some");
    call.args.first().filter(|_| is_some)
}
