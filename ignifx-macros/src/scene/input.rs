//! What is between the parentheses of `scene!`.

use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::{Ident, LitStr, Token, Type, parenthesized};

use super::survey::TypeName;
use crate::diagnostic::message;

pub(super) struct Input {
    pub(super) path: LitStr,
    pub(super) root: Option<LitStr>,
    /// The types that are registered at run time, each after its id.
    pub(super) types: Vec<(String, Type)>,
    /// Type ids and asset addresses.
    pub(super) unchecked: Vec<String>,
}

impl Input {
    pub(super) fn parse(tokens: TokenStream) -> syn::Result<Self> {
        Self::read.parse2(tokens).map_err(|error| {
            let what = format!("IGX-2310: `scene!` takes a path and then options: {error}");
            let fix = "write `scene!(\"assets/level.scene.json\")`; the options are \
                       `root = \"data\"`, `types(\"game/Ints\" = Stack<i32>)` and \
                       `unchecked(\"mod/Boss\")`";
            syn::Error::new(error.span(), message(what, fix))
        })
    }

    fn read(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut this =
            Self { path: input.parse()?, root: None, types: Vec::new(), unchecked: Vec::new() };
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if !input.is_empty() {
                this.option(input)?;
            }
        }
        Ok(this)
    }

    fn option(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let name: Ident = input.parse()?;
        match name.to_string().as_str() {
            "root" if self.root.is_some() => {
                return Err(syn::Error::new(name.span(), "`root` is given twice"));
            }
            "root" => {
                input.parse::<Token![=]>()?;
                self.root = Some(input.parse()?);
            }
            "types" => self.types.extend(list(input, |item| {
                let id = item.parse::<LitStr>()?.value();
                item.parse::<Token![=]>()?;
                Ok((id, item.parse()?))
            })?),
            "unchecked" => {
                self.unchecked.extend(list(input, |item| Ok(item.parse::<LitStr>()?.value()))?);
            }
            _ => return Err(syn::Error::new(name.span(), format!("there is no option `{name}`"))),
        }
        Ok(())
    }

    pub(super) fn type_of(&self, name: &TypeName) -> Option<&Type> {
        let TypeName::Id(id) = name else { return None };
        self.types.iter().find(|(given, _)| given == id).map(|(_, ty)| ty)
    }

    pub(super) fn skips(&self, id_or_address: &str) -> bool {
        self.unchecked.iter().any(|given| given == id_or_address)
    }
}

fn list<T>(
    input: ParseStream<'_>,
    item: fn(ParseStream<'_>) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let items;
    parenthesized!(items in input);
    Ok(items.parse_terminated(item, Token![,])?.into_iter().collect())
}
