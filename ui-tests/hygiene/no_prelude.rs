#![no_implicit_prelude]

#[derive(::ignifx::Field)]
enum Gait {
    Walk,
    Run,
}

#[derive(::ignifx::Field)]
struct Metres(f32);

#[derive(::ignifx::Field)]
struct Stride {
    gait: Gait,
    length: Metres,
}

trait Damageable {}

#[::ignifx::component(implements(Damageable))]
struct Health;

impl Damageable for Health {}

#[::ignifx::resource]
struct Score;

type Seconds = f32;

const STEPS: u32 = 1;

#[::ignifx::script(type_id = "no-prelude/Walker", requires(Health), schema_version = 2, migrate = migrate)]
struct Walker {
    #[field(default = STEPS, min = 1, max = 9, step = 1, alias = "paces")]
    steps: u32,
    #[field(default = "Anon")]
    name: ::std::string::String,
    #[field]
    stride: Stride,
    #[field(serde)]
    seed: u64,
    tired: bool,
}

fn migrate(_: u32, _: &mut ::ignifx::Props) {}

#[::ignifx::script]
impl Walker {
    fn update(&mut self, _: &mut ::ignifx::Ctx, _: Seconds) -> ::ignifx::Result {
        (self.steps, self.tired) = (self.steps + 1, !self.tired);
        ::std::result::Result::Ok(())
    }
}

#[::core::prelude::v1::test]
fn generated_code_needs_no_prelude() {
    let walker = <Walker as ::std::default::Default>::default();
    ::std::assert_eq!(crate::after_a_frame(walker, |walker| walker.steps), 2);
}
