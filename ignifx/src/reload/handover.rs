use serde::{Deserialize, Serialize};
use crate::{Result, World};
#[derive(Serialize, Deserialize)]
pub(crate) struct Handover;
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedWorld;
pub(crate) struct Rehearsal;
impl Rehearsal { pub(crate) fn dismissed(&self) -> Vec<String> { vec![] } }
impl World {
    pub(crate) fn hand_over(&mut self) -> Result<Handover> { Ok(Handover) }
    pub(crate) fn rehearse(&mut self, _: Handover) -> Result<Rehearsal> { Ok(Rehearsal) }
    pub(crate) fn dismiss(&mut self, _: &[String]) -> Result<SavedWorld> { Ok(SavedWorld) }
    pub(crate) fn take_over(&mut self, _: Rehearsal, _: Option<SavedWorld>) -> String { String::new() }
}
