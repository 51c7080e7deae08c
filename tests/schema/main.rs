//! Schemas, values, validation, and what the macros record about a type.

mod access;
mod compounds;
mod declarations;
mod defaults;
mod kinds;
mod records;
mod validation;
mod values;
mod variants;

use ignifx::schema::{Reflect, Value};

/// The code and path of each problem that setting `name` to `value` would have.
fn problems(target: &dyn Reflect, name: &str, value: impl Into<Value>) -> Vec<(u16, String)> {
    let problems = target.schema().check(&Value::record([(name.to_owned(), value.into())]));
    problems.into_iter().map(|problem| (problem.code.number(), problem.path)).collect()
}

/// The code that setting `name` to `value` fails with, having changed nothing.
#[track_caller]
fn refusal(target: &mut dyn Reflect, name: &str, value: impl Into<Value>) -> u16 {
    let before = target.fields();
    let error = target.set_field(name, value.into()).expect_err("the value should be refused");
    assert_eq!(target.fields(), before);
    error.code().number()
}
