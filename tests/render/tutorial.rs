//! The tutorial's game and its test, as `build.rs` takes them from the page.

use ignifx::prelude::*;

use crate::tutorial as coins;

mod library {
    #![allow(missing_docs)]
    include!(concat!(env!("OUT_DIR"), "/coins/src/lib.rs"));
}

#[expect(dead_code, reason = "it would open a window")]
mod program {
    use super::coins;
    include!(concat!(env!("OUT_DIR"), "/coins/src/main.rs"));
}

mod test {
    use super::coins;
    include!(concat!(env!("OUT_DIR"), "/coins/tests/coins.rs"));
}

fn app() -> AppBuilder {
    library::app().assets(AssetOptions::new().root(concat!(env!("OUT_DIR"), "/coins/assets")))
}

#[test]
fn the_level_has_no_warnings_and_the_game_can_always_be_saved() -> Result {
    let app = app().build()?;
    // The other tests' types are in this program too.
    let obstacles = app.save_obstacles();
    assert!(obstacles.iter().all(|it| !it.message().contains("coins")), "{obstacles:?}");
    let problems = app.world().check_scene("level.scene.json", LoadOptions::new());
    assert!(problems.is_empty(), "{problems:?}");
    Ok(())
}
