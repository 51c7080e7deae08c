use ignifx::prelude::*;

coroutine!(
    fn run(counts: Vec<u32>) {
        for count in counts.iter().scan(0, |sum, count| Some(*sum + count)) {
            yield;
            println!("{count}");
        }
    }
);

fn main() {}
