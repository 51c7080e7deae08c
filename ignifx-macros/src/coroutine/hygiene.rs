//! Names that are spelt alike and come from different macros, and so are different names.
//!
//! A macro cannot resolve them as the compiler does. It can only see whether two tokens come from
//! the same expansion, and a procedural macro's names may be its caller's all the same. So a name
//! is taken for the innermost from its own expansion, and the compiler is asked to confirm that.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Lifetime;

use super::lowering::Lowering;
use super::syntax;

/// Stable Rust shows the expansion of a span only in its `Debug` text.
fn expansion(name: &Ident) -> String {
    format!("{:?}", Span::call_site().resolved_at(name.span()))
}

pub fn are_of_one_expansion(name: &Ident, other: &Ident) -> bool {
    expansion(name) == expansion(other)
}

pub fn is_same(name: &Ident, other: &Ident) -> bool {
    syntax::plain(name) == syntax::plain(other) && are_of_one_expansion(name, other)
}

/// Which of the declarations of its spelling, innermost first, `name` is taken for.
pub fn resolve<'a, T>(
    name: &Ident,
    mut namesakes: impl Iterator<Item = (&'a Ident, T)>,
) -> Option<T> {
    let innermost = namesakes.next()?;
    if are_of_one_expansion(innermost.0, name) {
        return Some(innermost.1);
    }
    Some(namesakes.find(|(other, _)| are_of_one_expansion(other, name)).unwrap_or(innermost).1)
}

/// For each of `namesakes`, the type that it has in a check: `()` for the one that `name` is taken
/// for. There are none if there is no doubt.
fn types(name: &Ident, namesakes: &[&Ident]) -> Option<Vec<TokenStream>> {
    if namesakes.len() < 2 || are_of_one_expansion(namesakes[0], name) {
        return None;
    }
    let taken = resolve(name, namesakes.iter().copied().zip(0..))?;
    let other = quote!(__ignifx::IGX_2217_macros_declare_this_name_twice_so_rename_one);
    Some(
        (0..namesakes.len())
            .map(|at| if at == taken { quote!(()) } else { other.clone() })
            .collect(),
    )
}

impl Lowering<'_> {
    /// Has the compiler confirm which of the variables, innermost first, `name` means.
    pub fn confirm_variable(&mut self, name: &Ident, namesakes: &[&Ident]) {
        let Some(types) = types(name, namesakes) else { return };
        let (namesakes, types) = (namesakes.iter().rev(), types.iter().rev());
        self.classes.checks.extend(quote! {
            #[allow(unused_variables, non_snake_case, clippy::let_unit_value)]
            let () = { let #name = (); #(let #namesakes = #types;)* #name };
        });
    }

    /// As [`confirm_variable`](Self::confirm_variable), for the label of a jump.
    pub fn confirm_label(&mut self, label: &Lifetime) {
        let labels = self.targets.iter().rev().filter_map(|target| target.label.as_ref());
        let labels = Vec::from_iter(labels.filter(|own| own.ident == label.ident));
        let namesakes = Vec::from_iter(labels.iter().map(|own| &own.ident));
        let Some(types) = types(&label.ident, &namesakes) else { return };
        let jump = quote_spanned!(Span::call_site().located_at(label.span())=> break #label (););
        let check = labels.iter().zip(types).fold(jump, |inner, (own, ty)| {
            quote!(#[allow(unused_labels)] let _: #ty = #own: { #inner __ignifx::stuck() };)
        });
        self.classes.checks.extend(check);
    }
}
