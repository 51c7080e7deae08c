use std::fmt::Display;
use std::marker::PhantomData;

use ignifx::prelude::*;

use crate::{after_a_frame, run};

struct NoTraits;

trait Sizeable {
    fn size(&self) -> usize;
}

#[script(implements(Sizeable))]
struct Pool<T, Tag = NoTraits, const N: usize = 2>
where
    T: Clone,
{
    #[field]
    items: Vec<T>,
    #[field(default = [1.0; N], min = 0.0, max = N)]
    weights: [f32; N],
    #[field]
    next: ComponentRef<Self>,
    tag: PhantomData<Tag>,
}

#[script]
impl<T: Clone + Field, Tag, const N: usize> Pool<T, Tag, N> {
    fn update(&mut self) {
        self.items.push(T::initial());
    }
}

impl<T: Clone, Tag, const N: usize> Sizeable for Pool<T, Tag, N> {
    fn size(&self) -> usize {
        self.items.len()
    }
}

#[test]
fn a_generic_script_needs_only_the_bounds_that_its_fields_need() {
    let (app, entity) = run(Pool::<u8>::default());
    assert_eq!(app.world().get::<dyn Sizeable>(entity).unwrap().size(), 1);
    assert!(Pool::<u8> { weights: [0.0, 2.5], ..Default::default() }.validate().is_err());
}

#[test]
fn each_instantiation_is_registered_under_an_id_of_its_own() {
    let builder = || App::builder().register_as::<Pool<u8>>("generics/Bytes");
    assert!(builder().register_as::<Pool<f32>>("generics/Floats").build().is_ok());
    assert!(builder().register_as::<Pool<f32>>("generics/Bytes").build().is_err());
}

#[test]
fn a_generic_component_keeps_its_callbacks() {
    #[component]
    struct Label<T: Display> {
        #[field]
        value: T,
        text: String,
    }
    #[component]
    impl<U: Field> Label<U>
    where
        U: std::fmt::Display,
    {
        fn on_attach(&mut self) {
            self.text = self.value.to_string();
        }
    }
    let label = Label { value: 7, ..Default::default() };
    assert_eq!(after_a_frame(label, |label| label.text.clone()), "7");
}

#[test]
fn a_resource_a_wrapper_and_a_recursive_record_can_be_generic() {
    #[derive(Field)]
    struct Wrapper<T>(T);
    #[derive(Field)]
    struct Tree<T> {
        value: T,
        children: Vec<Tree<T>>,
    }
    #[resource]
    struct Forest<T> {
        #[field]
        root: Tree<Wrapper<T>>,
    }
    assert_eq!(App::headless().world().resource::<Forest<i32>>().root.value.0, 0);
}
