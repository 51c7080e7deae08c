//! A sergeant calls each soldier that a query finds.
use ignifx::prelude::*;

#[component]
#[derive(Clone, Capture)]
pub struct Soldier {
    #[field]
    rank: u32,
}

#[script]
pub struct Sergeant {}

#[script]
impl Sergeant {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::call_roll());
    }

    coroutine!(
        fn call_roll(&mut self, cx: &mut Ctx) {
            let mut present = 0;
            for (entity, soldier) in cx.query::<Soldier>() {
                println!("{}, rank {}: here!", cx.name(entity).unwrap(), soldier.rank);
                present += 1;
                yield wait_seconds(0.3);
            }
            println!("{present} present");
        }
    );
}

pub fn setup(world: &mut World) {
    for (rank, name) in (1..).zip(["Ames", "Boyd", "Cruz"]) {
        let entity = world.spawn(name);
        world.add(entity, Soldier { rank }).unwrap();
    }
    let sergeant = world.spawn("Sergeant");
    world.add(sergeant, Sergeant {}).unwrap();
}
