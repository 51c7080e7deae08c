//! `#[derive(Capture)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DeriveInput, Fields, Generics, Member, Type, parse_quote};

use crate::diagnostic::Errors;
use crate::fields::runtime_start;
use crate::names::{TakenKeys, plain};
use crate::options::Options;
use crate::saving::{Saving, init};
use crate::syntax::{mentions, show};

/// A struct, or one variant of an enum.
pub(crate) struct Shape<'a> {
    /// `Self` or `Self::Variant`.
    pub(crate) path: TokenStream,
    /// For messages.
    pub(crate) name: String,
    /// `None` for a struct.
    pub(crate) variant: Option<Saving>,
    pub(crate) parts: Vec<Part<'a>>,
    /// Its fields are saved as a list, and not by their numbers.
    pub(crate) is_list: bool,
}

pub(crate) struct Part<'a> {
    pub(crate) member: Member,
    /// What a pattern calls it.
    pub(crate) binding: Ident,
    pub(crate) ty: &'a Type,
    pub(crate) saving: Saving,
    pub(crate) init: Option<TokenStream>,
    /// `<Type as Trait>` for a schema field, whose trait copies, saves and loads it.
    pub(crate) codec: Option<TokenStream>,
}

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.to_compile_error(),
    };
    let mut errors = Errors::default();
    let mut options = Options::of_attribute("capture", "crate = engine", &input.attrs, &mut errors);
    let runtime = options.runtime();
    options.finish("a type that derives `Capture`");

    let mut taken = TakenKeys::default();
    let shapes = match &input.data {
        Data::Struct(data) => vec![Shape::of_struct(&input, &data.fields, &mut errors)],
        Data::Enum(data) => Vec::from_iter(data.variants.iter().map(|variant| {
            let saving = Saving::parse(&variant.attrs, &variant.ident.clone().into(), &mut errors);
            if saving.is_transient {
                let what = "IGX-2110: `#[transient]` goes on a field, not on a variant";
                errors.report(&variant.ident, what, "mark the variant's fields instead");
            }
            taken.claim(&plain(&variant.ident), &saving.key, &saving.aliases, &mut errors);
            Shape::of_variant(&input, variant, saving, &mut errors)
        })),
        Data::Union(data) => {
            let what = "IGX-2109: a union cannot derive `Capture`";
            errors.report(data.union_token, what, "use a struct or an enum");
            Vec::new()
        }
    };
    let item = match errors.count() {
        0 => capture_impl(&input, &bounded(&input, &shapes), &shapes),
        _ => stand_in(&input),
    };
    let items = runtime.scope(item);
    quote!(#errors #items)
}

impl<'a> Shape<'a> {
    fn of_struct(input: &DeriveInput, fields: &'a Fields, errors: &mut Errors) -> Self {
        let parts = Part::parse_all(fields, errors);
        Self { path: quote!(Self), name: plain(&input.ident), variant: None, parts, is_list: false }
    }

    fn of_variant(
        input: &DeriveInput,
        variant: &'a syn::Variant,
        saving: Saving,
        errors: &mut Errors,
    ) -> Self {
        let ident = &variant.ident;
        Self {
            path: quote!(Self::#ident),
            name: format!("{}::{}", plain(&input.ident), plain(ident)),
            variant: Some(saving),
            parts: Part::parse_all(&variant.fields, errors),
            is_list: false,
        }
    }

    fn kept(&self) -> impl Iterator<Item = &Part<'a>> {
        self.parts.iter().filter(|part| !part.saving.is_transient)
    }

    /// Its one unnamed field, as which it is saved.
    fn wrapped(&self) -> Option<&Part<'a>> {
        let [part] = &self.parts[..] else { return None };
        (matches!(part.member, Member::Unnamed(_)) && !part.saving.is_transient).then_some(part)
    }

    fn pattern(&self) -> TokenStream {
        let (path, parts) = (&self.path, self.kept());
        let bindings = parts.map(|Part { member, binding, .. }| quote!(#member: ref #binding));
        quote!(#path { #(#bindings,)* .. })
    }

    /// The value, with `kept` for each field that is not transient.
    fn build(&self, kept: impl Fn(&Part<'a>) -> TokenStream) -> TokenStream {
        let fields = self.parts.iter().map(|part| {
            let Part { member, ty, .. } = part;
            let value = match &part.init {
                _ if !part.saving.is_transient => kept(part),
                Some(init) => quote!(#init),
                None => runtime_start(ty).0,
            };
            quote!(#member: #value)
        });
        let path = &self.path;
        quote!(#path { #(#fields,)* })
    }

    fn copy(&self) -> TokenStream {
        self.build(|part| {
            let (codec, binding) = (part.codec(), &part.binding);
            quote!(#codec::copy(#binding, __copier)?)
        })
    }

    /// An arm for the value and its copy.
    fn matches(&self) -> TokenStream {
        let (path, members) = (&self.path, Vec::from_iter(self.kept().map(|it| &it.member)));
        let own = Vec::from_iter(self.kept().map(|it| &it.binding));
        let copies = Vec::from_iter(own.iter().map(|it| format_ident!("{it}_copy")));
        let codecs = self.kept().map(Part::codec);
        quote! {
            (#path { #(#members: #own,)* .. }, #path { #(#members: #copies,)* .. }) => {
                true #(&& #codecs::matches(#own, #copies))*
            }
        }
    }

    fn pack(&self) -> TokenStream {
        let contents = if let Some(part) = self.wrapped() {
            let (codec, binding) = (part.codec(), &part.binding);
            quote!(#codec::pack(#binding, __saver))
        } else {
            let puts = self.kept().map(|part| {
                let (codec, binding, key) = (part.codec(), &part.binding, &part.saving.key);
                quote!(__record.put(#key, #binding, #codec::pack);)
            });
            let record = quote!({
                #[allow(unused_mut)]
                let mut __record = __ig::RecordWriter::new(__saver);
                #(#puts)*
                __record.finish()
            });
            if self.is_list { as_list(&record) } else { record }
        };
        match &self.variant {
            None => contents,
            Some(Saving { key, .. }) if self.parts.is_empty() => {
                quote!(__ig::pack_unit_variant(#key, __saver))
            }
            Some(Saving { key, .. }) => {
                quote!(__ig::pack_variant(#key, __saver, |__saver| #contents))
            }
        }
    }

    fn find_signals(&self) -> TokenStream {
        let parts = self.kept().filter(|part| part.codec.is_none());
        let (types, bindings): (Vec<_>, Vec<_>) = parts.map(|it| (it.ty, &it.binding)).unzip();
        quote!({ #(<#types as __ig::CaptureType>::find_signals(#bindings, __found);)* })
    }

    /// What its saved contents can look like.
    fn contents(&self) -> TokenStream {
        if let Some(codec) = self.wrapped().map(Part::codec) {
            return quote!(#codec::shape(__loader));
        }
        let (keys, codecs) = (self.kept().map(|it| &it.saving.key), self.kept().map(Part::codec));
        let as_list = self.is_list.then(|| quote!(.into_list()));
        quote!(__ig::Shape::record(&[#((#keys, #codecs::shape(__loader))),*]) #as_list)
    }

    /// Reads it from `__contents`.
    fn load(&self) -> TokenStream {
        if let Some(codec) = self.wrapped().map(Part::codec) {
            return self.build(|_| quote!(#codec::load(__contents, __loader)?));
        }
        let value = self.build(|part @ Part { ty, saving, init, .. }| {
            let default = match init {
                Some(init) => quote!(|| __ig::Some(#init)),
                None => quote!(__ig::Probe::<#ty>::own_default),
            };
            let (keys, codec) = (saving.keys(), part.codec());
            quote!(__record.take_or(#keys, #codec::load, #default)?)
        });
        let name = &self.name;
        let is_tuple = self.parts.iter().any(|part| matches!(part.member, Member::Unnamed(_)));
        let by_number =
            is_tuple.then(|| quote!(let __contents = &__ig::fields_as_record(__contents);));
        quote!({
            #by_number
            #[allow(unused_mut)]
            let mut __record = __ig::RecordReader::new(#name, __contents, __loader)?;
            let __value = #value;
            __record.finish();
            __value
        })
    }
}

impl<'a> Part<'a> {
    pub(crate) fn new(
        position: usize,
        member: Member,
        ty: &'a Type,
        saving: Saving,
        init: Option<TokenStream>,
    ) -> Self {
        Self { member, binding: format_ident!("__{position}"), ty, saving, init, codec: None }
    }

    fn codec(&self) -> TokenStream {
        let ty = self.ty;
        self.codec.clone().unwrap_or_else(|| quote!(<#ty as __ig::CaptureType>))
    }

    fn parse_all(fields: &'a Fields, errors: &mut Errors) -> Vec<Self> {
        let mut taken = TakenKeys::default();
        let parse = |(position, (field, member)): (usize, (&'a syn::Field, Member))| {
            let saving = Saving::parse(&field.attrs, &member, errors);
            if !saving.is_transient {
                taken.claim(&show(&member), &saving.key, &saving.aliases, errors);
            }
            let init = init(&field.attrs, errors).map(ToTokens::into_token_stream);
            Self::new(position, member, &field.ty, saving, init)
        };
        fields.iter().zip(fields.members()).enumerate().map(parse).collect()
    }
}

/// The type's generics, with the bounds that its fields need.
fn bounded(input: &DeriveInput, shapes: &[Shape<'_>]) -> Generics {
    let mut generics = input.generics.clone();
    if generics.params.is_empty() {
        return generics;
    }
    let predicates = &mut generics.make_where_clause().predicates;
    predicates.push(parse_quote!(Self: 'static));
    for Part { ty, saving, init, .. } in shapes.iter().flat_map(|shape| &shape.parts) {
        let parameters = input.generics.type_params().map(|param| &param.ident);
        let mut used = parameters.filter(|&param| mentions(ty, |ident| ident == param)).peekable();
        if saving.is_transient {
            if init.is_none() && used.peek().is_some() {
                let (_, ty) = runtime_start(ty);
                predicates.push(parse_quote!(#ty: ::core::default::Default));
            }
        } else if mentions(ty, |ident| ident == "Self" || *ident == input.ident) {
            // A bound on such a field would be circular.
            used.for_each(|param| predicates.push(parse_quote!(#param: __ig::Capture)));
        } else if used.peek().is_some() {
            predicates.extend(syn::parse2::<syn::WherePredicate>(quote!(#ty: __ig::Capture)));
        }
    }
    generics
}

pub(super) fn capture_impl(
    input: &DeriveInput,
    generics: &Generics,
    shapes: &[Shape<'_>],
) -> TokenStream {
    let patterns: Vec<_> = shapes.iter().map(Shape::pattern).collect();
    let (copies, packs) = (shapes.iter().map(Shape::copy), shapes.iter().map(Shape::pack));
    let load = match shapes {
        [shape @ Shape { variant: None, .. }] => {
            let value = shape.load();
            quote!({ let __contents = __data; __ig::Ok(#value) })
        }
        _ => {
            let arms = shapes.iter().filter_map(|shape| {
                let (Saving { key, aliases, .. }, value) = (shape.variant.as_ref()?, shape.load());
                Some(quote!((#key #(| #aliases)*, __contents) => __ig::Ok(#value),))
            });
            let expected = format!("a variant of `{}`", plain(&input.ident));
            quote!(match __ig::open_variant(__data) {
                #(#arms)*
                _ => __ig::Err(__data.mismatch(#expected)),
            })
        }
    };
    let matches = shapes.iter().map(Shape::matches);
    let finds = shapes.iter().map(Shape::find_signals);
    let bodies = [
        guarding_drop(&quote!(match *self { #(#patterns => __ig::Ok(#copies),)* })),
        quote!(match (self, __copy) { #(#matches)* #[allow(unreachable_patterns)] _ => false }),
        quote!(match *self { #(#patterns => #packs,)* }),
        load,
    ];
    let find_signals = quote! {
        #[inline]
        fn __find_signals(&self, __found: &mut __ig::HeldSignals) {
            __found.has_destructor |= __ig::Probe::<Self>::HAS_DESTRUCTOR;
            match *self { #(#patterns => #finds,)* }
        }
    };
    let shape = match shapes {
        [shape @ Shape { variant: None, .. }] => shape.contents(),
        _ => {
            let variants = shapes.iter().filter_map(|shape| {
                let (key, contents) = (&shape.variant.as_ref()?.key, shape.contents());
                Some(match shape.parts.is_empty() {
                    true => quote!((#key, __ig::None)),
                    false => quote!((#key, __ig::Some(#contents))),
                })
            });
            quote!(__ig::Shape::variants(&[#(#variants),*]))
        }
    };
    let shape = shape_fn(&quote!(__ig::Shape::named::<Self>(__loader, |__loader| #shape)));
    functions(input, generics, bodies, Some(quote!(#find_signals #shape)))
}

/// Turns code that writes a tuple's fields by number into code that writes them as a list.
pub(super) fn as_list(record: &TokenStream) -> TokenStream {
    quote!(__ig::pack_as_list(__saver, &mut |__saver| #record))
}

/// Has code that copies a value leave nothing out, if the type's `Drop` would see that.
pub(super) fn guarding_drop(copy: &TokenStream) -> TokenStream {
    quote!(let __copier = &mut __copier.intact_if(__ig::Probe::<Self>::HAS_DESTRUCTOR); #copy)
}

pub(super) fn shape_fn(body: &TokenStream) -> TokenStream {
    quote!(fn __shape(__loader: &mut __ig::Loader<'_>) -> __ig::Shape { #body })
}

/// An impl for a type that was refused, so that its uses add no errors.
pub(super) fn stand_in(input: &DeriveInput) -> TokenStream {
    let mut generics = input.generics.clone();
    generics.make_where_clause().predicates.push(parse_quote!(Self: 'static));
    functions(input, &generics, [(); 4].map(|()| quote!(__ig::missing())), None)
}

/// The impl, from the bodies of `__copy_with`, `matches_copy`, `__pack` and `load`, with any `more` members.
pub(super) fn functions(
    input: &DeriveInput,
    generics: &Generics,
    [copy, matches, pack, load]: [TokenStream; 4],
    more: Option<TokenStream>,
) -> TokenStream {
    let (ident, (parameters, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    quote! {
        __ig::IGX_2108_derive_only_Field_which_brings_Capture_with_it! { [#parameters] [#ident #arguments #bounds] {
            #[inline]
            fn copy(&self) -> __ig::Result<Self> {
                __ig::Capture::__copy_with(self, &mut __ig::Copier::whole())
            }
            #[inline]
            fn __copy_with(&self, __copier: &mut __ig::Copier<'_, '_>) -> __ig::Result<Self> {
                #copy
            }
            #[inline]
            fn matches_copy(&self, __copy: &Self) -> __ig::bool {
                #matches
            }
            fn save(&self, __saver: &mut __ig::Saver) -> __ig::Result<__ig::Data> {
                __saver.__unpacked(&mut |__saver| __ig::Capture::__pack(self, __saver))
            }
            #[inline]
            fn __pack(&self, __saver: &mut __ig::Saver) -> __ig::Result {
                #pack
            }
            fn load(__data: &__ig::Data, __loader: &mut __ig::Loader<'_>) -> __ig::Result<Self> {
                #load
            }
            #more
        }}
    }
}
