//! How snapshots and save games hold the fields of a component, resource or record.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Generics, Member};

use super::{Field, Owner, Start, Struct};
use crate::names::plain;
use crate::syntax::show;

impl Struct<'_> {
    /// The impl of `Stored`.
    pub(crate) fn stored_impl(&self, generics: &Generics) -> TokenStream {
        let (mut copies, mut saves, mut loads, mut runtime) = (vec![], vec![], vec![], vec![]);
        let mut matches = Vec::new();
        for (position, field) in self.fields.iter().enumerate() {
            let Field { member, ty, saving, .. } = field;
            let fresh = || self.first_value_of(position, field);
            if saving.is_transient || matches!(field.start, Start::Broken) {
                let fresh = fresh();
                copies.push(quote!(#member: #fresh));
                continue;
            }
            let (key, keys) = (&saving.key, saving.keys());
            if field.schema.is_none() && self.owner != Owner::Record {
                let (probe, fresh) = (quote!(__ig::Probe::<#ty>), fresh());
                copies.push(quote!(#member: #probe::copy_or(&self.#member, __copier, || #fresh)?));
                matches.push(quote!(#probe::matches(&self.#member, &__copy.#member)));
                saves.push(quote!(#probe::put(__record, #key, &self.#member);));
                loads.push(quote!(#probe::fill(__record, #keys, &mut self.#member);));
                let (name, type_name) = (name_of(member), show(ty));
                runtime.push(quote!(__ig::RuntimeField {
                    name: #name, type_name: #type_name, is_captured: #probe::IS_CAPTURED
                }));
                continue;
            }
            let [copy, matching, pack, fill] =
                ["copy", "matches", "pack", "fill"].map(|item| match &field.schema {
                    Some(schema) => field.item(schema, item),
                    None => {
                        let item = format_ident!("{item}");
                        quote!(<#ty as __ig::CaptureType>::#item)
                    }
                });
            copies.push(quote!(#member: #copy(&self.#member, __copier)?));
            matches.push(quote!(#matching(&self.#member, &__copy.#member)));
            saves.push(quote!(__record.put(#key, &self.#member, #pack);));
            loads.push(quote!(#fill(&mut self.#member, __record, #keys);));
        }
        let header = self.impl_header(generics, quote!(__ig::Stored));
        let copy =
            if self.is_struct { quote!(Self { #(#copies,)* }) } else { quote!(__ig::missing()) };
        quote! {
            #header {
                const RUNTIME_FIELDS: &'static [__ig::RuntimeField] = &[#(#runtime),*];

                #[inline]
                fn copy_fields(&self, __copier: &mut __ig::Copier<'_, '_>) -> __ig::Result<Self> {
                    let __copier = &mut __copier.intact_if(__ig::Probe::<Self>::HAS_DESTRUCTOR);
                    __ig::Ok(#copy)
                }
                #[inline]
                fn fields_match(&self, __copy: &Self) -> __ig::bool {
                    true #(&& #matches)*
                }
                #[inline]
                fn save_fields(&self, __record: &mut __ig::RecordWriter<'_>) {
                    #(#saves)*
                }
                fn load_fields(&mut self, __record: &mut __ig::RecordReader<'_, '_>) -> __ig::Result {
                    #(#loads)*
                    __record.outcome()
                }
            }
        }
    }
}

fn name_of(member: &Member) -> String {
    match member {
        Member::Named(ident) => plain(ident),
        Member::Unnamed(index) => index.index.to_string(),
    }
}
