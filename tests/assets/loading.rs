use std::thread::{self, ThreadId};

use ignifx::Code;
use ignifx::assets::{AnyAsset, AssetBatch, LoadState};
use ignifx::prelude::*;
use ignifx::schema::Value;

use crate::fixture::*;

#[asset]
struct Generated(u32);

#[asset(extensions("thread"))]
struct LoadedOn(ThreadId);

impl Load for LoadedOn {
    fn load(_: &mut AssetFile) -> Result<Self, LoadError> {
        Ok(Self(thread::current().id()))
    }
}

#[test]
fn a_handle_comes_at_once_and_its_value_at_delivery() {
    let mut project = Project::new(&[("a.txt", "hello")]);
    let asset = project.load::<Text>("a.txt");
    assert_eq!((asset.state(), asset.version()), (LoadState::Loading, 0));
    assert_eq!(asset.value().unwrap_err().code(), Code::ASSET_NOT_LOADED);
    project.deliver(0.0);
    assert_eq!((asset.state(), asset.version()), (LoadState::Loaded, 1));
    assert_eq!(text(&asset), "hello");
}

#[test]
fn the_default_handle_is_empty() {
    let asset = Asset::<Text>::default();
    assert_eq!((asset.state(), asset.address()), (LoadState::Empty, None));
    assert_eq!(asset.value().unwrap_err().code(), Code::ASSET_NOT_LOADED);
}

#[test]
fn a_finished_load_stays_hidden_until_delivery() {
    let mut project = Project::streaming(&[("a.txt", "a"), ("b.txt", "b")]);
    let first = project.with_priority(i32::MAX, |assets| assets.load::<Text>("a.txt"));
    // The one worker has finished the first file by the time it has finished the second.
    assert_eq!(text(&project.load_now("b.txt").unwrap()), "b");
    assert_eq!((first.state(), first.progress()), (LoadState::Loading, 0.0));
    project.deliver(0.0);
    assert_eq!(text(&first), "a");
}

#[test]
fn decoding_is_off_the_game_thread_unless_there_are_no_workers() {
    let thread_of = |project: Project| project.load_now::<LoadedOn>("a.thread")?.value();
    let files = [("a.thread", "")];
    let here = thread::current().id();
    assert_ne!(thread_of(Project::new(&files)).unwrap().0, here);
    assert_eq!(thread_of(Project::with(&files, |options| options.workers(0))).unwrap().0, here);
}

#[test]
fn loads_of_one_address_and_type_share_a_handle_and_a_read() {
    let mut project = Project::new(&[("a.probed", "a")]);
    let (first, second) = (project.load::<Probed>("a.probed"), project.load::<Probed>("a.probed"));
    let as_text = project.load::<Text>("a.probed");
    project.settle();
    assert_eq!(first, second);
    assert_ne!(*first, *as_text);
    assert_eq!(text(&as_text), "a");
    assert_eq!(project.folder.probe.log(), ["load a"]);
    assert_eq!(project.get::<Probed>("a.probed").unwrap().0, "a");
    assert_eq!(first.handle_count(), 2);
}

#[test]
fn the_loader_is_chosen_by_type_or_by_the_longest_extension() {
    let project = Project::new(&[]);
    let type_of = |address| project.load_any(address).unwrap().type_name();
    assert_eq!(type_of("a.txt"), Some("text"));
    assert_eq!(type_of("a.probed.txt"), Some("probed"));
    assert_eq!(type_of("unprobed.txt"), Some("text"));
    let by_type = AnyAsset::from(project.load::<List>("a.txt"));
    assert_eq!(by_type.type_name(), Some("list"));
    assert!(by_type.downcast::<Text>().is_none());
}

#[test]
fn without_a_loader_the_call_itself_fails() {
    let project = Project::new(&[("a.txt", "a")]);
    let error = project.load_any("a.xyz").unwrap_err();
    assert_eq!(error.code(), Code::NO_LOADER);
    assert_says(&error, ".txt");
    assert_eq!(code(&project.load::<Generated>("a.txt")), Some(Code::NO_LOADER));
}

#[test]
fn a_second_type_of_one_name_is_refused_with_both_places() {
    #[asset(name = "text", register = false)]
    struct Impostor;

    let error = app_with(AssetOptions::new().register::<Impostor>()).err().unwrap();
    assert_eq!(error.code(), Code::DUPLICATE_ASSET_TYPE);
    assert_says(&error, "fixture.rs");
    assert_says(&error, "loading.rs");
    assert!(app_with(AssetOptions::new().register::<Text>()).is_ok());
}

#[test]
fn an_extension_of_two_types_needs_the_type_named() {
    #[asset(extensions("txt"), register = false)]
    struct Script;

    impl Load for Script {
        fn load(_: &mut AssetFile) -> Result<Self, LoadError> {
            Ok(Self)
        }
    }

    let project = Project::with(&[("a.txt", "a")], AssetOptions::register::<Script>);
    assert_says(&project.load_any("a.txt").unwrap_err(), "could be a script or a text");
    assert!(project.load_now::<Script>("a.txt").is_ok());
}

#[test]
fn a_failed_load_keeps_its_cause_and_is_tried_again_only_when_asked() {
    let mut project = Project::new(&[("a.probed", "bad")]);
    let failed = project.load::<Probed>("a.probed");
    for _ in 0..10 {
        project.deliver(1.0);
    }
    let error = failed.error().unwrap();
    assert_eq!(error.code(), Code::LOAD_FAILED);
    assert_eq!(std::error::Error::source(&error).unwrap().to_string(), "this text is bad");
    assert_eq!(failed.value().err().unwrap().code(), Code::ASSET_NOT_LOADED);
    assert_eq!(project.folder.probe.log(), ["load bad"]);

    project.folder.write("a.probed", "good");
    assert_eq!(project.load_now::<Probed>("a.probed").unwrap().value().unwrap().0, "good");
}

#[test]
fn a_loader_that_panics_fails_its_own_load_only() {
    let project = Project::streaming(&[("a.txt", "panic"), ("b.txt", "b")]);
    assert_says(&project.load_now::<Text>("a.txt").unwrap_err(), "panicked: this text is worse");
    assert_eq!(text(&project.load_now("b.txt").unwrap()), "b");
}

#[test]
fn a_file_of_another_type_is_pointed_out() {
    let project = Project::new(&[("a.txt", "prose")]);
    let error = project.load_now::<Book>("a.txt").unwrap_err();
    assert_says(&error, "by its extension it is a text");
}

#[test]
fn a_value_from_code_is_loaded_at_once_with_one_handle() {
    let mut project = Project::new(&[]);
    let (first, second) = (project.add(Generated(1)), project.add(Generated(2)));
    assert_eq!((first.value().unwrap().0, first.handle_count()), (1, 1));
    assert_ne!(first, second);
    let address = second.address().unwrap().to_owned();
    assert!(address.starts_with("memory:"));
    assert_eq!(project.load::<Generated>(&address), second);

    drop(second);
    project.deliver(5.0);
    assert_eq!(code(&project.load::<Generated>(&address)), Some(Code::LOAD_FAILED));
}

#[test]
fn a_value_from_code_can_stand_in_for_a_file() {
    let mut project = Project::new(&[("all.list", "made.txt")]);
    let made = project.add_at("made.txt", Text("one".into())).unwrap();
    let list = project.load_now::<List>("all.list").unwrap();
    assert_eq!(list.value().unwrap().0[0], *made);

    assert_eq!(project.add_at("made.txt", Text("two".into())).unwrap(), made);
    assert_eq!(text(&made), "one");
    assert_eq!(project.deliver(0.0).replaced, [made.clone().into()]);
    assert_eq!(text(&made), "two");
}

#[test]
fn a_handle_is_a_field_that_takes_its_own_type_only() {
    let project = Project::new(&[("a.txt", "a")]);
    let asset = project.load::<Text>("a.txt");
    assert_eq!(Asset::<Text>::from_value(asset.to_value()).unwrap(), asset);
    assert_eq!(Asset::<Text>::default().to_value(), Value::None);
    assert_eq!(Asset::<List>::from_value(asset.to_value()).unwrap_err().code(), Code::WRONG_TYPE);
    let Value::Asset(in_memory) = project.add(Generated(1)).to_value() else { panic!() };
    assert_eq!(in_memory.address(), None);
}

#[test]
fn a_batch_settles_when_all_its_members_have() {
    let mut project = Project::streaming(&[("a.txt", "bad"), ("b.probed", "four")]);
    project.folder.probe.close();
    let batch = project.load_all(["a.txt", "b.probed"]).unwrap();
    project.folder.probe.await_entries(1);
    project.deliver(0.0);
    assert!(batch.outcome().is_none());
    assert_eq!(batch.progress(), 0.75);

    project.folder.probe.open();
    project.settle();
    assert_eq!(batch.progress(), 1.0);
    assert_says(&batch.outcome().unwrap().unwrap_err(), "a.txt");
    let member = batch.assets()[1].clone();
    drop(batch);
    assert_eq!(member.handle_count(), 1);
}

#[test]
fn an_empty_batch_is_complete() {
    let batch = AssetBatch::default();
    assert_eq!(batch.progress(), 1.0);
    assert!(batch.outcome().unwrap().is_ok());
}

#[test]
fn progress_goes_by_bytes_or_as_the_loader_reports() {
    let files = [("a.probed", "12345678"), ("b.probed", "report 0.125")];
    let mut project = Project::with(&files, |options| options.blocking(false));
    project.folder.probe.close();
    let (a, b) = (project.load::<Probed>("a.probed"), project.load::<Probed>("b.probed"));
    project.folder.probe.await_entries(2);
    assert_eq!(a.progress(), 0.0);
    let half = project.deliver(0.0).progress.unwrap();
    assert_eq!((a.progress(), b.progress()), (0.5, 0.125));
    assert_eq!((half.loaded, half.total, half.bytes_loaded, half.bytes_total), (0, 2, 10, 20));
    assert_eq!(project.deliver(0.0).progress, None);

    project.folder.probe.open();
    let all = project.settle().progress.unwrap();
    assert_eq!((all.loaded, all.total, all.bytes_loaded, all.is_done()), (2, 2, 20, true));
    assert_eq!((a.progress(), project.progress()), (1.0, all));
    assert_eq!(project.deliver(0.0).progress, None);

    let _next = project.load::<Text>("missing.txt");
    let next = project.settle().progress.unwrap();
    assert_eq!((next.loaded, next.failed, next.total), (0, 1, 1));
}
