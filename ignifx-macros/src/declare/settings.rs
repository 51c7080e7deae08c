//! The options of `#[component(..)]` and the other attributes, on a struct.

use proc_macro2::TokenStream;
use syn::parse::{Parse, ParseStream};
use syn::{DeriveInput, Expr, LitStr, Path, Token, Type};

use super::{ids, requires};
use crate::attribute::Role;
use crate::diagnostic::Errors;
use crate::names::Key;
use crate::options::{Given, Options, literal_number};
use crate::syntax::Runtime;

pub(super) struct Settings {
    pub(super) runtime: Runtime,
    pub(super) type_id: Option<Key>,
    pub(super) old_ids: Vec<Key>,
    pub(super) aliases: Vec<Key>,
    pub(super) schema_version: Option<Given<Expr>>,
    pub(super) migrate: Option<Given<Expr>>,
    pub(super) register: bool,
    pub(super) requires: Vec<Type>,
    pub(super) implements: Vec<Trait>,
    pub(super) allow_multiple: bool,
    pub(super) execution_order: Option<Given<Expr>>,
    pub(super) update_when_paused: bool,
    pub(super) run_in_edit_mode: bool,
    pub(super) scene: Option<Given<Expr>>,
    pub(super) visible_when_covered: bool,
    pub(super) survives_restore: bool,
    pub(super) survives_rewind: bool,
    pub(super) recreates: bool,
}

/// The value of `hot_reload`.
#[derive(darling::FromMeta, PartialEq)]
enum Policy {
    Patch,
    Recreate,
}

/// `Damageable` or `dyn Damageable`.
pub(super) struct Trait(pub(super) Path);

impl Parse for Trait {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        input.parse::<Option<Token![dyn]>>()?;
        input.parse().map(Self)
    }
}

impl Settings {
    pub(super) fn parse(
        role: Role,
        args: TokenStream,
        input: &DeriveInput,
        errors: &mut Errors,
    ) -> Self {
        let errors_before = errors.count();
        let mut options = Options::parse(args, errors);
        refuse_those_of_other_roles(role, &mut options);
        let aliases = input.attrs.iter().filter(|it| it.path().is_ident("ignifx_aliases"));
        let mut settings = Self {
            type_id: options
                .value::<LitStr>("type_id", " = \"mygame/Mover\"")
                .map(|id| id.value.into()),
            old_ids: options.keys("old_ids", "(\"mygame/Walker\")"),
            aliases: aliases
                .filter_map(|it| Some(it.parse_args::<LitStr>().ok()?.into()))
                .collect(),
            schema_version: options.number("schema_version", " = 2"),
            migrate: options.expr("migrate", " = Self::migrate"),
            register: options.flag("register").is_none_or(|flag| flag.value),
            runtime: options.runtime(),
            requires: options.list("requires", "(Health, Collider)"),
            implements: options.list("implements", "(Damageable)"),
            allow_multiple: options.flag("allow_multiple").is_none_or(|flag| flag.value),
            execution_order: options.number("execution_order", " = -10"),
            update_when_paused: options.is_set("update_when_paused"),
            run_in_edit_mode: options.is_set("run_in_edit_mode"),
            scene: options.expr("scene", " = \"title.scene.json\""),
            visible_when_covered: options.is_set("visible_when_covered"),
            survives_restore: options.is_set("survives_restore"),
            survives_rewind: options.is_set("survives_rewind"),
            recreates: options
                .value("hot_reload", " = \"recreate\"")
                .is_some_and(|policy: Given<Policy>| policy.value == Policy::Recreate),
        };
        options.finish(&format!("`#[{}]`", role.name()));

        // After a misspelt option, its absence would be a second error.
        if errors.count() == errors_before {
            settings.check_companions(errors);
        }
        ids::retain_valid(&mut settings, &input.ident, errors);
        requires::retain_others(&mut settings.requires, input, errors);
        settings
    }

    fn check_companions(&self, errors: &mut Errors) {
        if let (Some(old_id), None) = (self.old_ids.first(), &self.type_id) {
            let what = "IGX-2108: `old_ids` needs a `type_id` for them to stand for";
            errors.report(&old_id.at, what, "add `type_id = \"mygame/Name\"`");
        }
        check_version(self.schema_version.as_ref(), self.migrate.as_ref(), errors);
    }
}

pub(super) fn check_version(
    schema_version: Option<&Given<Expr>>,
    migrate: Option<&Given<Expr>>,
    errors: &mut Errors,
) {
    let version = schema_version.map_or(Some(1.0), |given| literal_number(&given.value));
    match (schema_version, migrate) {
        (Some(given), _) if version.is_some_and(|version| version < 1.0) => {
            let what = "IGX-2106: schema versions count from 1";
            errors.report(&given.at, what, "leave it out, or give 2 at the first change");
        }
        (_, Some(migrate)) if version == Some(1.0) => {
            let what =
                "IGX-2108: `migrate` would never run, because no file is older than version 1";
            errors.report(&migrate.at, what, "give `schema_version = 2`");
        }
        _ => {}
    }
}

fn refuse_those_of_other_roles(role: Role, options: &mut Options<'_>) {
    let on_entity = matches!(role, Role::Component | Role::Script);
    let has_update = role == Role::Script || role.is_app_level();
    let rules: [(&[&'static str], bool, &str); 6] = [
        (&["requires", "allow_multiple", "hot_reload"], on_entity, "components and scripts"),
        (&["implements"], role != Role::Resource, "components and scripts"),
        (&["execution_order"], role == Role::Script, "scripts"),
        (&["update_when_paused", "run_in_edit_mode"], has_update, "scripts"),
        (&["scene", "visible_when_covered"], role == Role::State, "states"),
        (&["survives_restore", "survives_rewind"], role == Role::Resource, "resources"),
    ];
    for (names, _, owners) in rules.into_iter().filter(|(_, allowed, _)| !allowed) {
        let fix = match (role, owners) {
            (Role::Component, "scripts") => "make this a `#[script]`, or remove the option",
            _ => "remove the option",
        };
        for name in names {
            for meta in options.forbid(name) {
                let what =
                    format!("IGX-2111: `{name}` is for {owners}, not for `#[{}]`", role.name());
                options.errors.report(meta, what, fix);
            }
        }
    }
}
