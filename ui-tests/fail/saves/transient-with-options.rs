use ignifx::prelude::*;

#[component]
pub struct Guard {
    #[transient(3)]
    pub alertness: u32,
}

fn main() {}
