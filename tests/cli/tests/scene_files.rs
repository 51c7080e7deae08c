//! What `--save-scene` does with prefabs.

use serde_json::json;

use crate::shell::*;

#[test]
fn a_run_does_not_save_its_scene_over_its_prefab() {
    let shell = Shell::new();
    let prefab = pretty(scene_of(json!({ "name": "Rock" })));
    shell.write("assets/rock.prefab.json", &prefab);
    let instance = json!({ "instance": { "scene": { "$asset": "rock.prefab.json" } } });
    shell.write("assets/a.scene.json", pretty(scene_of(instance)));
    let arguments =
        "assets/a.scene.json --headless --frames 1 --save-scene assets/rock.prefab.json";
    shell.expect(1, arguments).says("IGX-0302");
    assert_eq!(shell.read("assets/rock.prefab.json"), prefab);
}

/// Version 0.1.0 wrote it, having removed `#1` and renamed `#2` under a stale hash.
#[test]
fn a_save_game_keeps_the_positions_that_it_was_played_with() {
    let shell = Shell::new();
    shell.write("old.save", include_bytes!("stale-positions.save"));
    shell.expect(0, "--load-game old.save --headless --frames 1 --save-game new.save");
    let saved = shell.expect(0, "--load-game new.save --headless --frames 1 --save-scene -").stdout;
    assert_eq!(saved.matches("\"path\"").count(), 2, "{saved}");
    assert!(saved.contains("\"#1:Horn:") && saved.contains("\"#2:Wheel:"), "{saved}");
}
