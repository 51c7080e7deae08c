//! `#[script]` and the other attributes on an impl block: finds the callbacks by name, and generates
//! their bitmask and dispatch.

mod block;
pub(crate) mod bounds;
mod closures;
mod handler_types;
mod near_miss;
pub(crate) mod own_tweens;
mod signature;
mod table;
mod undeclared;
pub(crate) mod unmarked;

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::{ItemImpl, Signature, Type, parse_quote};

use crate::attribute::Role;
use crate::declare::requires::sibling_cycle_check;
use crate::diagnostic::{Errors, ends};
use crate::names::plain;
use crate::options::Options;
use crate::renames::Members;
use crate::saved;
use crate::siblings::Sibling;
use crate::syntax::{conditions, mentions, show, type_name};
pub(crate) use block::Block;
use block::{Member, Method};
use table::Callback;
pub(crate) use table::is_callback_key;

/// The generated parts, each under its callback's `#[cfg]`s.
#[derive(Default)]
struct Found {
    bits: Vec<TokenStream>,
    local_bits: Vec<TokenStream>,
    /// Those of the callbacks that take a sibling.
    sibling_bits: Vec<TokenStream>,
    arms: Vec<TokenStream>,
    /// Statements that list what a save game can name, and what it cannot.
    functions: Vec<TokenStream>,
    local_arms: Vec<TokenStream>,
    /// The siblings that cannot be done without.
    required: Vec<(TokenStream, Type)>,
    reload_hook: TokenStream,
    errors: TokenStream,
    /// The callbacks that the block has, even if refused or compiled out.
    written: Vec<Callback>,
    /// Those that it calls, or that are refused, so that a method of their name is not silent.
    excused: Vec<Callback>,
}

pub(crate) fn expand(role: Role, args: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let mut options = Options::parse(args, &mut errors);
    let runtime = options.runtime();
    options.finish_with("the impl block", "move it to the attribute on the struct");
    let item = handler_types::annotate(item.clone(), &runtime).unwrap_or(item);

    let mut block = match Block::parse(item.clone()) {
        Ok(block) => block,
        Err(error) => {
            errors.push(error);
            return quote!(#errors #item);
        }
    };
    if let Some((path, _)) = &block.header.trait_ {
        let what = format!(
            "IGX-2110: `#[{}]` goes on the type's own impl block, not on a trait's",
            role.name()
        );
        let fix = format!("write callbacks in `impl {} {{ .. }}`", show(&block.header.self_ty));
        errors.report(path, what, fix);
        return quote!(#errors #item);
    }

    let contents = block.contents();
    let mut found = Found::default();
    unmarked::find_called(contents.clone(), &mut found.excused);
    found.errors = undeclared::check_all(role, &mut block, &runtime);
    for (cfgs, sibling) in block.link_coroutines().iter().filter(|_| !role.is_app_level()) {
        found.require(cfgs, sibling);
    }
    found.refuse_coroutine_callbacks(role, &block.coroutine_names(), &mut errors);
    block.refuse_dropped_values();
    let methods = block.members.iter().filter_map(|member| match member {
        Member::Method(method) => Some(&method.sig.ident),
        Member::Other(_) => None,
    });
    let mut members = Members::new(type_name(&block.header.self_ty), &contents, methods);
    found.functions.extend(members.describe_type(&contents));
    for member in &mut block.members {
        let Member::Method(method) = member else { continue };
        let (mut own_errors, cfgs) = (Errors::default(), conditions(&method.attrs));
        found.examine(role, method, &cfgs, &contents, &mut own_errors);
        let aliases = members.take_aliases(&mut method.attrs, &method.sig.ident, &mut own_errors);
        found.errors.extend(own_errors.under(&cfgs));
        let is_callback = Callback::named(&plain(&method.sig.ident)).is_some();
        let entry = (!is_callback).then(|| saved::method_entry(&method.sig)).flatten();
        if entry.is_some() || !aliases.is_empty() {
            let outline = members.describe(&method.sig, method.body.stream(), &aliases);
            found.functions.push(quote!(#cfgs { #outline #entry }));
        }
    }
    found.functions.extend(closures::name(&mut block, &runtime));
    block.set_coroutine_owners();
    let items = runtime.scope(found.callable_impl(role, &block.header, &mut errors));
    let seen = [found.written, found.excused].concat();
    let reserved = unmarked::reserve(role, &block.header, &seen).map(|it| runtime.scope(it));
    let method_errors = found.errors;
    let block = own_tweens::name_owner(quote!(#block), &block.header.self_ty);
    // For completion, what precedes the cursor must stay the same while errors come and go.
    quote!(#reserved #block #errors #method_errors #items)
}

impl Found {
    fn require(&mut self, cfgs: &TokenStream, sibling: &Sibling) {
        let required = sibling.required().filter(|_| sibling.conflict(&[]).is_none());
        self.required.extend(required.map(|ty| (cfgs.clone(), ty.clone())));
    }

    fn examine(
        &mut self,
        role: Role,
        method: &mut Method,
        cfgs: &TokenStream,
        block: &TokenStream,
        errors: &mut Errors,
    ) {
        let name = plain(&method.sig.ident);
        self.written.extend(table::all().find(|callback| callback.name == name));
        if name == table::ON_HOT_RELOAD {
            return self.take_reload_hook(&method.sig, cfgs, errors);
        }
        // To a script, the callbacks of a state are names like any other.
        let is_known = |callback: &Callback| role.is_app_level() || callback.is_for(Role::Script);
        let Some(callback) = Callback::named(&name).filter(is_known) else {
            return near_miss::check(role, method, block, errors);
        };
        if !callback.is_for(role) {
            let what = format!("IGX-2124: `{name}` is not a callback of `#[{}]`", role.name());
            return errors.report(&method.sig.ident, what, callback.alternative(role));
        }
        let Some(dispatch) = signature::dispatch(role, callback, &method.sig, errors) else {
            // The search for unmarked callbacks could not name a generic one.
            let is_generic =
                method.sig.generics.params.len() > method.sig.generics.lifetimes().count();
            if is_generic || mentions(&method.sig, |word| word == "impl") {
                method.sig.ident = quote::format_ident!("__{name}");
            }
            return self.excused.push(callback);
        };

        dispatch.siblings.iter().for_each(|sibling| self.require(cfgs, sibling));
        let (bit, arm) = (callback.bit(), dispatch.arm);
        let bit = quote!(#cfgs __ig::Callbacks::#bit);
        if dispatch.is_local {
            let (variant, callable) = (callback.variant(), callable());
            self.arms.push(quote! {
                #cfgs __ig::Call::#variant(_) => #callable::invoke_local(self, __cx.transform_mut(), __call),
            });
            self.local_arms.push(quote!(#cfgs #arm));
            self.local_bits.push(bit.clone());
        } else {
            self.arms.push(quote!(#cfgs #arm));
        }
        self.sibling_bits.extend((!dispatch.siblings.is_empty()).then(|| bit.clone()));
        self.bits.push(bit);
        // The engine, not the user, decides that a callback is a method that borrows `self`.
        method
            .attrs
            .push(parse_quote!(#[allow(clippy::unused_self, clippy::trivially_copy_pass_by_ref)]));
    }

    /// A coroutine that has a callback's name would look as if the engine started it.
    fn refuse_coroutine_callbacks(&mut self, role: Role, names: &[Ident], errors: &mut Errors) {
        for name in names {
            if let Some(callback) = Callback::named(&plain(name)).filter(|it| it.is_for(role)) {
                self.excused.push(callback);
                errors.report(
                    name,
                    format!("IGX-2126: `{name}` is a callback, and a callback cannot be a coroutine"),
                    format!("rename the coroutine, and start it from `fn {name}` with `self.start_coroutine(cx, ..)`"),
                );
            }
        }
    }

    fn take_reload_hook(&mut self, sig: &Signature, cfgs: &TokenStream, errors: &mut Errors) {
        let ident = &sig.ident;
        if let Some(receiver) = sig.receiver() {
            self.excused.extend(table::all().find(|callback| ident == callback.name));
            let what = format!("IGX-2120: `{ident}` runs once per type, so it has no `self`");
            return errors.report(receiver, what, "take `world: &mut World` instead, or nothing");
        }
        let function = quote_spanned!(ident.span()=> Self::#ident);
        self.bits.push(quote!(#cfgs __ig::Callbacks::ON_HOT_RELOAD));
        self.reload_hook.extend(quote! {
            #cfgs const ON_HOT_RELOAD: __ig::Option<__ig::ReloadHook> =
                __ig::Some(|__world, __previous| __ig::OnHotReload::run(#function, __world, __previous));
        });
    }

    fn callable_impl(&self, role: Role, block: &ItemImpl, errors: &mut Errors) -> TokenStream {
        let Self { bits, local_bits, arms, local_arms, reload_hook, functions, .. } = self;
        let functions = (!functions.is_empty()).then(|| {
            quote!(fn functions(__list: &mut __ig::Functions) where Self: 'static { #(#functions)* })
        });
        let ty = &block.self_ty;
        let (first, last) = ends(ty);
        let marker = role.struct_marker();
        let holds = quote_spanned!(first=> <Self as __ig::#marker>::Holds);
        let checks = (role != Role::Script).then(|| bounds::require(block, errors));
        let (impl_token, (parameters, _, bounds)) =
            (block.impl_token, block.generics.split_for_impl());
        let locals = (!local_arms.is_empty()).then(|| {
            quote! {
                #[inline(always)]
                fn invoke_local(&mut self, __transform: &mut __ig::Transform, __call: __ig::Call<'_>) -> __ig::Result {
                    match __call { #(#local_arms)* _ => __ig::Ok(()) }
                }

                #[inline]
                fn as_local(&mut self) -> __ig::Option<__ig::LocalScript<'_>> {
                    __ig::Some(__ig::Probe::<Self>::local_script(self))
                }
            }
        });
        let seen = (!self.excused.is_empty()).then(|| {
            let excused = self.excused.iter().map(|callback| callback.bit());
            quote!(const SEEN: __ig::Callbacks = __ig::union(&[#(#bits,)* #(__ig::Callbacks::#excused),*]);)
        });
        let siblings = (!self.required.is_empty()).then(|| {
            let each = self.required.iter();
            let each = each.map(|(cfgs, ty)| quote!(#cfgs __ig::Probe::<#ty>::COMPONENT_TYPE));
            quote!(const SIBLINGS: __ig::Siblings = &[#(#each),*];)
        });
        let with_siblings = (!self.sibling_bits.is_empty()).then(|| {
            let bits = &self.sibling_bits;
            quote!(const WITH_SIBLINGS: __ig::Callbacks = __ig::union(&[#(#bits),*]);)
        });
        let cycle_check = sibling_cycle_check(&self.required, block);
        let members = quote! {
                // The compiler checks a type before any body, so this error comes first.
                type Struct = #holds;
                #siblings
                #with_siblings
                #locals
                #seen
                const CALLBACKS: __ig::Callbacks = __ig::union(&[#(#bits),*]);
                const LOCAL_CALLBACKS: __ig::Callbacks = __ig::union(&[#(#local_bits),*]);
                #reload_hook
                #functions

                #[inline(always)]
                fn invoke(&mut self, __cx: &mut __ig::Ctx<'_>, __call: __ig::Call<'_>) -> __ig::Result {
                    #checks
                    match __call { #(#arms)* _ => __ig::Ok(()) }
            }
        };
        let callable = callable();
        let header = quote!(#impl_token #parameters #callable for #ty #bounds);
        // With the user's spans at both ends, a second block is reported at its `impl`.
        quote_spanned!(last=> #[automatically_derived] #header { #members } #cycle_check)
    }
}

fn callable() -> TokenStream {
    quote!(__ig::IGX_2115_write_all_callbacks_in_one_impl_block)
}
