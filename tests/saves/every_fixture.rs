//! No fixture lies in its folder unread.

use std::fs::{read_dir, read_to_string};

use ignifx_tests::run;

use crate::fixture::{each_version, folder};
use crate::forging::edited;
use crate::tweens::dance;

#[test]
fn a_test_names_each_fixture() {
    let saves = folder().join("..");
    let files = [saves.join("saveable"), saves].into_iter().flat_map(|it| read_dir(it).unwrap());
    let tests: String = files.filter_map(|it| read_to_string(it.unwrap().path()).ok()).collect();
    for file in read_dir(folder()).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let part = name.trim_end_matches("-1.save").trim_end_matches("-2.save");
        let calls =
            [("written_like", &*name), ("each_version", part), ("goes_on", part), ("loaded", part)];
        let is_read = calls.iter().any(|(call, name)| tests.contains(&format!("{call}({name:?}")));
        assert!(is_read, "no test loads {name}");
    }
}

#[test]
fn a_game_that_has_lost_a_tween_goes_on_from_its_fixture() {
    let mut new = dance().build().unwrap();
    run(&mut new, 2);
    let bytes = edited(&new.save_to_bytes().unwrap(), ".curtain", ".drapery");
    new.load_from_bytes(&bytes, Default::default()).unwrap();
    let saves = each_version("lost-tween", &new.save_to_bytes().unwrap());
    run(&mut new, 4);
    for save in saves {
        let mut old = dance().build().unwrap();
        assert_eq!(old.load_from_bytes(&save, Default::default()).unwrap().changes, []);
        assert_eq!(old.world().tween_count(), 3);
        run(&mut old, 4);
        assert_eq!(old.state_hash().unwrap(), new.state_hash().unwrap());
    }
}
