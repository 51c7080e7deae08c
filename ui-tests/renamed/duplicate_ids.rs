//! Two crates that use one id each compile, so it is the app that has to refuse.

use engine::prelude::*;
use ignifx_renamed as _;

#[component(crate = engine, type_id = "strict/Health")]
struct Rival;

#[test]
fn an_id_in_two_crates_fails_at_start_up_and_names_both_places() {
    let error = App::builder().build().map(drop).unwrap_err().to_string();
    for mention in ["IGX-0203", "Health (", "strict.rs:", "Rival (", "duplicate_ids.rs:7:"] {
        assert!(error.contains(mention), "{error}");
    }
}
