//! What lets a later build recognise a renamed function or type: `#[saved(alias = "old")]`, and
//! hashes of its code without its name. Saves hold the hashes, so what they are fed must not change.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, FnArg, Signature};

use crate::coroutine::Hash;
use crate::diagnostic::{Errors, ends};
use crate::names::{Key, plain};
use crate::options::Options;
use crate::syntax::{is_block, is_mark, is_word};

const EXAMPLE: &str = " = \"old_name\"";

/// The aliases among `options`, without those that are no Rust names or that `ident` already has.
pub(crate) fn aliases(options: &mut Options<'_>, ident: &Ident) -> Vec<Key> {
    let (mut aliases, own) = (options.keys("alias", EXAMPLE), plain(ident));
    let mut seen = vec![own.clone()];
    aliases.retain(|Key { text, at }| {
        let is_name =
            |it: &str| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !text.split("::").all(is_name) {
            let what = format!("IGX-2106: the alias {text:?} is not a Rust name or path");
            let fix = match text.contains('/') {
                true => "an old type id goes in `old_ids(..)`",
                false => "write the name that it had in the code",
            };
            options.errors.report(at, what, fix);
        } else if seen.contains(text) {
            let what = format!("IGX-2836: `{own}` is already called \"{text}\" in saves");
            options.errors.report(at, what, "remove this alias");
        } else {
            seen.push(text.clone());
            return true;
        }
        false
    });
    aliases
}

/// Removes each `#[saved]` of a method or a struct, and gives their aliases.
pub(crate) fn take_aliases(
    attrs: &mut Vec<Attribute>,
    ident: &Ident,
    errors: &mut Errors,
) -> Vec<Key> {
    let mut options = Options::of_attribute("saved", &format!("alias{EXAMPLE}"), attrs, errors);
    let aliases = aliases(&mut options, ident);
    options.runtime();
    options.finish("`#[saved]`");
    attrs.retain(|attr| !attr.path().is_ident("saved"));
    aliases
}

/// Items that collide with those of another function or type in the module that has the same alias.
pub(crate) fn claim(aliases: &[Key]) -> TokenStream {
    let claims = aliases.iter().filter(|it| it.text.is_ascii()).map(|Key { text, at }| {
        let span = ends(at).0;
        let name =
            format!("IGX_2836_only_one_item_can_have_the_alias__{}", text.replace("::", "__"));
        let name = Ident::new(&name, span);
        quote_spanned!(span=> #[allow(non_upper_case_globals, dead_code)] const #name: () = ();)
    });
    claims.collect()
}

/// Hashes code as it would be under any name. It ignores commas and braces, which rustfmt changes.
#[derive(Clone, Copy)]
struct Hasher<'a> {
    owner: &'a str,
    function: &'a str,
    has_literals: bool,
}

impl Hasher<'_> {
    fn add(self, mut hash: Hash, tokens: &[TokenTree]) -> Hash {
        for (at, token) in tokens.iter().enumerate() {
            let is_function = || {
                at > 1 && tokens[at - 2..at].iter().all(|it| is_mark(it, ':'))
                    || matches!(tokens.get(at + 1), Some(it @ TokenTree::Group(_)) if !is_block(it))
            };
            hash = match token {
                TokenTree::Group(group) => {
                    let inner = Vec::from_iter(group.stream());
                    match group.delimiter() {
                        Delimiter::None | Delimiter::Brace => self.add(hash, &inner),
                        _ => self.add(hash.text("("), &inner).text(")"),
                    }
                }
                TokenTree::Literal(_) if !self.has_literals => hash.text("0"),
                token => match token.to_string().as_str() {
                    "," => hash,
                    text if text == self.owner => hash.text("Self"),
                    text if text == self.function && is_function() => hash.text("fn"),
                    text => hash.text(text),
                },
            };
        }
        hash
    }

    fn hash(self, tokens: TokenStream) -> String {
        self.add(Hash::NEW, &Vec::from_iter(tokens)).short()
    }
}

/// The statement that describes a function to `__list`. `uses` is empty if none is known.
pub(crate) fn describe(
    (name, sig, body): (&TokenStream, &Signature, TokenStream),
    (owner, uses): (&str, &str),
    aliases: &[Key],
) -> TokenStream {
    let hasher = Hasher { owner, function: &sig.ident.to_string(), has_literals: true };
    let types = sig.inputs.iter().map(|input| match input {
        FnArg::Typed(typed) => typed.ty.to_token_stream(),
        FnArg::Receiver(_) => quote!(self),
    });
    let signature = hasher.hash(types.collect());
    let shape = Hasher { has_literals: false, ..hasher }.hash(body.clone());
    let body = hasher.hash(body);
    quote!(__list.describe(#name, [#signature, #body, #shape, #uses], &[#(#aliases),*]);)
}

/// The functions of one impl block.
pub(crate) struct Members {
    owner: String,
    /// For each function that is given to a call by its path, a hash of the statements that do so.
    uses: HashMap<String, Hash>,
    /// Each name that a save could give, and the function that has it.
    names: HashMap<String, String>,
}

impl Members {
    pub(crate) fn new<'a>(
        owner: String,
        contents: &TokenStream,
        methods: impl Iterator<Item = &'a Ident>,
    ) -> Self {
        let names = methods.map(|it| (plain(it), plain(it))).collect();
        let mut members = Self { owner, uses: HashMap::new(), names };
        members.find_uses(contents.clone(), String::new());
        members
    }

    fn find_uses(&mut self, tokens: TokenStream, mut within: String) {
        let (tokens, mut start) = (Vec::from_iter(tokens), 0);
        for (at, token) in tokens.iter().enumerate() {
            if at > 0 && is_word(&tokens[at - 1], "fn") {
                within = token.to_string();
            }
            if let TokenTree::Group(group) = token {
                let inner = Vec::from_iter(group.stream());
                let arguments = inner.split(|it| is_mark(it, ','));
                for argument in arguments.filter(|_| group.delimiter() == Delimiter::Parenthesis) {
                    let [_, a, b, name] = argument else { continue };
                    let name = name.to_string();
                    if is_mark(a, ':') && is_mark(b, ':') && self.names.contains_key(&name) {
                        let hasher =
                            Hasher { owner: &self.owner, function: &name, has_literals: false };
                        let hash = self.uses.get(&name).copied().unwrap_or(Hash::NEW);
                        let hash = hash.text(if within == name { "fn" } else { &within });
                        let hash = hasher.add(hash, &tokens[start..=at]);
                        self.uses.insert(name, hash);
                    }
                }
                self.find_uses(group.stream(), within.clone());
            }
            if is_mark(token, ';') || is_block(token) {
                start = at + 1;
            }
        }
    }

    /// The statement that describes the type to `__list`, if the block has anything in it.
    pub(crate) fn describe_type(&self, contents: &TokenStream) -> Option<TokenStream> {
        let hasher = Hasher { owner: &self.owner, function: "", has_literals: true };
        let code = (!contents.is_empty()).then(|| hasher.hash(contents.clone()))?;
        Some(quote!(__list.describe_type(#code);))
    }

    /// Removes a method's `#[saved]`, and gives those of its aliases that nothing else has.
    pub(crate) fn take_aliases(
        &mut self,
        attrs: &mut Vec<Attribute>,
        ident: &Ident,
        errors: &mut Errors,
    ) -> Vec<Key> {
        let (mut aliases, own) = (take_aliases(attrs, ident, errors), plain(ident));
        aliases.retain(|Key { text, at }| {
            let holder = self.names.entry(text.clone()).or_insert_with(|| own.clone());
            if *holder != own {
                let what =
                    format!("IGX-2836: `{holder}` and `{own}` are both called \"{text}\" in saves");
                errors.report(
                    at,
                    what,
                    "remove this alias, or give the other function another name",
                );
            }
            *holder == own
        });
        aliases
    }

    pub(crate) fn describe(
        &self,
        sig: &Signature,
        body: TokenStream,
        aliases: &[Key],
    ) -> TokenStream {
        let name = plain(&sig.ident);
        let uses = self.uses.get(&name).map(|it| it.short()).unwrap_or_default();
        describe((&quote!(#name), sig, body), (&self.owner, &uses), aliases)
    }
}
