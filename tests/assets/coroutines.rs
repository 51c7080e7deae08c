use ignifx::prelude::*;
use ignifx_tests::{Log, run};

use crate::fixture::*;

#[script]
struct Reader {
    log: Log,
    kept: Asset<Text>,
}

#[script]
impl Reader {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::read());
    }

    coroutine!(
        fn read(&mut self, cx: &mut Ctx) -> Result {
            let first = (yield cx.assets().load::<Text>("a.txt"))?;
            self.log.push(format!("{} in frame {}", text(&first), cx.time().frame_count()));
            self.kept = cx.assets().load("b.txt");
            (yield &self.kept)?;
            self.log.push(text(&self.kept));
            let batch = (yield cx.assets().load_all(["a.txt", "c.txt"])?)?;
            self.log.push(batch.assets().len());
            let missing = yield cx.assets().load_any("missing.txt")?;
            self.log.push(missing.unwrap_err().code());
            Ok(())
        }
    );
}

#[test]
fn yielding_a_load_gives_its_result_in_the_frame_of_its_delivery() {
    let (folder, log) =
        (Folder::new(&[("a.txt", "a"), ("b.txt", "b"), ("c.txt", "c")]), Log::default());
    let mut app = log.failures().assets(folder.options()).build().unwrap();
    let entity = app.world_mut().spawn("Reader");
    app.world_mut().add(entity, Reader { log: log.clone(), ..Default::default() }).unwrap();
    run(&mut app, 5);
    assert_eq!(log.take(), ["a in frame 2", "b", "2", "IGX-0505"]);
}

#[test]
fn a_load_that_only_a_stopped_coroutine_wanted_is_cancelled() {
    let folder = Folder::new(&[("a.probed", "a")]);
    let mut app = App::builder().assets(folder.options().workers(0)).build().unwrap();
    coroutine!(
        fn fetch(world: &mut World) {
            let _ = yield world.assets().load::<Probed>("a.probed");
        }
    );
    let handle = app.world_mut().coroutines().start(fetch());
    handle.stop(app.world_mut());
    run(&mut app, 2);
    assert!(folder.probe.log().is_empty());
}
