//! The line that lets `dev` find a game.

/// Names the function that describes the game, so that the `dev` command can call it in each new
/// build. It goes in the game's `src/lib.rs`, and adds nothing to a build without the `dev` feature.
///
/// ```
/// use ignifx::prelude::*;
///
/// pub fn app() -> AppBuilder {
///     App::builder().seed(7)
/// }
///
/// ignifx::reloadable!(app);
/// ```
#[macro_export]
macro_rules! reloadable {
    ($app:path) => {
        $crate::__register_reloadable!($app);
    };
}

#[cfg(feature = "dev")]
#[doc(hidden)]
#[macro_export]
macro_rules! __register_reloadable {
    ($app:path) => {
        $crate::__private::inventory::submit!($crate::__private::Reloadable {
            app: $app,
            manifest: ::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"),
        });
    };
}

#[cfg(not(feature = "dev"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __register_reloadable {
    ($app:path) => {
        const _: fn() -> $crate::AppBuilder = $app;
    };
}
