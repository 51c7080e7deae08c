//! A loop goes on from the item that it had got to.

use std::collections::{BTreeMap, VecDeque};

use ignifx::prelude::*;

use super::{Bard, notes_of};

/// Each head is run with a yield in the loop, and without.
macro_rules! loops {
    ($($name:ident: $($head:expr),+;)*) => {$(
        #[test]
        fn $name() {
            coroutine!(
                #[saved]
                fn walk(bard: &mut Bard) {
                    $(for item in $head {
                        yield;
                        bard.notes.push(format!("{item:?}"));
                    })+
                }
            );
            let mut expected = Vec::new();
            $(for item in $head {
                expected.push(format!("{item:?}"));
            })+
            assert_eq!(notes_of!(expected.len() + 2, walk()), expected);
        }
    )*};
}

fn words() -> Vec<String> {
    ["a", "b", "c"].map(str::to_owned).into()
}

const TIPS: &[&str] = &["jump", "duck"];
const GRID: [[u8; 2]; 2] = [[1, 2], [3, 4]];

loops! {
    constants: TIPS, &GRID[1], TIPS.iter().enumerate().cycle().take(3), "a b".split(' ').rev(), "é!".chars().cycle().take(3);
    closures: (0..7).filter(|it| it % 3 == 0).map(f64::from), (1..).map(|it| it * it).skip(1).take(2), (1..4).flat_map(|it| 1..it);
    copies: words().iter().rev(), words().windows(2), &BTreeMap::from([(2, "b")]), words().iter().cycle().zip(0..4);
    joined: words().iter().zip(std::iter::repeat(1)), TIPS.iter().copied().chain(std::iter::once("run"));
    far_apart: (0..u64::MAX).skip(1).step_by(1 << 50).take(2), (0..2).cycle().skip(5).take(1);
    ranges: 0..2, 254..=255_u8, 'x'..='y', (7..).take(2);
    arrays_and_vecs: ["a", "b", "c"], [Vec3::X], words(), [words(), Vec::new()];
    collections: VecDeque::from([3, 1]), BTreeMap::from([(2, "b"), (1, "a")]);
    reversed: (0..3).rev(), (1..=3).rev().step_by(2), (0..8).step_by(3).rev(), (0..7).step_by(3).rev();
    numbered: words().into_iter().enumerate().rev(), [4, 5, 6].into_iter().enumerate().skip(1);
    combined: (0..2).chain([7]).zip(words()), (0..2).cycle().take(3), (0..9).zip((5..7).rev());
}

#[test]
fn nested_loops_keep_shadowed_locals_and_values_in_mid_expression() {
    coroutine!(
        #[saved]
        fn sum(bard: &mut Bard, mut total: u32) {
            for step in 1..3 {
                let step = step * 10;
                for step in [step, step + 1] {
                    total = total * 2 + step + yield Bard::count("tick", 1);
                }
                total += step;
            }
            bard.notes.push(total.to_string());
        }
    );
    assert_eq!(notes_of!(6, sum(1)).last().unwrap(), "276");
}
