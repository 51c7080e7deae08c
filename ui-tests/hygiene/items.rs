//! The many ways to write a struct.

use ignifx::prelude::*;

use crate::{after_a_frame, run};

fn keys<T: Component>() -> Vec<&'static str> {
    T::INFO.schema.fields.iter().map(|field| field.key).collect()
}

#[test]
fn raw_identifiers_lose_their_prefix() {
    #[derive(Field)]
    #[allow(non_camel_case_types)]
    enum Keyword {
        r#loop,
    }
    #[script(type_id = "items/Raw")]
    #[allow(non_camel_case_types)]
    struct r#struct {
        #[field]
        r#type: Keyword,
        r#move: u32,
    }
    #[script]
    impl r#struct {
        fn r#update(&mut self) {
            self.r#move += 1;
        }
    }
    assert_eq!((r#struct::INFO.name, keys::<r#struct>()), ("struct", vec!["type"]));
    assert_eq!(r#struct::default().field("type").unwrap().as_str(), Some("loop"));
    assert_eq!(after_a_frame(r#struct::default(), |it| it.r#move), 1);
}

#[test]
fn unit_and_tuple_structs_are_components() {
    #[component]
    struct Marker;
    #[component(requires(Marker))]
    struct Score(#[field(rename = "points", default = 3)] u32, #[init(true)] bool);

    assert_eq!((keys::<Marker>(), keys::<Score>()), (vec![], vec!["points"]));
    let (app, entity) = run(Score::default());
    assert!(app.world().has::<Marker>(entity));
    assert!(matches!(app.world().get(entity), Some(Score(3, true))));
}

#[test]
fn cfg_and_cfg_attr_apply_to_fields_and_variants() {
    #[derive(Field)]
    enum Quality {
        #[cfg(false)]
        Debug(Missing),
        Low,
    }
    #[component]
    struct Overlay {
        #[cfg(false)]
        #[field(nonsense)]
        enabled: Missing,
        #[cfg(false)]
        #[field]
        size: u32,
        #[cfg(true)]
        #[cfg_attr(true, field(default = 2.0))]
        size: f32,
        #[cfg_attr(false, field)]
        frames: u32,
        #[field]
        quality: Quality,
    }
    let overlay = Overlay::default();
    assert_eq!(keys::<Overlay>(), ["size", "quality"]);
    assert_eq!((overlay.field_at(0), overlay.frames), (Some(2.0_f32.into()), 0));
}

#[test]
fn other_derives_work_on_either_side() {
    #[derive(Clone, Debug)]
    #[component]
    #[derive(Default, PartialEq, serde::Serialize)]
    #[serde(rename_all = "UPPERCASE")]
    #[repr(C)]
    struct Health {
        #[serde(rename = "hp")]
        #[field(default = 100)]
        hit_points: i32,
    }
    assert_eq!(Health::default().clone(), Health { hit_points: 100 });
}

#[test]
fn types_in_functions_and_ids_that_differ_in_punctuation_are_all_registered() {
    #[component(type_id = "items/A-B")]
    struct Dash;
    #[component(type_id = "items/A_B")]
    struct Underscore;
    #[component(type_id = "items_A/B")]
    struct Moved;
    #[component(type_id = "items/A-B", register = false)]
    struct Unregistered;

    assert!(App::builder().build().is_ok());
    let taken = App::builder().register_as::<Unregistered>("items/A_B").build();
    assert_eq!(taken.err().map(|error| error.code().number()), Some(203));
}

#[test]
fn shared_and_private_requirements_are_no_cycle() {
    #[component]
    struct Body;
    #[component(requires(Body))]
    struct Legs;
    #[component(requires(Body))]
    struct Arms;
    #[component(requires(Legs, Arms))]
    pub struct Player;

    let (app, entity) = run(Player);
    assert_eq!(app.world().components::<Body>(entity).count(), 1);
}

#[test]
fn deprecated_fields_and_types_warn_only_where_they_are_used() {
    #[component]
    struct Old {
        #[deprecated]
        #[field]
        speed: f32,
    }
    assert_eq!(keys::<Old>(), ["speed"]);
}

macro_rules! counter {
    ($(#[$meta:meta])* $name:ident, $id:literal, $field:ident: $type:ty = $start:expr, $needs:ty, $dt:ty, $member:item) => {
        #[script(type_id = $id, requires($needs))]
        $(#[$meta])*
        struct $name {
            #[field(default = $start, min = $start)]
            $field: $type,
        }

        #[script]
        impl $name {
            fn update(&mut self, _cx: &mut Ctx, dt: $dt) -> Result {
                self.$field += dt;
                Ok(())
            }

            $member
        }
    };
}

macro_rules! annotate {
    ($($item:item)*) => { $(#[script] $item)* };
}

#[test]
fn macro_rules_can_declare_scripts() {
    #[component]
    struct Clock;
    counter!(#[derive(Debug, Default)] Timer, "items/Timer", seconds: f32 = 1.0 + 1.0, Clock, f32, fn start(&mut self) {
        self.seconds *= 2.0;
    });
    annotate! {
        struct Flag { #[field] raised: bool }
        impl Flag { fn awake(&mut self) { self.raised = true; } }
    }
    assert_eq!(after_a_frame(Timer::default(), |timer| timer.seconds), 4.0625);
    assert!(after_a_frame(Flag::default(), |flag| flag.raised));
}

#[test]
fn an_array_default_may_be_made_of_constants() {
    const TOP: f32 = 5.0;

    #[component]
    struct Engine {
        #[field(default = [TOP / 2.0, TOP], max = TOP)]
        gears: [f32; 2],
        #[field(default = [TOP; 3], min = 1)]
        limits: [f32; 3],
    }
    let Engine { gears, limits } = Engine::default();
    assert_eq!((gears, limits), ([2.5, 5.0], [5.0; 3]));
}
