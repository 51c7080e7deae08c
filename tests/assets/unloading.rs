use ignifx::Code;
use ignifx::assets::LoadState;

use crate::fixture::*;

#[test]
fn cloning_and_dropping_a_handle_count() {
    let project = Project::new(&[("a.txt", "a")]);
    let asset = project.load::<Text>("a.txt");
    let copies = vec![asset.clone(); 3];
    assert_eq!(asset.handle_count(), 4);
    drop(copies);
    assert_eq!(asset.handle_count(), 1);
}

#[test]
fn an_unused_asset_goes_on_the_frame_that_reaches_five_seconds() {
    let mut project = Project::new(&[("a.txt", "a"), ("kept.txt", "")]);
    let _kept = project.load_now::<Text>("kept.txt").unwrap();
    drop(project.load_now::<Text>("a.txt"));
    for _ in 0..249 {
        project.deliver(0.02);
    }
    assert!(project.has_text("a.txt"));
    project.deliver(0.02);
    assert!(!project.has_text("a.txt"));
    assert!(project.has_text("kept.txt"));
}

#[test]
fn the_delay_can_change_while_running_and_zero_means_the_next_delivery() {
    let mut project = Project::new(&[("a.txt", "a")]);
    project.set_unload_delay(f32::INFINITY).unwrap();
    drop(project.load_now::<Text>("a.txt"));
    project.deliver(1e9);
    project.set_unload_delay(0.0).unwrap();
    assert!(project.has_text("a.txt"));
    project.deliver(0.0);
    assert!(!project.has_text("a.txt"));
    for bad in [-1.0, f32::NAN] {
        assert_eq!(project.set_unload_delay(bad).unwrap_err().code(), Code::BAD_ASSET_OPTION);
    }
}

#[test]
fn a_new_handle_however_brief_starts_the_delay_again() {
    let mut project = Project::new(&[("a.txt", "a")]);
    drop(project.load_now::<Text>("a.txt"));
    project.deliver(4.0);
    assert!(project.load::<Text>("a.txt").is_loaded());
    project.deliver(4.0);
    assert!(project.has_text("a.txt"));
    project.deliver(1.0);
    assert!(!project.has_text("a.txt"));
}

#[test]
fn unused_assets_can_be_unloaded_at_once_and_loaded_afresh() {
    let project = Project::new(&[("a.probed", "a"), ("kept.txt", "")]);
    let _kept = project.load_now::<Text>("kept.txt").unwrap();
    drop(project.load_now::<Probed>("a.probed"));
    assert_eq!(project.unload_unused(), 1);
    let again = project.load::<Probed>("a.probed");
    assert_eq!(again.state(), LoadState::Loading);
    project.wait(&again).unwrap();
    assert_eq!(project.folder.probe.log(), ["load a", "drop a", "load a"]);
}

#[test]
fn an_asset_that_is_still_loading_is_never_unloaded() {
    let mut project = Project::streaming(&[("a.probed", "a")]);
    project.folder.probe.close();
    drop(project.load::<Probed>("a.probed"));
    project.deliver(100.0);
    assert_eq!(project.unload_unused(), 0);
    project.folder.probe.open();
    project.settle();
    assert!(project.get::<Probed>("a.probed").is_some());
    project.deliver(5.0);
    assert_eq!(project.folder.probe.log(), ["load a", "drop a"]);
}

#[test]
fn an_unload_that_panics_is_reported_and_stops_nothing() {
    let mut project = Project::new(&[("a.probed", "fragile"), ("b.probed", "b")]);
    drop(project.load_now::<Probed>("a.probed"));
    drop(project.load_now::<Probed>("b.probed"));
    let errors = project.deliver(5.0).errors;
    assert_eq!(errors.len(), 1);
    assert_says(&errors[0], r#"unloading the probed "a.probed": panicked"#);
    assert_eq!(project.folder.probe.log()[2..], ["drop fragile", "drop b"]);
}
