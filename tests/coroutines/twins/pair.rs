//! Turns bodies with `yield` into tests that hold each as a coroutine and as an `async fn`.

/// `source` is a list of `fn name() -> Type { … }`, each starting at the margin.
pub fn tests(source: &str) -> String {
    format!("\n{source}").split("\nfn ").skip(1).map(test).collect()
}

fn test(function: &str) -> String {
    let (name, rest) = function.split_once("()").expect("a body has no parameters");
    let is_generated = name.starts_with("seed_");
    // A load compares the Rust paths of all coroutines of one name, so only ten seeds share each.
    let lowered = format!("lowered_{}", &name[..name.len() - 1]);
    let awaiting = with_await(rest);
    format!(
        "#[test]
        fn {name}() {{
            coroutine!(fn {lowered}(door: &mut Door) {rest}\n);
            async fn native(door: &mut Door) {awaiting}\n
            compare(|| {lowered}().boxed(), |door| Box::pin(native(door)), {is_generated});
        }}\n"
    )
}

/// Rewrites `yield;`, `yield echo(…)` and `yield wait_until(…)`. The operand of a yield is a temporary scope, hence the `let`.
fn with_await(body: &str) -> String {
    let mut body = body.replace("yield;", "echo(()).await;");
    body = body.replace("yield wait_until(", "yield echo_until(");
    while let Some(start) = body.rfind("yield echo") {
        let mut depth = 0;
        let closes = |letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            letter == ')' && depth == 0
        };
        let end = start + body[start..].find(closes).expect("the parentheses match") + 1;
        let wait = &body[start + "yield ".len()..end];
        body.replace_range(start..end, &format!("({{ let wait = {wait}; wait }}).await"));
    }
    body
}
