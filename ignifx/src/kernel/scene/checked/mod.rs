//! `scene!`: a scene file that is checked while the game compiles.
//!
//! The macro reads the files, and reports all that needs no types. For the rest it emits constants
//! that call [`support`], where the loader's own [`rules`](super::rules) are applied.

mod report;
pub mod support;
mod values;

/// A scene or prefab that [`scene!`](crate::scene!) has checked. It is read from the asset root when
/// it is used, as any other address is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CheckedScene {
    address: &'static str,
}

impl CheckedScene {
    /// Its address under the asset root.
    pub const fn address(self) -> &'static str {
        self.address
    }
}

/// Checks a scene or prefab against the game's components while compiling, and gives a
/// [`CheckedScene`](crate::scene::CheckedScene) to load or instantiate.
///
/// ```ignore
/// App::builder().scene(scene!("assets/levels/one.scene.json"))
/// ```
///
/// The path starts at the package's folder, or failing that at the source file's. Whatever the
/// loader would refuse or warn about fails the build, with its code, file, line and field. Prefabs
/// and data files that it nests or names are checked too, and editing any of them checks again.
///
/// | After the path | Meaning |
/// | --- | --- |
/// | `root = "data"` | The asset root, if it is not the folder `assets` in the path. |
/// | `types("game/Ints" = Stack<i32>)` | The types that are registered at run time, by id. |
/// | `unchecked("mod/Boss", "map.png")` | Type ids and asset addresses that exist only at run time. |
#[macro_export]
macro_rules! scene {
    ($($input:tt)*) => {
        $crate::__private::check_scene!($crate $($input)*)
    };
}
