//! Runs the Rust blocks of the README, of each page under `docs/`, and of the macros' docs. The
//! tutorial's are the files of one package, which `render/tutorial.rs` puts together.
//!
//! They compile as one program only while no two share a `type_id`. One by one takes far longer.

#[doc = include_str!(concat!(env!("OUT_DIR"), "/macros.md"))]
mod macros {}

macro_rules! pages {
    ($($(#[$feature:meta])? $name:ident = $path:literal,)*) => {
        $($(#[$feature])? #[doc = include_str!(concat!("../../", $path))] mod $name {})*
    };
}

pages! {
    readme = "README.md",
    architecture = "docs/architecture.md",
    assets = "docs/assets.md",
    #[cfg(feature = "physics")]
    characters = "docs/characters.md",
    #[cfg(feature = "physics")]
    colliders = "docs/colliders.md",
    command_line = "docs/command-line.md",
    coroutines = "docs/coroutines.md",
    drivers = "docs/drivers.md",
    entities = "docs/entities.md",
    fields = "docs/fields.md",
    frame = "docs/frame.md",
    hot_reload = "docs/hot-reload.md",
    #[cfg(feature = "window")]
    input = "docs/input.md",
    #[cfg(feature = "window")]
    inspector = "docs/inspector.md",
    #[cfg(feature = "physics")]
    joints = "docs/joints.md",
    patching = "docs/patching.md",
    #[cfg(feature = "physics")]
    physics = "docs/physics.md",
    #[cfg(feature = "window")]
    rendering = "docs/rendering.md",
    replays = "docs/replays.md",
    saving = "docs/saving.md",
    scene_files = "docs/scene-files.md",
    scenes = "docs/scenes.md",
    scripts = "docs/scripts.md",
    states = "docs/states.md",
    tweens = "docs/tweens.md",
}
