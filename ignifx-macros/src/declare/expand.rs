use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Data, Expr, Generics, parse_quote};

use super::settings::{Settings, Trait};
use super::{Declaration, ids, requires};
use crate::attribute::Role;
use crate::callbacks::{bounds, unmarked};
use crate::diagnostic::ends;
use crate::options::Given;
use crate::scene::id_type;
use crate::syntax::{last_name, mentions};

impl Declaration<'_> {
    pub(super) fn items(&self) -> TokenStream {
        let generics = self.body.bounded_generics();
        let mut items = self.body.reflection(&generics);
        items.extend(self.default_impl(&generics));
        items.extend(match self.role {
            Role::Resource => {
                let (header, info) =
                    (self.body.impl_header(&generics, quote!(__ig::Resource)), self.info());
                quote!(#header { #info })
            }
            _ => self.component_impls(generics),
        });
        items.extend(self.registration());
        items
    }

    fn is_generic(&self) -> bool {
        !self.input.generics.params.is_empty()
    }

    fn default_impl(&self, generics: &Generics) -> Option<TokenStream> {
        let value = match &self.input.data {
            Data::Struct(_) => self.body.first_value(),
            // The rest have been refused, and get a stand-in unless they have their own.
            Data::Enum(data) => {
                let mut attrs = data.variants.iter().flat_map(|variant| &variant.attrs);
                attrs
                    .all(|attr| !attr.path().is_ident("default"))
                    .then(|| quote!(__ig::missing()))?
            }
            Data::Union(_) => quote!(__ig::missing()),
        };
        let (ident, (parameters, arguments, bounds)) =
            (&self.input.ident, generics.split_for_impl());
        Some(quote! {
            __ig::IGX_2119_remove_your_own_Default_and_give_first_values_with_field_default_or_init! {
                [#parameters] [#ident #arguments #bounds] { fn default() -> Self { #value } }
            }
        })
    }

    fn component_impls(&self, mut generics: Generics) -> TokenStream {
        let ident = &self.input.ident;
        let own_generics = &self.input.generics;
        let mut items = TokenStream::new();

        if self.role == Role::Script {
            if self.is_generic() {
                generics.make_where_clause().predicates.push(parse_quote!((): __ig::ImplOf<Self>));
            }
        } else {
            for bound in bounds::declared(&generics) {
                let offer = self.body.impl_header(own_generics, quote!(__ig::HasBound<#bound>));
                items.extend(quote!(#offer {}));
            }
        }
        if !self.is_generic() && matches!(self.input.data, Data::Struct(_)) {
            items.extend(unmarked::check(self.role, ident));
        }

        let marker = self.role.struct_marker();
        let marker = self.body.impl_header(own_generics, quote!(__ig::#marker));
        items.extend(quote!(#marker { type Holds = (); }));
        // The hidden constants keep these traits from being implemented by hand.
        let is_script = self.role == Role::Script || self.role.is_app_level();
        let own = Some(self.role).filter(|role| role.is_app_level());
        for role in is_script.then_some(Role::Script).into_iter().chain(own) {
            let (name, seal) =
                (role.variant(), format_ident!("__DECLARED_AS_{}", role.name().to_uppercase()));
            let header = self.body.impl_header(&generics, quote!(__ig::#name));
            items.extend(quote!(#header { const #seal: () = (); }));
        }

        if let Some(id) = &self.settings.type_id {
            let header = self.body.impl_header(own_generics, quote!(__ig::Identified));
            items.extend(quote!(#header { const TYPE_ID: &'static __ig::str = #id; }));
        }
        items.extend(requires::cycle_check(&self.settings.requires, self.input));

        let header = self.body.impl_header(&generics, quote!(__ig::Component));
        let (info, implements, callbacks) = (self.info(), self.implements(), self.callbacks());
        let locals = (self.role == Role::Script).then(|| {
            quote! {
                #[inline(always)]
                fn __invoke_local(&mut self, __transform: &mut __ig::Transform, __call: __ig::Call<'_>) -> __ig::Result {
                    #callbacks::invoke_local(self, __transform, __call)
                }
                fn __as_local(&mut self) -> __ig::Option<__ig::LocalScript<'_>> {
                    #callbacks::as_local(self)
                }
            }
        });
        let requires = &self.settings.requires;
        let requires = (!requires.is_empty()).then(|| {
            quote! {
                const __REQUIRES: &'static [fn() -> __ig::ComponentType] =
                    &[#(<#requires as __ig::Requirable>::component_type),*];
            }
        });
        items.extend(quote! {
            #header {
                #info
                #requires
                #implements
                const __SIBLINGS: __ig::Siblings = #callbacks::SIBLINGS;
                const __WITH_SIBLINGS: __ig::Callbacks = #callbacks::WITH_SIBLINGS;
                const __FUNCTIONS: fn(&mut __ig::Functions) = #callbacks::functions;
                const __ON_HOT_RELOAD: __ig::Option<__ig::ReloadHook> = #callbacks::ON_HOT_RELOAD;
                #[inline(always)]
                fn __invoke(&mut self, __cx: &mut __ig::Ctx<'_>, __call: __ig::Call<'_>) -> __ig::Result {
                    #callbacks::invoke(self, __cx, __call)
                }
                #locals
            }
        });
        items
    }

    /// Where the callbacks are. A probe finds them if they exist, so a missing impl block is one
    /// error and no more. A generic script has a bound instead: its block may be for only some `T`.
    fn callbacks(&self) -> TokenStream {
        if self.role == Role::Script && self.is_generic() {
            quote!(<() as __ig::ImplOf<Self>>)
        } else {
            quote!(__ig::Probe::<Self>)
        }
    }

    fn info(&self) -> TokenStream {
        let Settings { type_id, old_ids, schema_version, migrate, execution_order, .. } =
            &self.settings;
        let mut settings = Vec::new();
        settings.extend(type_id.iter().map(|id| quote!(type_id = __ig::Some(#id))));
        settings.extend((!old_ids.is_empty()).then(|| quote!(old_ids = &[#(#old_ids),*])));
        let aliases = &self.settings.aliases;
        settings.extend((!aliases.is_empty()).then(|| quote!(aliases = &[#(#aliases),*])));
        let traits: Vec<_> = self.settings.implements.iter().map(|it| last_name(&it.0)).collect();
        settings.extend((!traits.is_empty()).then(|| quote!(implements = &[#(#traits),*])));
        settings.extend(version_settings(schema_version.as_ref(), migrate.as_ref()));
        settings.extend(execution_order.iter().map(|order| quote!(execution_order = #order)));
        let role = self.role.variant();
        settings.push(quote!(role = __ig::Role::#role));
        settings.extend(self.settings.scene.iter().map(|scene| match &scene.value {
            Expr::Macro(call) if last_name(&call.mac.path) == "scene" => {
                quote!(scene = __ig::Some(#scene.address()))
            }
            _ => quote!(scene = __ig::Some(#scene)),
        }));
        let flags = [
            (self.settings.visible_when_covered, quote!(visible_when_covered = true)),
            (!self.settings.allow_multiple, quote!(allow_multiple = false)),
            (self.settings.update_when_paused, quote!(update_when_paused = true)),
            (self.settings.run_in_edit_mode, quote!(run_in_edit_mode = true)),
            (self.settings.survives_restore, quote!(survives_restore = true)),
            (self.settings.survives_rewind, quote!(survives_rewind = true)),
            (self.settings.recreates, quote!(recreates_on_reload = true)),
        ];
        settings.extend(flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)));
        if self.role != Role::Resource {
            let callbacks = self.callbacks();
            settings.push(quote!(callbacks = #callbacks::CALLBACKS));
            settings.push(quote!(local_callbacks = #callbacks::LOCAL_CALLBACKS));
        }
        let info = type_info(&self.input.ident, &settings);
        if !self.is_generic() || matches!(self.role, Role::Script | Role::Resource) {
            return quote!(const INFO: &'static __ig::TypeInfo = &#info;);
        }
        let unmarked = unmarked::check_generic(self.role, &self.input.ident);
        quote!(const INFO: &'static __ig::TypeInfo = &{ #unmarked #info };)
    }

    fn implements(&self) -> Option<TokenStream> {
        let traits = quote!(__traits);
        let declarations = self.settings.implements.iter().map(|Trait(path)| {
            let add = quote!(#traits.add::<dyn #path>(|__it| __it, |__it| __it););
            if self.is_generic() || mentions(path, |ident| ident == "Self") {
                return add;
            }
            // Behind one bound, a missing impl is one error and not one for each cast.
            let this = quote_spanned!(ends(path).0=> Self);
            quote!({
                fn implements<__C: __ig::Component + #path>(#traits: &mut __ig::Traits<'_, __C>) {
                    #add
                }
                implements::<#this>(#traits);
            })
        });
        (!self.settings.implements.is_empty()).then(
            || quote!(fn __implements(#traits: &mut __ig::Traits<'_, Self>) { #(#declarations)* }),
        )
    }

    fn registration(&self) -> TokenStream {
        let Settings { register, type_id, old_ids, .. } = &self.settings;
        if !register {
            return TokenStream::new();
        }
        let mut items: TokenStream =
            type_id.iter().chain(old_ids).map(|id| ids::claim(ids::TYPE_ID_RULE, id)).collect();
        if !self.is_generic() {
            let ident = &self.input.ident;
            let entry =
                if self.role == Role::Resource { quote!(resource) } else { quote!(component) };
            items.extend(quote!(__ig::inventory::submit!(__ig::Registration::#entry::<#ident>());));
            let driver = quote!({ #[allow(unused_imports)] use __ig::NoDriver as _; __ig::Probe::<#ident>::DRIVER });
            items.extend(
                (self.role == Role::Resource).then(|| quote!(__ig::inventory::submit!(#driver);)),
            );
            items.extend(self.names());
        }
        items
    }

    /// How `scene!` finds the type from any of its ids.
    fn names(&self) -> Option<TokenStream> {
        let (Settings { type_id, old_ids, .. }, ident) = (&self.settings, &self.input.ident);
        let ids = type_id.iter().chain(old_ids).map(|id| id_type(&id.text));
        (type_id.is_some() && matches!(self.role, Role::Component | Role::Script)).then(|| {
            quote! {
                #[doc(hidden)]
                pub struct __Named;
                #(impl __ig::scene::Names<__Named> for #ids {
                    const INFO: &'static __ig::TypeInfo = <#ident as __ig::Component>::INFO;
                })*
            }
        })
    }
}

/// The `TypeInfo` of a type, with each of `settings`, which are written `field = value`.
pub(super) fn type_info(ident: &Ident, settings: &[TokenStream]) -> TokenStream {
    // `new` records where it is called, which this span makes the struct's name.
    let schema = quote!(<Self as __ig::Described>::SCHEMA);
    let new = quote_spanned!(ident.span()=> __ig::TypeInfo::new(#schema));
    quote!({
        let mut __info = #new;
        #(__info.#settings;)*
        __info
    })
}

pub(super) fn version_settings(
    schema_version: Option<&Given<Expr>>,
    migrate: Option<&Given<Expr>>,
) -> impl Iterator<Item = TokenStream> {
    let version = schema_version.map(|version| quote!(schema_version = #version));
    version.into_iter().chain(migrate.map(|function| {
        quote!(migrate = __ig::Some(|__version, __props| __ig::migrate(#function, __version, __props)))
    }))
}
