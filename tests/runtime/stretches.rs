//! Script order holds however long the stretches of one type are, which decides how they are called.

use ignifx::prelude::*;
use ignifx_tests::{Log, run, seeded};
use proptest::collection::vec;
use proptest::prelude::*;

#[script]
struct Counter<const KIND: u8> {
    number: usize,
    panics: bool,
    log: Log,
}

#[script]
impl<const KIND: u8> Counter<KIND> {
    fn update(&mut self, cx: &mut Ctx) {
        let is_busy = cx.get::<Self>().is_none() && cx.get_mut::<Self>().is_none();
        self.log.push(format!("{} {is_busy}", self.number));
        if self.panics {
            std::panic::resume_unwind(Box::new("no luck"));
        }
    }
}

/// Stretches to add, each a type and a length; then a step for destroying, and one for disabling.
type Round = (Vec<(bool, usize)>, usize, usize);

fn rounds() -> impl Strategy<Value = Vec<Round>> {
    vec((vec((any::<bool>(), 1_usize..12), 0..6), 1_usize..6, 2_usize..9), 1..6)
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn each_live_script_is_called_once_in_creation_order(rounds in rounds()) {
        let log = Log::default();
        let mut app = App::builder().failure_limit(0).build().unwrap();
        let (mut scripts, mut made) = (Vec::new(), 0);
        for (stretches, destroyed, disabled) in rounds {
            let world = app.world_mut();
            for is_first in stretches.iter().flat_map(|&(kind, length)| vec![kind; length]) {
                let (entity, number, panics, log) = (world.spawn(""), made, made % 7 == 3, log.clone());
                let id = match is_first {
                    true => world.add(entity, Counter::<0> { number, panics, log }).unwrap().id(),
                    false => world.add(entity, Counter::<1> { number, panics, log }).unwrap().id(),
                };
                scripts.push((number, id));
                made += 1;
            }
            scripts.iter().skip(2).step_by(destroyed).for_each(|it| world.destroy_component(it.1));
            scripts.retain(|it| !world.is_destroyed(it.1));
            scripts.iter().for_each(|it| world.set_enabled(it.1, it.0 % disabled != 1).unwrap());

            let live = scripts.iter().filter(|it| it.0 % disabled != 1);
            let expected: Vec<String> = live.map(|it| format!("{} true", it.0)).collect();
            // The second frame follows the flush, and so any compaction.
            for _ in 0..2 {
                run(&mut app, 1);
                prop_assert_eq!(&log.take(), &expected);
                prop_assert_eq!(app.world().frame_stats().scripts_updated as usize, expected.len());
            }
        }
    }
}
