use ignifx::prelude::*;

#[script]
struct Door;

#[script]
impl Door {
    coroutine!(
        fn open(&mut self) {}
    );
}

#[script]
struct Guard;

#[script]
impl Guard {
    coroutine!(
        fn leave(&mut self, cx: &mut Ctx) -> Result {
            let door = cx.single_mut::<Door>()?;
            yield door.open();
            cx.destroy_entity();
            Ok(())
        }
    );
}

fn main() {}
