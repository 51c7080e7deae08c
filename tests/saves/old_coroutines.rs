//! Stored saves of coroutines whose code has changed since.

use ignifx::capture::{ChangeKind, Data};
use ignifx::prelude::*;
use ignifx_tests::run;

use crate::fixture::{bodies, folder, written_like};
use crate::forging::in_version_1;

macro_rules! build {
    ($module:ident $this:ident $body:tt) => {
        #[allow(dead_code, reason = "only a load starts the later ones")]
        mod $module {
            use ignifx::prelude::*;

            #[script(register = false, type_id = "fixture/Bell")]
            pub struct Bell {
                pub rung: Vec<u32>,
            }

            #[script]
            impl Bell {
                coroutine!(pub fn ring(&mut $this, _from: u32) $body);
            }
        }
    };
}

#[rustfmt::skip]
build!(first self { yield checkpoint("tower"); for at in 0..3 { self.rung.push(at); yield; } });
#[rustfmt::skip]
build!(second self { yield checkpoint("tower"); for at in 0..3 { self.rung.push(at); yield wait_seconds(0.0); } });
#[rustfmt::skip]
build!(third self { self.rung.push(9); for hour in 0..4 { self.rung.push(hour); yield wait_seconds(0.0); self.rung.push(8); } });

fn loaded<T: Component>(save: &[u8]) -> (App, Vec<ChangeKind>) {
    let mut app = App::builder().strict().register::<T>().build().unwrap();
    let report = app.load_from_bytes(save, Default::default()).unwrap();
    (app, report.changes.iter().map(|change| change.kind).collect())
}

fn ringing() -> Vec<u8> {
    let mut app = App::builder().register::<first::Bell>().build().unwrap();
    let tower = app.world_mut().spawn("Tower");
    let bell = app.world_mut().add(tower, first::Bell::default()).unwrap();
    app.coroutines().start_on(bell, first::Bell::ring(0)).unwrap();
    run(&mut app, 1);
    app.save_to_bytes().unwrap()
}

/// This holds the hashes of outlines still: with others, no statement would find its counterpart.
#[test]
fn a_stored_outline_is_aligned_with_later_code() {
    let (mut between, _) = loaded::<second::Bell>(&ringing());
    let save = written_like("outlines-2.save", &between.save_to_bytes().unwrap());
    let outline = |save: &[u8]| bodies(save).next().unwrap().get("sources").cloned().unwrap();
    assert_eq!(outline(&save), outline(&between.save_to_bytes().unwrap()));

    let (mut app, changes) = loaded::<third::Bell>(&save);
    run(&mut app, 9);
    assert_eq!(changes, []);
    assert_eq!(app.world().single::<third::Bell>().unwrap().rung, [0, 1, 8, 2, 8, 3, 8]);
}

#[test]
fn one_of_version_1_starts_over_if_its_yields_have_changed() {
    fn forge(data: &mut Data) -> usize {
        match data {
            Data::Record(fields) => fields
                .iter_mut()
                .map(|(key, value)| match &**key {
                    "fingerprint" => usize::from(std::mem::replace(value, Data::Int(1)) != *value),
                    _ => forge(value),
                })
                .sum(),
            Data::List(items) => items.iter_mut().map(forge).sum(),
            _ => 0,
        }
    }
    let save = std::fs::read(folder().join("dead-signals-1.save")).unwrap();
    let mut body = bodies(&save).next().unwrap();
    assert!(forge(&mut body) > 0);
    let mut app = crate::dead_signals::game(App::builder()).build().unwrap();
    let changes = app.load_from_bytes(&in_version_1(&body), Default::default()).unwrap().changes;
    assert!(!changes.is_empty());
    assert!(changes.iter().all(|it| it.kind == ChangeKind::CoroutineRestarted), "{changes:?}");
}
