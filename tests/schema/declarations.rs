//! What the attributes record about a type, its fields and its callbacks.

use ignifx::prelude::*;
use ignifx::schema::FieldOptions;
use ignifx::{Contact, Props, Resource, Role, Scene};
use ignifx_format::is_valid_type_id;

#[component]
struct Plain;

const PLAIN_LINE: u32 = line!() - 2;

trait Damageable {}

#[script(
    type_id = "declarations/Turret",
    old_ids("declarations/Gun", "@studio/old-game/Gun.v2"),
    schema_version = 3,
    migrate = Self::migrate,
    requires(Plain),
    implements(Damageable),
    allow_multiple = false,
    execution_order = Self::ORDER - 1,
    update_when_paused,
    run_in_edit_mode
)]
struct Turret {
    /// Degrees
    /// per second.
    ///
    /// Not radians.
    #[field(min = 0, max = 90, step = 0.5, group = "Aim", hidden, readonly, transient)]
    turn_rate: f32,
    /// For programmers.
    #[field(tooltip = "For designers", hidden = false)]
    r#type: String,
    #[field]
    ammo: u32,
}

impl Damageable for Turret {}

#[script]
impl Turret {
    const ORDER: i32 = -9;

    fn migrate(version: u32, props: &mut Props) -> Result<(), String> {
        let shots = props.remove("shots").ok_or(format!("version {version} has shots"))?;
        props.insert("ammo".into(), shots);
        Ok(())
    }

    fn start(&self) {}

    fn update(&mut self, _cx: &Ctx, _dt: f32) -> Result {
        Ok(())
    }
}

#[test]
fn a_type_with_no_options_gets_the_defaults() {
    let info = Plain::INFO;
    assert_eq!((info.name, info.type_id, info.old_ids), ("Plain", None, &[][..]));
    assert!(info.allow_multiple && !info.update_when_paused && !info.run_in_edit_mode);
    assert_eq!((info.execution_order, info.schema_version), (0, 1));
    assert!(info.role == Role::Component && info.callbacks.is_empty() && info.migrate.is_none());
}

#[test]
fn a_type_records_where_it_is_declared() {
    assert_eq!((Plain::INFO.location.file(), Plain::INFO.location.line()), (file!(), PLAIN_LINE));
}

#[test]
fn a_type_records_each_option() {
    let info = Turret::INFO;
    assert_eq!(info.type_id, Some("declarations/Turret"));
    assert_eq!(info.old_ids, ["declarations/Gun", "@studio/old-game/Gun.v2"]);
    assert!(
        info.role == Role::Script
            && !info.allow_multiple
            && info.update_when_paused
            && info.run_in_edit_mode
    );
    assert_eq!((info.execution_order, info.schema_version), (-10, 3));
}

#[test]
fn a_migration_changes_the_props_or_fails() {
    let migrate = Turret::INFO.migrate.unwrap();
    let mut props = Props::from_iter([("shots".to_owned(), 4.into())]);
    migrate(2, &mut props).unwrap();
    assert_eq!(props, Props::from_iter([("ammo".to_owned(), 4.into())]));
    assert_eq!(migrate(1, &mut props).unwrap_err().message(), "version 1 has shots");
}

#[test]
fn a_field_records_all_eight_options() {
    let [turn_rate, kind, ammo] = Turret::INFO.schema.fields else { panic!("not three fields") };
    let FieldOptions { min, max, step, tooltip, group, hidden, readonly, transient, .. } =
        turn_rate.options;
    assert_eq!((min, max, step), (Some(0.0), Some(90.0), Some(0.5)));
    assert_eq!((tooltip, group), (Some("Degrees per second.\nNot radians."), Some("Aim")));
    assert!(hidden && readonly && transient);

    assert_eq!((kind.options.tooltip, kind.options.hidden), (Some("For designers"), false));
    let FieldOptions { min, max, step, tooltip, group, hidden, readonly, transient, .. } =
        ammo.options;
    assert_eq!((min, max, step, tooltip, group), (None, None, None, None, None));
    assert!(!hidden && !readonly && !transient);
}

#[test]
fn file_keys_are_camel_case() {
    let names: Vec<_> =
        Turret::INFO.schema.fields.iter().map(|field| (field.name, field.key)).collect();
    assert_eq!(names, [("turn_rate", "turnRate"), ("type", "type"), ("ammo", "ammo")]);
}

#[test]
fn the_bitmask_has_the_callbacks_that_are_written() {
    assert_eq!(const { Turret::CALLBACKS }, Callbacks::START | Callbacks::UPDATE);
}

#[test]
fn every_callback_is_found_by_name() {
    #[script]
    struct Busy;

    #[script]
    impl Busy {
        fn awake(&mut self, _: &mut Ctx) {}
        fn on_enable(&mut self) {}
        fn start(&mut self) {}
        fn fixed_update(&mut self, _: f32) {}
        fn update(&mut self) {}
        fn late_update(&mut self, _: &mut Ctx) {}
        fn on_disable(&mut self) {}
        fn on_destroy(&mut self) {}
        fn on_collision_enter(&mut self, _: &mut Ctx, _: &Contact) {}
        fn on_collision_stay(&mut self, _: &Contact) {}
        fn on_collision_exit(&mut self, _: Contact) {}
        fn on_trigger_enter(&mut self) {}
        fn on_trigger_stay(&mut self) {}
        fn on_trigger_exit(&mut self) {}
        fn on_scene_loaded(&mut self, _: Scene) {}
        fn on_scene_unloaded(&mut self) {}
        fn on_application_pause(&mut self, _: bool) {}
        fn on_application_focus(&mut self) {}
        fn on_attach(&mut self) {}
        fn on_added_to_scene(&mut self) {}
        fn on_resumed(&mut self) {}
        fn on_foregrounded(&mut self) {}
        fn on_backgrounded(&mut self) {}
        fn on_suspended(&mut self) {}
        fn on_removed_from_scene(&mut self) {}
        fn on_detach(&mut self) {}
        fn on_restored(&mut self) {}
        fn on_hot_reload() {}
    }
    let of_states = Callbacks::ON_INIT | Callbacks::CREATE_SYSTEMS | Callbacks::PUSH_INITIAL_STATE;
    assert!(!Busy::CALLBACKS.intersects(of_states));
    assert_eq!(format!("{:?}", Busy::CALLBACKS).split(", ").count(), 28);
    assert_eq!(format!("{of_states:?}"), r#"{"on_init", "create_systems", "push_initial_state"}"#);
}

#[test]
fn states_systems_and_the_application_have_their_own_options_and_callbacks() {
    #[state(scene = "title.scene.json", visible_when_covered)]
    struct Title;
    #[state]
    impl Title {
        fn on_init(&mut self, _: &mut Ctx) {}
        fn create_systems(&mut self) {}
    }
    #[game_system(update_when_paused)]
    struct Music;
    #[application(register = false)]
    struct Game;
    #[application]
    impl Game {
        fn push_initial_state(&mut self) {}
    }
    fn roles<S: ignifx::State, G: ignifx::GameSystem, A: ignifx::Application>() -> [Role; 3] {
        [S::INFO.role, G::INFO.role, A::INFO.role]
    }

    assert_eq!(roles::<Title, Music, Game>(), [Role::State, Role::GameSystem, Role::Application]);
    assert_eq!(
        (Title::INFO.scene, Title::INFO.visible_when_covered),
        (Some("title.scene.json"), true)
    );
    assert_eq!(
        [Title::CALLBACKS, Music::CALLBACKS, Game::CALLBACKS],
        [
            Callbacks::ON_INIT | Callbacks::CREATE_SYSTEMS,
            Callbacks::empty(),
            Callbacks::PUSH_INITIAL_STATE
        ]
    );
}

#[test]
fn a_plain_component_may_have_an_impl_block_in_another_scope() {
    #[component]
    struct Hooked;

    const _: () = {
        #[component]
        impl Hooked {
            fn on_detach(&mut self) {}
        }
    };
    assert_eq!(
        (Hooked::INFO.role, Hooked::INFO.callbacks),
        (Role::Component, Callbacks::ON_DETACH)
    );
}

#[test]
fn a_resource_has_a_schema_and_no_reserved_names() {
    #[resource(type_id = "declarations/Music")]
    struct Music {
        #[field(default = true)]
        enabled: bool,
    }
    assert_eq!(Music::INFO.type_id, Some("declarations/Music"));
    assert_eq!(Music::default().field("enabled"), Some(true.into()));
}

#[test]
fn a_type_id_is_a_namespace_and_a_name() {
    for id in ["a/B", "my-game.v2/Big_Door", "@studio/game/Door"] {
        assert!(is_valid_type_id(id), "{id}");
    }
    for id in ["", "Door", "/Door", "game/", "a/b/C", "a//C", "my game/Door", "@a/B", "a/Tür"] {
        assert!(!is_valid_type_id(id), "{id}");
    }
}
