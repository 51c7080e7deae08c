//! The many ways to write an impl block.

use ignifx::prelude::*;

use crate::{after_a_frame, run};

#[test]
fn cfg_applies_to_callbacks() {
    #[script]
    struct Mode(u32);
    #[script]
    impl Mode {
        #[cfg(false)]
        fn start(&mut self, _: Missing) {}
        #[cfg(false)]
        fn update(&mut self) {
            self.0 = 1;
        }
        #[cfg(true)]
        fn update(&mut self) {
            self.0 = 2;
        }
        #[cfg(false)]
        async fn late_update(self) {}
        #[cfg_attr(true, cfg(false))]
        fn awake(&mut self) {}
    }
    assert_eq!(Mode::CALLBACKS, Callbacks::UPDATE);
    assert_eq!(after_a_frame(Mode::default(), |mode| mode.0), 2);
}

#[test]
fn arguments_may_be_aliases_and_have_lifetimes() {
    type Context<'w> = Ctx<'w>;
    type Seconds = f32;
    type Touch = Contact;

    #[script]
    struct Timer(Seconds);
    #[script]
    #[allow(clippy::needless_lifetimes, clippy::needless_arbitrary_self_type)]
    impl Timer {
        fn start<'a>(self: &mut Self, _cx: &'a Context<'_>) -> Result<(), std::fmt::Error> {
            self.0 = 1.0;
            Ok(())
        }
        pub fn update(&mut self, _cx: &mut Context, mut dt: Seconds) {
            dt *= 2.0;
            self.0 += dt;
        }
        fn late_update(&mut self, dt: Seconds) {
            self.0 += dt;
        }
        fn on_trigger_enter(&self, _ctx: &Context, _contact: &Touch) {}
        fn on_trigger_stay(&self, _contact: &Touch) {}
        fn on_trigger_exit(&self, &Contact { other: _, .. }: &ignifx::Contact) {}
    }
    assert_eq!(after_a_frame(Timer::default(), |timer| timer.0), 1.1875);
}

#[test]
fn a_per_frame_callback_may_take_only_its_transform() {
    #[script]
    struct Riser;
    #[script]
    impl Riser {
        fn update(&self, transform: &mut Transform, dt: f32) {
            transform.local_position.y += dt;
        }
        fn late_update(&self, cx: &mut Ctx) {
            cx.transform_mut().local_position.y *= 2.0;
        }
    }
    let (app, entity) = run(Riser);
    assert_eq!(app.world().transform(entity).unwrap().local_position.y, 0.125);
    assert_eq!(Riser::INFO.local_callbacks, Callbacks::UPDATE);
}

#[test]
fn helpers_may_have_names_like_callbacks() {
    #[script]
    struct Door(u32);
    #[script]
    impl Door {
        fn update(&mut self) {
            self.on_update();
        }
        fn on_update(&mut self) {
            self.0 += 1;
        }
        pub fn wake(&mut self) {
            self.0 += 10;
        }
        fn destroy(&mut self) {
            self.0 += 100;
        }
        fn update_lock(&mut self) {
            self.0 += 1000;
        }
        fn updated(&self) -> bool {
            self.0 > 0
        }
    }
    impl Door {
        fn on_create(&mut self) {
            self.wake();
            self.destroy();
            self.update_lock();
        }
    }
    let mut door = Door::default();
    door.on_create();
    assert_eq!(after_a_frame(door, |door| (door.0, door.updated())), (1111, true));
}

#[test]
fn other_members_of_the_block_pass_through() {
    macro_rules! getter {
        ($name:ident) => {
            fn $name(&self) -> u32 {
                Self::ANSWER
            }
        };
    }
    #[script]
    struct Oracle;
    #[script]
    impl Oracle {
        #![allow(clippy::unused_self)]

        const ANSWER: u32 = 42;
        getter!(answer);
    }
    assert_eq!((Oracle.answer(), Oracle::CALLBACKS), (42, Callbacks::empty()));
}

#[test]
fn a_helper_may_have_a_callbacks_name_in_a_trait() {
    trait Animated {
        fn update(&self) -> u32 {
            1
        }
    }

    #[state]
    struct Title;
    impl Animated for Title {}

    #[state]
    struct Level;
    #[state]
    impl Level {}
    impl Animated for Level {}
    assert_eq!((Title.update(), Level::update(&Level)), (1, 1));
    assert_eq!(Title::CALLBACKS | Level::CALLBACKS, Callbacks::empty());
}
