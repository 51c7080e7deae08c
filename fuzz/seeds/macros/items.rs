#[script(type_id = "game/Mover", old_ids("game/Old"), requires(Health), implements(Hurt), schema_version = 2, migrate = up)]
pub struct Mover<T: Clone> {
    /// Speed.
    #[field(default = -5.0, min = LOW, max = 1e3, group = "a", alias("v"))] top_speed: f32,
    #[field(default = "#fff")] tint: Color,
    #[field(serde)] data: Vec<T>,
    #[transient] #[init(Instant::now())] born: Instant,
    #[capture(rename = "n")] r#type: u32,
}

#[derive(Capture)]
#[capture(crate = engine)]
enum Plan<T> { #[default] Wait, #[capture(rename = "go")] Walk(T), Chase { #[transient] who: Entity } }

#[state(scene = scene!("assets/a.scene.json", types("game/Ints" = Stack<i32>), unchecked("a"), root = "assets"))]
struct Title;

#[script]
impl Mover {
    #[cfg(a)] fn update(&mut self, cx: &mut Ctx, dt: f32) -> Result { cx.defer(|world| {}); Ok(()) }
    fn late_update(&self, transform: &mut Transform, dt: f32) {}
    fn on_hit(&mut self, cx: &mut Ctx, damage: &i32) { cx.tween(tween!(Self.glow => 1.0, 0.1)); }
    fn udpate(&mut self) {}
    coroutine!(#[saved] fn hop(&mut self) { yield; });
}

#[coroutines]
impl<T> Pool<T> { coroutine!(fn drain(pool: Vec<T>) { for it in pool.into_iter().rev() { yield } }); }

const _: () = scene!("assets/a.scene.json", types("game/Ints" = Stack<i32>), unchecked("a"), root = "assets") == coroutine!(|cx| { yield });

coroutine!(pub fn patrol(&mut self, cx: &mut Ctx, (a, b): (u32, u32)) -> Result<u32> {
    let (guard, mut total) = (Guard::new(), 0);
    'laps: for lap in a..b {
        while let Some(stop) = self.next() && stop > 0 {
            total += f(lap, yield wait_seconds(0.5))?;
            if total > 9 { break 'laps } else { continue }
        }
        let Some(x) = (match yield { 0 | 1 if a > b => Some(yield), _ => None }) else { return Ok(0) };
        yield first_of((Self::hop(x), wait_until(|| self.done)));
    }
    println!("{total} {}", [loop { yield; break a }][0]);
    Ok(total)
});
