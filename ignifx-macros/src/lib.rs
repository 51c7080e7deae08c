//! The macros of `ignifx`. Games use them through that crate.

// `ignifx-tests` runs the examples, which spares a second build of `ignifx` for the host.
#![cfg(not(doctest))]

mod asset;
mod attribute;
mod callbacks;
mod coroutine;
mod declare;
mod derive;
mod diagnostic;
mod fields;
#[cfg(test)]
mod mutations;
mod names;
mod options;
mod renames;
mod saved;
mod saving;
mod scene;
mod siblings;
mod sites;
mod syntax;

use attribute::Role;
use proc_macro::TokenStream;

/// Makes a struct a component: data that is attached to an entity.
///
/// It generates `Default`, a `const` schema of the fields marked `#[field]`, and the type's entry in
/// the automatic registry. An optional `#[component] impl` may have `on_attach`, `on_detach` and
/// `on_restored`.
///
/// | Option | Meaning |
/// | --- | --- |
/// | `type_id = "mygame/Health"` | What files call the type. Without one, only code can add it. |
/// | `requires(A, B)` | Components that are added first, if the entity lacks them. |
/// | `implements(Trait)` | Traits by which it can be looked up, as `dyn Trait`. |
/// | `allow_multiple = false` | At most one on an entity. |
/// | `old_ids("mygame/Life")` | Earlier ids, which files may still use. |
/// | `schema_version = 2`, `migrate = f` | `f(version, &mut Props)` updates what older files hold. |
/// | `hot_reload = "recreate"` | A hot reload makes its instances afresh, and does not patch them. |
/// | `register = false` | Keeps it out of the automatic registry and the check for duplicate ids. |
/// | `crate = path` | Where `ignifx` is, if it was renamed. |
///
/// | On a field | Meaning |
/// | --- | --- |
/// | `#[field]` | It is in the schema: saved, loaded and shown in editors. |
/// | `#[field(default = 5.0)]` | Its first value. |
/// | `#[field(min = 0, max = 9, step = 1)]` | The numbers it allows, and an editor's step. |
/// | `#[field(rename = "hp", alias = "life")]` | Its name in files, and others that are read. |
/// | `#[field(tooltip = "…", group = "…", hidden, readonly)]` | Hints for editors. |
/// | `#[field(transient)]` | It is left out of scene files. |
/// | `#[field(serde)]` | It is any serde type. |
/// | `#[init(expr)]` | The first value of a runtime field, which is one without `#[field]`. |
/// | `#[transient]` | Snapshots and save games leave it out, so it starts afresh. |
/// | `#[capture(rename = "hp", alias = "life")]` | A runtime field's names in save games. |
///
/// ```
/// use ignifx::prelude::*;
///
/// #[component(type_id = "mygame/Shield", allow_multiple = false)]
/// struct Shield {
///     #[field(default = 100, min = 0)]
///     hit_points: i32,
/// }
///
/// let mut app = App::headless();
/// let hero = app.world_mut().spawn("Hero");
/// assert!(app.world_mut().add(hero, Shield { hit_points: -1 }).is_err());
/// app.world_mut().add(hero, Shield::default())?;
/// assert_eq!(app.world_mut().require::<Shield>(hero)?.hit_points, 100);
/// # Ok::<(), ignifx::Error>(())
/// ```
#[proc_macro_attribute]
pub fn component(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::expand(Role::Component, options.into(), item.into()).into()
}

/// Makes a struct a script: a component with callbacks. It goes on the struct and on one impl block.
///
/// The struct takes every option of [`macro@component`], and these:
///
/// | Option | Meaning |
/// | --- | --- |
/// | `execution_order = -10` | Lower runs first. The default is 0. |
/// | `update_when_paused` | `update` and `late_update` go on while the app is paused. |
/// | `run_in_edit_mode` | It also runs in edit mode. |
///
/// In the impl block, callbacks are found by name, and one that is not written costs nothing. Each
/// takes `&mut self` or `&self`, then `cx` and its payload, either of which may be left out, and
/// returns nothing or a `Result`.
///
/// | Callbacks | Payload |
/// | --- | --- |
/// | `awake`, `on_enable`, `start`, `on_disable`, `on_destroy` | |
/// | `fixed_update`, `update`, `late_update` | `dt: f32` |
/// | `on_collision_` and `on_trigger_`, with `enter`, `stay` or `exit` | `contact: &Contact` |
/// | `on_scene_loaded`, `on_scene_unloaded` | `scene: Scene` |
/// | `on_application_pause`, `on_application_focus` | `bool` |
/// | `on_attach`, `on_added_to_scene`, `on_resumed`, `on_foregrounded` | |
/// | `on_backgrounded`, `on_suspended`, `on_removed_from_scene`, `on_detach` | |
/// | `on_restored` | |
/// | `on_coroutine_reset` | `reset: &CoroutineReset` |
///
/// The three per-frame callbacks may take `transform: &mut Transform` in place of `cx`.
/// `on_hot_reload` runs once for the type, and so has no `self`.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[script(type_id = "mygame/Mover")]
/// struct Mover {
///     /// Units per second.
///     #[field(default = 5.0, min = 0.0)]
///     speed: f32,
/// }
///
/// #[script]
/// impl Mover {
///     fn update(&mut self, cx: &mut Ctx, dt: f32) {
///         cx.translate(Vec3::Z * self.speed * dt);
///     }
/// }
///
/// let mut app = App::headless();
/// let cart = app.world_mut().spawn("Cart");
/// app.world_mut().add(cart, Mover::default())?;
/// app.step(0.1)?;
/// assert_eq!(app.world().world_position(cart)?.z, 0.5);
/// # Ok::<(), ignifx::Error>(())
/// ```
#[proc_macro_attribute]
pub fn script(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::expand(Role::Script, options.into(), item.into()).into()
}

/// Makes a struct a resource: data that a world holds one of.
///
/// Its fields are declared as those of a [`macro@component`] are. Of the options, it takes
/// `type_id`, `old_ids`, `schema_version`, `migrate`, `register` and `crate`. With
/// `survives_restore` it is no part of the game's state, so loading and rewinding leave it alone.
/// With `survives_rewind` it is saved and restored, but the game's own `rewind` leaves it alone.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[resource]
/// struct Lives {
///     #[field(default = 3)]
///     left: u32,
/// }
///
/// let mut app = App::headless();
/// app.world_mut().resource_mut::<Lives>().left -= 1;
/// assert_eq!(app.world().resource::<Lives>().left, 2);
/// ```
#[proc_macro_attribute]
pub fn resource(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::expand(Role::Resource, options.into(), item.into()).into()
}

/// Makes a struct a game system, which a state or the application creates.
///
/// It is like a [`macro@script`] that is on no entity: it has fields and coroutines, and takes the same
/// options but for `requires`, `allow_multiple` and `execution_order`. Its `#[game_system] impl` block is
/// optional, and may have `on_init`, `on_resumed`, `on_foregrounded`, `fixed_update`, `update`,
/// `on_backgrounded`, `on_suspended`, `on_destroy`, `on_restored` and `on_coroutine_reset`.
#[proc_macro_attribute]
pub fn game_system(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::expand(Role::GameSystem, options.into(), item.into()).into()
}

/// Makes a struct a game state, such as a title screen or a level.
///
/// It has the options and callbacks of a [`macro@game_system`], the callback `create_systems`, and these:
///
/// | Option | Meaning |
/// | --- | --- |
/// | `scene = "title.scene.json"` | The scene that it loads. |
/// | `visible_when_covered` | It is still drawn while another state is on top of it. |
///
/// ```
/// use ignifx::prelude::*;
///
/// #[state]
/// struct Splash;
///
/// #[state]
/// impl Splash {
///     fn update(&mut self, cx: &mut Ctx) {
///         cx.change_state(Menu);
///     }
/// }
///
/// #[state]
/// struct Menu;
///
/// let mut app = App::builder().initial_state::<Splash>().build()?;
/// app.step(0.1)?;
/// app.step(0.1)?;
/// assert!(app.world().is_in_state::<Menu>());
/// # Ok::<(), ignifx::Error>(())
/// ```
#[proc_macro_attribute]
pub fn state(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::expand(Role::State, options.into(), item.into()).into()
}

/// Makes a struct the application, which outlives every state.
///
/// It has the options and callbacks of a [`macro@game_system`], and the callbacks `create_systems` and
/// `push_initial_state`.
#[proc_macro_attribute]
pub fn application(options: TokenStream, item: TokenStream) -> TokenStream {
    attribute::expand(Role::Application, options.into(), item.into()).into()
}

/// Lets an enum or a struct be the type of a `#[field]`. It also implements `Capture`.
///
/// - An enum's variants take `#[field(rename = "…", alias = "…")]`, and their fields are declared as
///   a record's are.
/// - A struct is a record: all its fields are in the schema, with the options of a
///   [`macro@component`]'s. `#[field(skip)]` leaves one out, and `#[field(recursive)]` marks one that
///   leads back to the record by way of another.
/// - A tuple struct is saved as a list, or if it has one field as that field.
///
/// `#[field(crate = path)]` on the type says where `ignifx` is, if it was renamed.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
/// enum Gait {
///     #[default]
///     Walk,
///     Run,
/// }
///
/// #[component]
/// struct Horse {
///     #[field(default = Gait::Run)]
///     gait: Gait,
/// }
///
/// assert_eq!(Horse::default().gait, Gait::Run);
/// ```
#[proc_macro_derive(Field, attributes(field, init, transient, capture))]
pub fn derive_field(item: TokenStream) -> TokenStream {
    derive::expand(item.into()).into()
}

/// Lets snapshots and save games hold a struct or an enum, as a runtime field or a coroutine's local.
///
/// Fields and variants are saved by name. A field that an older save lacks takes its `Default`.
///
/// | On a field | Meaning |
/// | --- | --- |
/// | `#[transient]` | It is not captured, and starts afresh. |
/// | `#[init(expr)]` | What it then starts at, and its value when an older save lacks it. |
/// | `#[capture(rename = "hp", alias = "life")]` | Its name in saves, and others that are read. Also for variants. |
///
/// `#[capture(crate = path)]` on the type says where `ignifx` is, if it was renamed.
///
/// ```
/// use ignifx::prelude::*;
///
/// #[derive(Capture, Default)]
/// struct Purse {
///     coins: u32,
/// }
///
/// #[resource]
/// struct Inventory {
///     purse: Purse,
/// }
///
/// let mut app = App::headless();
/// app.world_mut().resource_mut::<Inventory>().purse.coins = 5;
/// let snapshot = app.snapshot()?;
/// app.world_mut().resource_mut::<Inventory>().purse.coins = 0;
/// app.restore(&snapshot)?;
/// assert_eq!(app.world().resource::<Inventory>().purse.coins, 5);
/// # Ok::<(), ignifx::Error>(())
/// ```
#[proc_macro_derive(Capture, attributes(capture, transient, init))]
pub fn derive_capture(item: TokenStream) -> TokenStream {
    derive::capture::expand(item.into()).into()
}

/// Lets a save game find a free function by name, so that it can be a handler, deferred work or a
/// tween's callback that survives saving. It also names the closures that the function hands to the
/// engine, if they capture nothing. The functions of a `#[script]` impl need no attribute.
///
/// `#[saved(alias = "old_name")]` says what it was called when older saves were made. That also goes
/// on a function of a `#[script]` impl, and on a component or resource that had no `type_id`. It
/// may be repeated.
///
/// Inside `coroutine!`, it has the compiler check that the coroutine can be saved at every yield.
#[proc_macro_attribute]
pub fn saved(options: TokenStream, item: TokenStream) -> TokenStream {
    saved::expand(options.into(), item.into()).into()
}

#[doc(hidden)]
#[rustfmt::skip]
#[proc_macro_derive(Declare, attributes(
    ignifx_declare, ignifx_aliases, field, init, transient, capture,
    // Other engines' attributes, which the derive refuses with a fix.
    serialize_field, SerializeField, export, range, Range, export_range, tooltip, Tooltip, header, Header,
    hide_in_inspector, HideInInspector, require, requires, require_component, RequireComponent,
))]
pub fn declare(item: TokenStream) -> TokenStream {
    declare::expand(item.into()).into()
}

/// Makes a struct a data asset: its files are JSON objects of its fields, and need no loader.
///
/// Every field is in the file, unless it has `#[field(skip)]`, and takes the options of a
/// [`macro@component`]'s. It generates `Default`, and all that [`macro@Field`] derives.
///
/// | Option | Meaning |
/// | --- | --- |
/// | `extensions("weapon.json")` | How the names of its files end. No other type may have the same. |
/// | `name = "…"` | What files and messages call it. The default is the type's name in camelCase. |
/// | `schema_version = 2`, `migrate = f` | `f(version, &mut Props)` updates what older files hold. |
/// | `register = false` | Keeps it out of the automatic registry, and so out of `scene!`. |
/// | `crate = path` | Where `ignifx` is, if it was renamed. |
///
/// ```
/// use ignifx::assets::AssetRoot;
/// use ignifx::prelude::*;
///
/// #[data(extensions("potion.json"))]
/// struct Potion {
///     #[field(default = 10, min = 1)]
///     heals: u32,
///     name: String,
/// }
///
/// let root = AssetRoot::embedded(&[("red.potion.json", br#"{"name": "Red"}"#)]);
/// let app = App::builder().assets(AssetOptions::new().root(root)).build()?;
/// let red = app.world().assets().load_now::<Potion>("red.potion.json")?;
/// assert_eq!(red.value()?.heals, 10);
/// # Ok::<(), ignifx::Error>(())
/// ```
#[proc_macro_attribute]
pub fn data(options: TokenStream, item: TokenStream) -> TokenStream {
    declare::data::attribute(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro_derive(DeclareData, attributes(ignifx_data, field, init, transient, capture))]
pub fn declare_data(item: TokenStream) -> TokenStream {
    declare::data::derive(item.into()).into()
}

/// Makes a type an asset, which an `Asset<T>` can hold. For a file that is a JSON object of the
/// type's fields, use [`macro@data`].
///
/// | Option | Meaning |
/// | --- | --- |
/// | `extensions("a", "b.json")` | How its files' names end. It then needs an `impl Load`. |
/// | `name = "…"` | What files and messages call it. The default is the type's name in camelCase. |
/// | `register = false` | Keeps it out of the automatic registry. |
/// | `crate = path` | Where `ignifx` is, if it was renamed. |
#[proc_macro_attribute]
pub fn asset(options: TokenStream, item: TokenStream) -> TokenStream {
    asset::expand(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn embedded_files(folder: TokenStream) -> TokenStream {
    asset::embed(folder.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Tells the coroutines of a plain impl block what `Self` is. Only a block that a macro writes needs
/// it for them to be saved.
#[proc_macro_attribute]
pub fn coroutines(options: TokenStream, item: TokenStream) -> TokenStream {
    coroutine::expand_impl(options.into(), item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn lower_coroutine(declaration: TokenStream) -> TokenStream {
    coroutine::expand(declaration.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn check_scene(input: TokenStream) -> TokenStream {
    scene::expand(input.into()).into()
}

/// A constant for each callback, by its name. The table has the names only as strings.
#[doc(hidden)]
#[proc_macro]
pub fn absent_callbacks(_: TokenStream) -> TokenStream {
    callbacks::unmarked::constants().into()
}
