//! `#[saved]` on a function, and the same for the functions of a `#[script]` impl: lets a save game
//! find them by name.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{FnArg, ItemFn, ReceiverKind, ReturnType, Safety, Signature, Type};

use crate::diagnostic::Errors;
use crate::names::plain;
use crate::options::Options;
use crate::sites::{Function, twin};
use crate::syntax::{bare_type, is_mark, is_word, mentions, type_name};
use crate::{attribute, renames};

pub(crate) fn expand(args: TokenStream, item: TokenStream) -> TokenStream {
    if let Some(moved) = attribute::put_beneath(&quote!(#[saved(#args)]), item.clone()) {
        return moved;
    }
    let mut errors = Errors::default();
    let what =
        "IGX-2110: `#[saved]` goes on a free function that is not generic, or in `coroutine!`";
    let fix = "remove it; the functions of a `#[script]` impl are saved without it";
    let mut tokens = Vec::from_iter(item.clone());
    if let [TokenTree::Group(whole)] = &tokens[..] {
        tokens = Vec::from_iter(whole.stream());
    }
    let (Ok(ItemFn { mut attrs, sig, .. }), Some(TokenTree::Group(mut body))) =
        (syn::parse2(item.clone()), tokens.pop())
    else {
        errors.report(quote!(saved), what, fix);
        return quote!(#errors #item);
    };
    // One expansion serves every `#[saved]` that the function has.
    attrs.insert(0, syn::parse_quote!(#[saved(#args)]));
    let runtime = Options::parse(args, &mut Errors::default()).runtime();
    let aliases = renames::take_aliases(&mut attrs, &sig.ident, &mut errors);
    while let Some(at) = tokens.windows(2).position(is_saved_attribute) {
        tokens.drain(at..at + 2);
    }
    let (ident, name) = (&sig.ident, format!("::{}", plain(&sig.ident)));
    let name = quote!(::core::module_path!(), #name);
    let is_free = sig.receiver().is_none();
    let path = quote!(::core::concat!(#name));
    let entry = is_free.then(|| entry(&sig, &quote!(#ident), &path, true));
    let Some(entry) = entry.flatten() else {
        errors.report(ident, what, fix);
        return quote!(#errors #(#tokens)* #body);
    };
    let outline = renames::describe((&path, &sig, body.stream()), ("", ""), &aliases);
    let function = Function { private: runtime.private(), name, ..Function::default() };
    let sites = twin::name_sites(function, &attrs, &sig, &mut body).entry;
    let entry =
        quote!(__ig::inventory::submit!(__ig::SavedFnEntry(|__list| { #outline #entry #sites; })););
    let entry = runtime.scope(entry);
    let claims = renames::claim(&aliases);
    quote!(#errors #(#tokens)* #body #entry #claims)
}

fn is_saved_attribute(tokens: &[TokenTree]) -> bool {
    let [mark, TokenTree::Group(group)] = tokens else { return false };
    is_mark(mark, '#') && group.stream().into_iter().next().is_some_and(|it| is_word(&it, "saved"))
}

/// The statement that adds a function of an impl block to `__list`, if the engine could be given
/// it to call. Whether its types allow that is left to the compiler, so this never fails a build.
pub(crate) fn method_entry(sig: &Signature) -> Option<TokenStream> {
    let (ident, name) = (&sig.ident, plain(&sig.ident));
    entry(sig, &quote!(Self::#ident), &quote!(#name), false)
}

fn entry(
    sig: &Signature,
    path: &TokenStream,
    name: &TokenStream,
    is_asked_for: bool,
) -> Option<TokenStream> {
    let is_plain = sig.generics.params.is_empty()
        && sig.generics.where_clause.is_none()
        && sig.asyncness.is_none()
        && sig.abi.is_none()
        && matches!(sig.safety, Safety::Default)
        && !mentions(sig, |ident| ident == "impl");
    let returned = match &sig.output {
        ReturnType::Type(_, ty) if matches!(**ty, Type::Never(_)) => return None,
        ReturnType::Type(_, ty) => ty.to_token_stream(),
        ReturnType::Default => quote!(()),
    };
    let mut types = Vec::new();
    for input in sig.inputs.iter().filter(|_| is_plain) {
        match input {
            FnArg::Typed(it) if it.attrs.iter().any(|it| it.path().is_ident("cfg")) => return None,
            FnArg::Typed(typed) => types.push(&*typed.ty),
            FnArg::Receiver(it) if matches!(it.kind, ReceiverKind::Reference(_, None, Some(_))) => {
            }
            FnArg::Receiver(_) => return None,
        }
    }
    let arguments: Vec<_> = (0..sig.inputs.len()).map(|at| format_ident!("__{at}")).collect();
    let returns = quote!(__ig::Returns::<#returned>);
    let normalised = quote!(|#(#arguments),*| #returns::outcome(#path(#(#arguments),*)));
    let takes = |index: usize, name| {
        types.get(index).and_then(|ty| referent(ty, true)).is_some_and(|ty| type_name(ty) == name)
    };
    let value = types.get(1).and_then(|ty| referent(ty, false)).filter(|_| types.len() == 2);

    let bare = value.map(bare_type);

    let add = match (sig.receiver(), value) {
        (Some(_), Some(value)) if takes(0, "Ctx") => {
            let (takes, cx) = (quote!(__ig::Takes::<Self, #bare>), types[0]);
            quote!(__list.add_handler(#name, #path, {
                let __run: fn(&mut Self, #cx, &#value) -> __ig::Result = #normalised;
                #takes::method(__run, #takes::CODEC)
            }))
        }
        (Some(_), _) => return None,
        (None, Some(value)) if takes(0, "World") => {
            let (takes, world) = (quote!(__ig::Takes::<(), #bare>), types[0]);
            quote!(__list.add_handler(#name, #path, {
                let __run: fn(#world, &#value) -> __ig::Result = #normalised;
                #takes::function(__run, #takes::CODEC)
            }))
        }
        (None, _) if takes(0, "World") => {
            quote!(__list.add(#name, #path, (#normalised) as fn(#(#types),*) -> __ig::Result))
        }
        (None, _) => {
            let is_easing = matches!(types[..], [ty] if type_name(ty) == "f32");
            let add = quote!(__list.add(#name, #path, #path as fn(#(#types),*) -> #returned););
            return (is_plain && (is_asked_for || is_easing)).then_some(add);
        }
    };
    Some(quote!({
        #[allow(unused_imports)]
        use __ig::NoShape as _;
        if #returns::IS_OUTCOME {
            #add;
        }
    }))
}

/// What `ty` refers to, if it is a reference of that sort with no named lifetime.
fn referent(ty: &Type, is_mutable: bool) -> Option<&Type> {
    let Type::Reference(it) = bare_type(ty) else { return None };
    (it.mutability.is_some() == is_mutable && it.lifetime.is_none()).then_some(&it.elem)
}

/// Statements that add to `__list` each place in `tokens` that hands the engine a closure with no
/// name. If the function `is_examined` for sites, the reason is that the closure captures.
pub(crate) fn unnamed_entries(
    tokens: TokenStream,
    is_examined: bool,
    entries: &mut Vec<TokenStream>,
) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        let is_of_tween = at >= 4 && is_word(&tokens[at - 4], "Tween");
        if let [.., receiver, TokenTree::Punct(dot), TokenTree::Ident(method)] = &tokens[..at]
            && matches!(dot.as_char(), '.' | ':')
            && group.delimiter() == Delimiter::Parenthesis
            && keeps_function(receiver, &method.to_string(), is_of_tween)
            && gives_lasting_closure(group.stream())
        {
            let (list, name) = (quote!(__list), method.to_string());
            let place = quote_spanned! {method.span()=>
                ::core::concat!(::core::file!(), ":", ::core::line!(), ":", ::core::column!())
            };
            entries.push(quote!(#list.add_unnamed(#name, #place, #is_examined);));
        }
        match &tokens[..at] {
            // It lists its own.
            [.., name, bang] if is_mark(bang, '!') && is_word(name, "coroutine") => {}
            [.., bang] if is_mark(bang, '!') => unnamed_entries(group.stream(), false, entries),
            _ => unnamed_entries(group.stream(), is_examined, entries),
        }
    }
}

fn keeps_function(receiver: &TokenTree, method: &str, is_of_tween: bool) -> bool {
    let is_among = |names: &[&str]| names.contains(&receiver.to_string().as_str());
    match method {
        "connect" | "subscribe" | "defer" => is_among(&["self", "cx", "ctx", "world"]),
        "on_complete" | "ease_with" => true,
        "setter" => is_of_tween,
        _ => false,
    }
}

/// Whether one of the arguments is a closure, and none before it says `transient`.
fn gives_lasting_closure(arguments: TokenStream) -> bool {
    let mut begins_argument = true;
    for token in arguments {
        match token.to_string().as_str() {
            "transient" => return false,
            // The closure has been given a name.
            "#" | "'" if begins_argument => return false,
            "|" | "move" if begins_argument => return true,
            text => begins_argument = text == ",",
        }
    }
    false
}
