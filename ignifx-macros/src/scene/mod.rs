//! `scene!`: reads a scene and its prefabs, reports what is wrong with the files alone, and leaves
//! what depends on types to constants that the compiler evaluates.

mod expand;
mod folder;
mod input;
mod survey;

use proc_macro2::TokenStream;
use quote::quote;

use crate::diagnostic::Errors;
pub(crate) use expand::{extension_type, id_type};
use folder::Folder;
use input::Input;
use survey::Survey;

/// `input` is the path of the `ignifx` crate as one token, and then what the user wrote.
pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let runtime = tokens.next();
    let mut errors = Errors::default();
    let (address, checks) = check(tokens.collect(), &mut errors).unwrap_or_else(|error| {
        errors.push(error);
        Default::default()
    });
    quote!({
        #[allow(unused_imports, long_running_const_eval)]
        const _: () = {
            use #runtime::__private as __ig;
            use __ig::scene::NotFound as _;
            #errors
            #checks
        };
        #runtime::__private::scene::checked(#address)
    })
}

fn check(tokens: TokenStream, errors: &mut Errors) -> syn::Result<(String, TokenStream)> {
    let input = Input::parse(tokens)?;
    let (folder, address) = Folder::holding(&input)?;
    let mut survey = Survey::of(&input, folder, &address);
    for problem in std::mem::take(&mut survey.problems) {
        errors.push(syn::Error::new(input.path.span(), problem));
    }
    Ok((address, expand::checks(survey)))
}
