//! What happens to a game's files and process besides a plain edit.

use std::fs;

use crate::COUNTS;
use crate::session::Session;

#[test]
fn a_mended_manifest_brings_back_the_build_that_is_running() {
    let mut game = Session::start(&[]);
    game.change("Cargo.toml", &[("[dependencies]", "[dependencies")]);
    game.expect_log("the old code runs on");
    game.change("Cargo.toml", &[("[dependencies\n", "[dependencies]\n")]);
    game.expect_log("reloaded in");
    let frame = game.fresh_frame();
    assert_eq!(frame.number("ticks"), frame.number("frames"));
}

#[test]
fn folders_that_are_replaced_are_still_watched() {
    let mut game = Session::start(&[]);
    let replace = |game: &Session, folder: &str, (old, new): (&str, &str)| {
        let (folder, next) = (game.path(folder), game.path("spare/next"));
        fs::create_dir_all(&next).unwrap();
        for file in fs::read_dir(&folder).unwrap().map(Result::unwrap) {
            let text = fs::read_to_string(file.path()).unwrap().replace(old, new);
            fs::write(next.join(file.file_name()), text).unwrap();
        }
        fs::remove_dir_all(&folder).and_then(|()| fs::rename(&next, &folder)).unwrap();
    };

    replace(&game, "assets", ("1\n", "2\n"));
    game.until(|frame| frame.get("sign") == Some("2"));
    game.change("assets/door.sign.json", &[("2", "3")]);
    game.until(|frame| frame.get("sign") == Some("3"));

    replace(&game, "src", ("\"start=", "\"begin="));
    game.expect_log("reloaded in");
    game.edit(&[]).assert_continues(COUNTS);
}

#[test]
fn an_asset_that_was_broken_during_a_build_comes_back_once_it_is_mended() {
    let mut game = Session::start(&[]);
    game.change("assets/door.sign.json", &[("1", "[")]);
    game.edit(&[]);
    assert!(game.expect_log("IGX-2900").contains("door.sign.json"));
    game.change("assets/door.sign.json", &[("[", "5")]);
    game.until(|frame| frame.get("sign") == Some("5")).assert_continues(COUNTS);
}

#[test]
fn an_included_file_under_the_asset_root_leads_to_a_build() {
    let mut game = Session::start(&[]);
    fs::write(game.path("assets/motto.txt"), "first").unwrap();
    let motto = r#"println!("motto={}", include_str!("../assets/motto.txt")); println!("end="#;
    assert_eq!(game.edit(&[("println!(\"end=", motto)]).after.get("motto"), Some("first"));
    game.change("assets/motto.txt", &[("first", "second")]);
    game.until(|frame| frame.get("motto") == Some("second")).assert_continues(COUNTS);
}

#[test]
fn a_script_that_exits_the_process_has_nothing_dropped_under_it() {
    let game = Session::start(&[]);
    fs::write(game.path("exit"), "").unwrap();
    assert_eq!(game.ended(), (Some(7), "exit=now".to_owned()));
}

#[cfg(unix)]
#[test]
fn sigterm_tears_the_game_down() {
    let game = Session::start(&[]);
    let kill = format!("kill -TERM {}", game.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(game.ended(), (Some(0), "on_destroy=Counter of build 0".to_owned()));
}
