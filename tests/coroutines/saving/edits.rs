//! Where a coroutine goes on after each kind of edit to its body.

use super::patches::{builds, played, reports, saved_after};

/// Saves the old body after so many frames, and plays the new one to its end. `n` is 1.
macro_rules! edits {
    ($this:ident $cx:ident $n:ident $($test:ident $frames:literal $old:tt => $new:tt $played:literal)*) => {$(
        mod $test {
            super::builds! {
                old { coroutine!(pub fn act(&mut $this, $cx: &mut Ctx, $n: u32) $old); }
                new { coroutine!(pub fn act(&mut $this, $cx: &mut Ctx, $n: u32) $new); }
            }

            #[test]
            fn goes_on() {
                let save = super::saved_after($frames, old::Guide::act(1));
                assert_eq!(super::played::<new::Guide>(&save), $played);
            }

            #[test]
            fn is_foreseen() {
                let [real, foreseen] = super::reports::<_, new::Guide, _>(|| old::Guide::act(1));
                // A manifest also knows the yields of the branches that this run does not take.
                let has_branches = ["if ", "match "].iter().any(|it| stringify!($old).contains(it));
                assert!(real.is_subset(&foreseen), "{real:#?}\n{foreseen:#?}");
                assert!(has_branches || real == foreseen, "{real:#?}\n{foreseen:#?}");
            }
        }
    )*};
}

#[rustfmt::skip]
edits! { self cx n
    later_typo_fixed 0
        { note(cx, "pay"); yield say("Hello"); yield say("Godbye"); } =>
        { note(cx, "pay"); yield say("Hello"); yield say("Goodbye"); }
        "pay, Hello, Goodbye"
    lines_added_and_removed_on_both_sides 2
        { yield say("a"); note(cx, "pay"); yield say("b"); yield say("c"); yield say("d"); } =>
        { yield say("x"); yield; note(cx, "pay"); yield say("b"); yield say("d"); yield say("y"); }
        "a, pay, b, d, y"
    all_translated 2
        { yield say("one"); yield say("two"); yield say("three"); } =>
        { yield say("eins"); yield say("zwei"); yield say("drei"); }
        "one, two, drei"
    own_typo_fixed_beside_new_lines 0
        { yield say("The bridge is out, take the river pth"); note(cx, "end"); } =>
        { yield say("Wait!"); yield say("The bridge is out, take the river path"); yield say("Hurry"); note(cx, "end"); }
        "The bridge is out, take the river pth, Hurry, end"
    line_added_after_a_wait_that_looks_like_others 0
        { note(cx, "a"); yield; note(cx, "b"); yield; } =>
        { note(cx, "a"); yield; note(cx, "new"); yield; note(cx, "b"); yield; }
        "a, new, b"
    wrapped_in_branches 0
        { note(cx, "pay"); yield say("a"); note(cx, "b"); note(cx, "c"); } =>
        { if n > 0 { note(cx, "pay"); yield say("a"); } if n > 5 { note(cx, "b"); } note(cx, "c"); }
        "pay, a, c"
    retimed 0
        { note(cx, "pay"); yield wait_seconds(0.1); note(cx, "a"); yield wait_seconds(0.2); } =>
        { note(cx, "pay"); yield wait_seconds(0.2); note(cx, "a"); yield wait_seconds(0.1); }
        "pay, a"
    wait_replaced 0
        { note(cx, "pay"); yield wait_seconds(1000.0); let now = cx.time().frame_count(); note(cx, now); } =>
        { note(cx, "pay"); yield wait_until(|| cx.time().frame_count() == 5); let now = cx.time().frame_count(); note(cx, now); }
        "pay, 5"
    wait_raced_with_another 0
        { note(cx, "pay"); yield wait_seconds(1000.0); note(cx, "on"); } =>
        { note(cx, "pay"); yield first_of((wait_seconds(1000.0), say("skip"))); note(cx, "on"); }
        "pay, skip, on"
    wait_replaced_by_one_that_needs_a_variable 0
        { note(cx, "pay"); yield wait_fixed_update(); note(cx, "on"); } =>
        { note(cx, "pay"); yield say(&n.to_string()); note(cx, "on"); }
        "pay, 1, on"
    wait_replaced_by_one_that_needs_a_constant_and_a_text 0
        { let name = n.to_string(); yield wait_seconds(1000.0); note(cx, name); } =>
        { let title = "Sir"; let name = n.to_string(); yield say(&format!("{title} {name}")); note(cx, name); }
        "Sir 1, 1"
    wait_replaced_by_one_that_needs_a_variable_that_is_not_saved 0
        { note(cx, "pay"); yield wait_fixed_update(); note(cx, "on"); } =>
        { let name = n.to_string(); note(cx, "pay"); yield say(&name); note(cx, "on"); }
        "pay, on | Adjusted"
    reward_and_wait_moved_into_a_sub_coroutine 0
        { note(cx, "lock"); note(cx, 100); self.level += 1; yield wait_seconds(0.1); note(cx, "end"); } =>
        { note(cx, "lock"); yield say("100"); note(cx, "end"); }
        "lock, 100, end | Adjusted"
    reward_rewritten_and_moved_past_the_yield 0
        { note(cx, "lock"); self.level += 1; yield say("a"); note(cx, "end"); } =>
        { note(cx, "lock"); yield say("a"); self.level = self.level.saturating_add(1); note(cx, "end"); }
        "lock, a, end | Adjusted"
    own_yield_removed 2
        { yield say("a"); yield say("b"); note(cx, "c"); yield say("d"); } =>
        { yield say("a"); note(cx, "c"); yield say("d"); }
        "a, b, c, d | Adjusted"
    own_yield_removed_after_one_that_is_unwrapped 2
        { (yield try_say("a")).unwrap(); yield say("b"); note(cx, "pay"); yield say("c"); } =>
        { (yield try_say("a")).unwrap(); note(cx, "pay"); yield say("c"); }
        "a, b, pay, c | Adjusted"
    own_yield_removed_after_one_that_is_bound_to_nothing 2
        { let _ = yield try_say("a"); yield say("b"); note(cx, "pay"); yield say("c"); } =>
        { let _ = yield try_say("a"); note(cx, "pay"); yield say("c"); }
        "a, b, pay, c | Adjusted"
    own_yield_removed_after_one_that_is_assigned_to_nothing 2
        { _ = yield try_say("a"); yield say("b"); note(cx, "pay"); yield say("c"); } =>
        { _ = yield try_say("a"); note(cx, "pay"); yield say("c"); }
        "a, b, pay, c | Adjusted"

    locals_renamed_and_removed 1
        { let (a, gone) = (n + 1, n + 2); let mut sum = a; for i in 0..3 { sum += i; yield; note(cx, format!("{i}:{sum}")); } note(cx, a + gone); } =>
        { let (b, _gone) = (n + 1, n + 2); let mut total = b; for k in 0..3 { total += k; yield; note(cx, format!("{k}:{total}")); } note(cx, b); }
        "0:2, 1:3, 2:5, 2"
    local_removed 0
        { let a = n + 1; let b = n * 9; note(cx, "pay"); yield; note(cx, a + b); } =>
        { let b = n * 9; note(cx, "pay"); yield; note(cx, b); }
        "pay, 9"
    declarations_swapped 0
        { let mut hits = 0; let mut misses = 0; hits += 5; misses += 1; yield; note(cx, hits - misses); } =>
        { let mut misses = 0; let mut hits = 0; hits += 5; misses += 1; yield; note(cx, hits - misses); }
        "4"
    constants_added_and_changed 0
        { let (base, title) = (10, "Sir"); note(cx, "pay"); yield; note(cx, format!("{title} {base}")); } =>
        { let (base, title) = (20, "Dame"); let bonus = base / 4; note(cx, "pay"); yield; note(cx, format!("{title} {}", base + bonus)); }
        "pay, Dame 25"
    counter_added 0
        { note(cx, "pay"); yield; } =>
        { let mut count = 3; note(cx, "pay"); yield; count += 1; note(cx, count); }
        "pay, 4 | Adjusted"
    local_from_the_script_added 0
        { note(cx, "pay"); yield; } =>
        { let level = self.level + 1; note(cx, "pay"); yield; note(cx, level); }
        "pay, 8 | Adjusted"
    loop_variable_used_after_the_yield 1
        { for i in 0..3 { note(cx, i); yield; } } =>
        { for i in 0..3 { note(cx, i); yield; note(cx, i * 10); } }
        "0, 1, 10, 2, 20"
    local_retyped 0
        { let room = n + 1; note(cx, "pay"); yield; note(cx, room); } =>
        { let room = vec![n]; note(cx, "pay"); yield; note(cx, room[0]); }
        "pay, 1 | Adjusted"
    local_retyped_that_cannot_be_made_again 0
        { let mut k = n; k += 1; let room = k; note(cx, "pay"); yield; note(cx, room); } =>
        { let mut k = n; k += 1; let room = vec![k]; note(cx, "pay"); yield; note(cx, room[0]); }
        "pay, pay, 2 | Restarted"
    local_added_that_reads_others 1
        { for wave in 1..3_u32 { note(cx, wave); yield; } } =>
        { let base = 10; for wave in 1..3_u32 { let bonus = wave * base + n; note(cx, wave); yield; note(cx, bonus); } }
        "1, 2, 21 | Adjusted"
    index_used_after_the_yield 1
        { for (at, line) in ["a", "b", "c"].iter().enumerate() { note(cx, line); yield; } } =>
        { for (at, line) in ["a", "b", "c"].iter().enumerate() { note(cx, line); yield; note(cx, at); } }
        "a, b, 1, c, 2"
    entity_and_counter_used_after_the_yield 0
        { let orc = cx.spawn("Orc"); let mut kills = 0; kills += 2; note(cx, kills); yield; } =>
        { let orc = cx.spawn("Orc"); let mut kills = 0; kills += 2; note(cx, kills); yield; let is_alive = cx.is_alive(orc); note(cx, format!("{is_alive} {kills}")); }
        "2, true 2"
    unused_counter_is_not_saved_with_an_old_value 1
        { let mut k = n + 1; note(cx, k); yield; k = 9; yield; } =>
        { let mut k = n + 1; note(cx, k); yield; k = 9; yield; note(cx, k); }
        "2, 9"

    bound_raised 1
        { for i in 0..2 { note(cx, i); yield; } } => { for i in 0..4 { note(cx, i); yield; } }
        "0, 1, 2, 3"
    bound_lowered 2
        { for i in 0..9 { note(cx, i); yield; } note(cx, "end"); } =>
        { for i in 0..2 { note(cx, i); yield; } note(cx, "end"); }
        "0, 1, 2, end"
    inclusive_bound_raised_in_the_last_round 1
        { let last = 2; for i in 1..=last { note(cx, i); yield; } } =>
        { let last = 3; for i in 1..=last { note(cx, i); yield; } }
        "1, 2, 3"
    countdown_made_longer_at_both_ends 1
        { for i in (2..=4).rev() { note(cx, i); yield; } } => { for i in (1..9).rev() { note(cx, i); yield; } }
        "4, 3, 2, 1"
    table_grown_at_both_ends 1
        { for line in ["a", "b", "c"] { note(cx, line); yield; } } =>
        { for line in ["x", "a", "b", "y", "c", "z"] { note(cx, line); yield; } }
        "a, b, y, c, z"
    table_shrunk 1
        { for line in vec!["a", "b", "c", "d"] { note(cx, line); yield; } } =>
        { for line in vec!["b", "d"] { note(cx, line); yield; } }
        "a, b, d"
    table_reordered 1
        { for line in ["a", "b", "c", "d"] { note(cx, line); yield; } } =>
        { for line in ["c", "b", "a", "d"] { note(cx, line); yield; } }
        "a, b, c, d"
    table_tuned_and_grown 0
        { for (foe, count) in [("rat", 1), ("bat", 2)] { note(cx, format!("{count} {foe}")); yield; } } =>
        { for (foe, count) in [("ant", 1), ("rat", 3), ("bat", 4)] { note(cx, format!("{count} {foe}")); yield; } }
        "1 rat, 4 bat"
    bound_raised_in_the_second_of_two_like_loops 2
        { for i in 0..2 { note(cx, i); yield; } for i in 0..2 { note(cx, i + 10); yield; } } =>
        { for i in 0..2 { note(cx, i); yield; } for i in 0..3 { note(cx, i + 10); yield; } }
        "0, 1, 10, 11, 12"
    table_translated 0
        { for line in ["a", "b"] { yield; note(cx, line); } } =>
        { for line in ["x", "y", "z"] { yield; note(cx, line); } }
        "a, y, z"
    bound_that_is_no_constant 0
        { for i in 0..n + 1 { note(cx, i); yield; } } => { for i in 0..n + 5 { note(cx, i); yield; } }
        "0, 1"
    range_replaced_by_a_table 0
        { for i in 0..5_u32 { note(cx, i); yield; } } => { for i in [7, 8_u32] { note(cx, i); yield; } }
        "0, 7, 8 | Restarted"

    reward_moved_past_the_yield 0
        { note(cx, "pay"); yield say("a"); yield say("b"); note(cx, "end"); } =>
        { yield say("a"); note(cx, "pay"); yield say("b"); note(cx, "end"); }
        "pay, a, b, end | Adjusted"
    reward_moved_past_the_last_yield 0
        { note(cx, "lock"); note(cx, "pay"); yield; note(cx, "end"); } =>
        { note(cx, "lock"); yield; note(cx, "pay"); note(cx, "end"); }
        "lock, pay, pay, end | Adjusted"
    reward_moved_before_the_yield 0
        { yield say("a"); note(cx, "pay"); note(cx, "end"); } =>
        { note(cx, "pay"); yield say("a"); note(cx, "end"); }
        "a, end | Adjusted"
    lines_swapped 2
        { yield say("a"); yield say("b"); yield say("c"); } =>
        { yield say("b"); yield say("a"); yield say("c"); }
        "a, b, c | Adjusted"
    own_line_rewritten_beside_a_new_one 0
        { yield say("Hello"); note(cx, "end"); } =>
        { yield say("Stop there"); yield say("Good day"); note(cx, "end"); }
        "Hello, end | Adjusted"

    all_rewritten 0
        { let mut turns = n; loop { yield; turns += 1; note(cx, turns); } } =>
        { cx.spawn("Gate"); yield; cx.spawn("Door"); self.level = 0; }
        " | Adjusted"

    branches_swapped 0
        { if n > 0 { yield; note(cx, "won") } else { yield; note(cx, "lost") } } =>
        { if n < 1 { yield; note(cx, "lost") } else { yield; note(cx, "won") } }
        "won | Adjusted"
    early_exit_swapped 0
        { if n < 1 { yield say("oh"); note(cx, "lost"); return; } yield; note(cx, "won") } =>
        { if n > 0 { yield say("oh"); note(cx, "won"); return; } yield; note(cx, "lost") }
        "oh, won | Restarted"
    earlier_arm_changed 0
        { match n { 2 => note(cx, "two"), _ => { yield; note(cx, "one") } } } =>
        { match n { 1 => note(cx, "one"), _ => { yield; note(cx, "two") } } }
        "one | Restarted"
    nested_loops_swapped 0
        { for row in 0..2 { for column in 5..7 { yield; note(cx, row * 10 + column); } } } =>
        { for column in 5..7 { for row in 0..2 { yield; note(cx, row * 10 + column); } } }
        "5, 15, 6, 16 | Restarted"
    operands_swapped 0
        { let (a, b, ()) = (n + 1, n * 7, yield); note(cx, a * 10 + b); } =>
        { let (b, a, ()) = (n * 7, n + 1, yield); note(cx, a * 10 + b); }
        "27 | Restarted"
}

builds! {
    longer {
        coroutine!(pub fn act(&mut self, cx: &mut Ctx) -> Result {
            (yield try_say("a"))?; (yield try_say("b"))?; note(cx, "pay"); (yield try_say("c"))?; Ok(())
        });
    }
    shorter {
        coroutine!(pub fn act(&mut self, cx: &mut Ctx) -> Result {
            (yield try_say("a"))?; note(cx, "pay"); (yield try_say("c"))?; Ok(())
        });
    }
}

#[test]
fn the_reward_after_a_removed_line_is_paid_where_lines_can_fail() {
    let save = saved_after(2, longer::Guide::act());
    assert_eq!(played::<shorter::Guide>(&save), "a, b, pay, c | Adjusted");
}
