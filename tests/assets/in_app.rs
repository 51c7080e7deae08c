//! The service inside a running game.

use std::cell::RefCell;
use std::rc::Rc;

use ignifx::assets::{AssetReplaced, LoadProgress, LoadState};
use ignifx::prelude::*;
use ignifx::{Code, FailureSource, Source};

use crate::fixture::*;

type Seen<T> = Rc<RefCell<Vec<T>>>;

#[component]
struct Sign {
    #[field]
    words: Asset<Text>,
}

#[test]
fn a_headless_app_delivers_in_the_next_pre_update_at_order_minus_900() {
    let folder = Folder::new(&[("a.txt", "a")]);
    let seen = Seen::default();
    let look = || {
        let seen = seen.clone();
        move |world: &mut World, _| {
            seen.borrow_mut().push(world.assets().get::<Text>("a.txt").is_some())
        }
    };
    let builder = App::builder().assets(folder.options());
    let builder = builder.system(Phase::PreUpdate.order(-901), look());
    let mut app = builder.system(Phase::PreUpdate.order(-899), look()).build().unwrap();
    let _asset = app.world().assets().load::<Text>("a.txt");
    app.step(0.01).unwrap();
    assert_eq!(seen.take(), [false, true]);
}

#[test]
fn a_field_keeps_its_asset_loaded_and_the_delay_runs_through_a_pause() {
    let folder = Folder::new(&[("a.txt", "a")]);
    let mut app = App::builder().assets(folder.options().unload_delay(0.2)).build().unwrap();
    let (entity, words) = (app.world_mut().spawn("Sign"), app.world().assets().load("a.txt"));
    app.world_mut().add(entity, Sign { words }).unwrap();
    app.pause();
    let is_loaded_after = |app: &mut App, frames| {
        (0..frames).for_each(|_| app.step(0.1).unwrap());
        app.world().assets().get::<Text>("a.txt").is_some()
    };
    assert!(is_loaded_after(&mut app, 10));
    app.world_mut().destroy(entity);
    assert!(is_loaded_after(&mut app, 2));
    assert!(!is_loaded_after(&mut app, 1));
}

#[test]
fn replacements_and_progress_are_events_and_a_failing_listener_stops_nothing() {
    let folder = Folder::new(&[("a.txt", "old")]);
    let (heard, failures) = (Seen::default(), Seen::default());
    let (replaced, progress, failed) = (heard.clone(), heard.clone(), failures.clone());
    let builder = App::builder().assets(folder.options());
    let mut app = builder.on_error(move |it| failed.borrow_mut().push(it.source)).build().unwrap();
    let world = app.world();
    world.connect(Source::event(), |_, _: &LoadProgress| Err("no bar to fill"));
    world.connect(Source::event(), move |_, event: &LoadProgress| {
        progress.borrow_mut().push(format!("{}/{}", event.loaded, event.total));
    });
    world.connect(Source::event(), move |_, event: &AssetReplaced| {
        replaced.borrow_mut().push(text(&event.asset.downcast().unwrap()));
    });
    let _asset = world.assets().load::<Text>("a.txt");
    app.step(0.01).unwrap();
    for content in ["new", "bad"] {
        folder.write("a.txt", content);
        app.world().assets().reload("a.txt");
        app.step(0.01).unwrap();
    }
    assert_eq!(heard.take(), ["1/1", "new"]);
    assert_eq!(failures.take(), [FailureSource::Handler, FailureSource::Asset]);
}

#[test]
fn apps_share_no_assets_and_take_theirs_with_them() {
    let folder = Folder::new(&[("a.txt", "a"), ("b.txt", "b")]);
    let [first, second] =
        [(); 2].map(|()| App::builder().assets(folder.options()).build().unwrap());
    let loaded = first.world().assets().load_now::<Text>("a.txt").unwrap();
    let loading = first.world().assets().load::<Text>("b.txt");
    assert!(second.world().assets().get::<Text>("a.txt").is_none());
    assert!(second.world().assets().wait(&loading).is_err());
    drop(first);
    assert_eq!((loaded.state(), code(&loading)), (LoadState::Released, Some(Code::LOAD_ABANDONED)));
}

#[test]
fn a_bad_option_fails_the_build() {
    let built = App::builder().assets(AssetOptions::new().unload_delay(-1.0)).build();
    assert_eq!(built.err().unwrap().code(), Code::BAD_ASSET_OPTION);
}
