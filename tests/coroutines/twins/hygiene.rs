//! Bodies that a macro writes, in which its names and its caller's are spelt alike.

use super::harness::*;

macro_rules! lowered {
    ($($body:tt)*) => {
        coroutine!(fn lowered(_door: &mut Door) -> Option<u32> { $($body)* None });
    };
}

macro_rules! native {
    ($($body:tt)*) => {
        async fn native(_door: &mut Door) -> Option<u32> { $($body)* None }
    };
}

/// `$write` takes the macro to declare the body with, and the tokens that wait for a frame.
macro_rules! compare {
    ($write:ident, $($arguments:tt)*) => {
        $write!(lowered, [yield], $($arguments)*);
        $write!(native, [echo(()).await], $($arguments)*);
        compare(|| lowered().boxed(), |door| Box::pin(native(door)), true);
    };
}

#[test]
fn variables_of_one_spelling_stay_apart() {
    macro_rules! write {
        ($declare:ident, [$($wait:tt)*], $theirs:ident, $text:literal) => {
            $declare! {
                let x = Guard(1);
                let $theirs = Guard(2);
                $($wait)*;
                log(format!("{x:?}"));
                log(format!($text));
                $($wait)*;
                eat(x);
                $($wait)*;
                let (mut x, $theirs) = (Guard(3), Guard(4));
                $($wait)*;
                x.touch();
                x = Guard(5);
                $($wait)*;
                log(x.into_id());
                $($wait)*;
                $theirs.touch();
            }
        };
    }
    compare!(write, x, "{x:?}");
}

#[test]
fn the_callers_name_may_be_no_variable() {
    fn x() {}
    macro_rules! write {
        ($declare:ident, [$($wait:tt)*], $theirs:ident) => {
            $declare! {
                let x = Guard(1);
                x.touch();
                eat($theirs);
                $($wait)*;
                log("last");
            }
        };
    }
    compare!(write, x);
}

#[test]
fn labels_of_one_spelling_stay_apart() {
    macro_rules! write {
        ($declare:ident, [$($wait:tt)*], $theirs:lifetime) => {
            $declare! {
                $theirs: for round in 0..3 {
                    let _outer = Guard(1);
                    'again: for step in 0..3 {
                        $($wait)*;
                        log((round, step));
                        if flip() {
                            continue $theirs;
                        }
                        if flip() {
                            break 'again;
                        }
                    }
                    'again: for step in 0..2 {
                        if flip() {
                            break $theirs;
                        }
                        if step == 0 {
                            continue 'again;
                        }
                        log("once");
                    }
                }
            }
        };
    }
    compare!(write, 'again);
}
