use ignifx::prelude::*;

#[asset(extensions("talk, chat"))]
struct Dialogue;

impl Load for Dialogue {
    fn load(_: &mut AssetFile) -> Result<Self, LoadError> {
        Ok(Self)
    }
}

fn main() {}
