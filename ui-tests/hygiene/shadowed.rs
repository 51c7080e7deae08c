//! Every name that generated code might be tempted to use means something else here.

#![allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]

struct Option;
struct Result;
struct Some;
struct None;
struct Ok;
struct Err;
struct Vec;
struct Box;
struct Default;
struct Schema;
struct Value;
struct Kind;
struct Range;
struct bool;
struct usize;
struct str;
struct f64;
mod core {}
mod std {}
mod inventory {}
const value: () = ();
const index: () = ();
const cx: () = ();
const info: () = ();

macro_rules! panic {
    () => {};
}

#[derive(ignifx::Field)]
enum Mood {
    Some,
    None,
    Ok,
    Err,
}

#[derive(ignifx::Field)]
struct Record {
    mood: Mood,
}

#[ignifx::component]
struct Component;

const LIMIT: u32 = 9;

#[ignifx::script(type_id = "shadowed/Script", requires(Component))]
struct Script {
    #[field(default = 1, max = LIMIT)]
    value: u32,
    #[field]
    index: Record,
}

#[ignifx::script]
impl Script {
    fn update(&mut self) {
        self.value += 1;
    }

    // Inherent items win over those of traits, unless generated code names the trait.
    fn default() {}
    fn schema(&self) {}
    fn invoke(&self) {}
    fn validate(&self) {}
    const INFO: () = ();
    const SCHEMA: () = ();
    const CALLBACKS: () = ();
}

#[test]
fn generated_code_ignores_the_users_names() {
    let script = <Script as ::std::default::Default>::default();
    assert_eq!(crate::after_a_frame(script, |script| script.value), 2);
}
