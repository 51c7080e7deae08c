use ignifx::prelude::*;

#[component]
struct Laps {
    times: [std::time::Instant; 64],
}

fn main() {}
