use proc_macro2::Ident;
use quote::ToTokens;
use syn::{Attribute, DeriveInput, Expr, Fields, Lit, LitStr, Member, Meta};

use super::{Field, Owner, SchemaField, Start, Struct, validate};
use crate::diagnostic::Errors;
use crate::names::{Key, TakenKeys, plain};
use crate::options::Options;
use crate::saving::{Saving, init};
use crate::syntax::{bare_expr, mentions};

impl<'a> Struct<'a> {
    pub(crate) fn parse(
        input: &'a DeriveInput,
        fields: &'a Fields,
        owner: Owner,
        errors: &mut Errors,
    ) -> Self {
        let mut taken = TakenKeys::default();
        let parse = |(field, member)| {
            let field = Field::parse(field, member, &input.ident, owner, errors);
            if let Some(schema) = &field.schema {
                taken.claim(&schema.name, &schema.key, &schema.aliases, errors);
            }
            field
        };
        let mut fields: Vec<_> = fields.iter().zip(fields.members()).map(parse).collect();
        // Save games keep both sorts of field in one record, where the schema's names come first.
        for Field { saving, .. } in fields.iter_mut().filter(|field| field.schema.is_none()) {
            while taken.has(&saving.key) {
                saving.key.text.push('_');
            }
            taken.claim(&saving.key.text, &saving.key, &saving.aliases, errors);
        }
        let is_struct = matches!(input.data, syn::Data::Struct(_));
        Self {
            ident: &input.ident,
            generics: &input.generics,
            owner,
            is_struct,
            variant: None,
            fields,
        }
    }
}

impl<'a> Field<'a> {
    fn parse(
        field: &'a syn::Field,
        member: Member,
        parent: &Ident,
        owner: Owner,
        errors: &mut Errors,
    ) -> Self {
        let errors_before = errors.count();
        let marked = field.attrs.iter().any(|attr| attr.path().is_ident("field"));
        let mut options = Options::of_field(&field.attrs, errors);
        let skipped = owner == Owner::Record && options.is_set("skip");
        if skipped && field.ident.is_none() {
            validate::refuse_in_tuple(field, "skip", options.errors);
        }

        let (mut start, mut schema) = (Start::Implicit, None);
        if skipped {
            options.finish_with("a skipped field", "remove it; `#[init(..)]` gives a first value");
        } else if marked || owner == Owner::Record {
            if let Some(default) = options.expr("default", " = 5.0") {
                start = Start::Default(Box::new(default));
            }
            let contains_parent = mentions(&field.ty, |ident| ident == "Self" || ident == parent);
            let recursive =
                owner == Owner::Record && (options.is_set("recursive") || contains_parent);
            let mut parsed = SchemaField::parse(field, recursive, options);
            if let (Member::Unnamed(index), Owner::Record) = (&member, owner) {
                validate::tuple_part(field, &parsed, errors);
                parsed.name = index.index.to_string();
                parsed.key.text.clone_from(&parsed.name);
            } else if errors.count() == errors_before {
                validate::names(field, &parsed, owner, errors);
            }
            validate::field_type(&field.ty, &parsed, errors);
            schema = Some(parsed);
        }

        let mut saving = Saving::parse(&field.attrs, &member, errors);
        let named = |name| field.attrs.iter().filter(move |attr| attr.path().is_ident(name));
        if let Some(schema) = &schema {
            (saving.key, saving.aliases) = (schema.key.clone(), schema.aliases.clone());
            for attr in named("init") {
                let what =
                    "IGX-2108: `#[init]` is for runtime fields, and this one is in the schema";
                errors.report(attr, what, "write `#[field(default = ..)]` instead");
            }
            for attr in named("capture") {
                let what =
                    "IGX-2108: `#[capture]` is for runtime fields, and this one is in the schema";
                errors.report(attr, what, "give `rename` and `alias` in its `#[field(..)]`");
            }
        } else if let Some(expr) = init(&field.attrs, errors) {
            start = Start::Init(Box::new(expr));
        }

        if errors.count() > errors_before {
            (start, schema) = (Start::Broken, None);
        }
        Self { member, ty: &field.ty, start, schema, saving }
    }
}

impl SchemaField {
    fn parse(field: &syn::Field, recursive: bool, mut options: Options<'_>) -> Self {
        let text = |options: &mut Options<'_>, name, example| {
            options.value::<LitStr>(name, example).map(|text| text.value)
        };
        let rename = text(&mut options, "rename", " = \"hp\"").map(Key::from);
        let key = match &field.ident {
            Some(ident) => Key::of(ident, rename),
            None => rename.unwrap_or(Key { text: String::new(), at: field.ty.to_token_stream() }),
        };
        let parsed = Self {
            name: field.ident.as_ref().map_or_else(|| key.text.clone(), plain),
            key,
            aliases: options.keys("alias", " = \"oldName\""),
            min: options.number("min", " = 0.0"),
            max: options.number("max", " = 10.0"),
            step: options.number("step", " = 0.5"),
            tooltip: text(&mut options, "tooltip", " = \"Units per second\"")
                .map(|tooltip| tooltip.value())
                .or_else(|| doc_comment(&field.attrs)),
            group: text(&mut options, "group", " = \"Movement\"").map(|group| group.value()),
            hidden: options.is_set("hidden"),
            readonly: options.is_set("readonly"),
            transient: options.is_set("transient"),
            serde: options.is_set("serde"),
            recursive,
            names_entity: mentions(&field.ty, |ident| ident == "Entity"),
        };
        for range in options.remove("range") {
            let what = "IGX-2104: `range` is not an option of `#[field]`";
            let fix = "give its ends, like `min = 0.0, max = 10.0`";
            options.errors.report(range.path(), what, fix);
        }
        for skip in options.remove("skip") {
            let what =
                "IGX-2104: `skip` is not needed here: a field without `#[field]` is not saved";
            let fix = "remove `#[field]`, or write `transient` to keep it in editors";
            options.errors.report(skip.path(), what, fix);
        }
        options.finish("`#[field]`");
        parsed
    }
}

/// The doc comment, with the lines of each paragraph joined.
fn doc_comment(attrs: &[Attribute]) -> Option<String> {
    let comments = attrs.iter().filter_map(|attr| match &attr.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => match bare_expr(&doc.value) {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        },
        _ => None,
    });
    let text = comments.collect::<Vec<_>>().join("\n");
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    let tooltip = paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n");
    (!tooltip.is_empty()).then_some(tooltip)
}
