use ignifx::prelude::*;

struct Route(Vec<Vec3>);

coroutine!(
    #[saved]
    fn patrol(cx: &mut Ctx) {
        let route = Route(vec![Vec3::X]);
        yield;
        cx.set_position(route.0[0]);
    }
);

fn main() {}
