//! A world to test in, and a script that hears every contact.

use std::cell::RefCell;
use std::rc::Rc;

use ignifx::ContactPhase;
use ignifx::prelude::*;

/// An app in which any failure fails the step.
pub fn strict() -> App {
    App::builder().layers(["Ghost", "Wall"]).strict().build().unwrap()
}

pub fn weightless() -> App {
    let mut app = strict();
    app.world_mut().resource_mut::<ignifx::physics::PhysicsSettings>().gravity = Vec3::ZERO;
    app
}

/// Spawns an entity with one component.
pub fn place(app: &mut App, name: &str, position: Vec3, component: impl Component) -> Entity {
    let world = app.world_mut();
    let entity = world.build_entity().name(name).position(position).spawn().unwrap();
    world.add(entity, component).unwrap();
    entity
}

pub fn cuboid(x: f32, y: f32, z: f32) -> BoxCollider {
    BoxCollider { size: Vec3::new(x, y, z), ..Default::default() }
}

/// A static slab whose top is at 0.
pub fn floor(app: &mut App) -> Entity {
    place(app, "Floor", Vec3::Y * -0.5, cuboid(40.0, 1.0, 40.0))
}

/// A static trigger two metres wide.
pub fn zone(app: &mut App, position: Vec3) -> Entity {
    place(app, "Zone", position, BoxCollider { is_trigger: true, ..cuboid(2.0, 2.0, 2.0) })
}

/// A dynamic sphere a metre wide.
pub fn ball(app: &mut App, position: Vec3) -> Entity {
    with_body(app, "Ball", position, SphereCollider::default())
}

/// A dynamic cube a metre wide.
pub fn cube(app: &mut App, position: Vec3) -> Entity {
    with_body(app, "Cube", position, BoxCollider::default())
}

pub fn with_body(app: &mut App, name: &str, position: Vec3, collider: impl Component) -> Entity {
    let entity = place(app, name, position, collider);
    app.world_mut().add(entity, Rigidbody::default()).unwrap();
    entity
}

/// Spawns a child with one component, at a local position.
pub fn child(app: &mut App, parent: Entity, position: Vec3, component: impl Component) -> Entity {
    let entity = place(app, "Child", position, component);
    app.world_mut().set_parent_keep_local(entity, Some(parent)).unwrap();
    entity
}

pub fn edit<T: Component>(app: &mut App, entity: Entity) -> &mut T {
    app.world_mut().get_mut(entity).unwrap()
}

pub fn transform(app: &mut App, entity: Entity) -> &mut Transform {
    app.world_mut().transform_mut(entity).unwrap()
}

pub fn at(app: &App, entity: Entity) -> Vec3 {
    app.world().world_position(entity).unwrap()
}

#[track_caller]
pub fn near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(actual.abs_diff_eq(expected, tolerance), "{actual} is not {expected}");
}

/// Every contact callback that some [`Ear`]s have had, in order.
#[derive(Clone, Default)]
pub struct Heard(Rc<RefCell<Vec<(ContactPhase, Contact)>>>);

impl Heard {
    /// Puts an ear on `entity`, and gives what it hears.
    pub fn by(app: &mut App, entity: Entity) -> Self {
        let heard = Self::default();
        app.world_mut().add(entity, heard.ear()).unwrap();
        heard
    }

    pub fn ear(&self) -> Ear {
        Ear { heard: self.clone(), on_enter: None }
    }

    pub fn take(&self) -> Vec<(ContactPhase, Contact)> {
        self.0.take()
    }

    /// The enters and exits since the last call.
    pub fn edges(&self) -> Vec<(ContactPhase, Contact)> {
        self.take().into_iter().filter(|(phase, _)| *phase != ContactPhase::Stay).collect()
    }

    pub fn phases(&self) -> Vec<ContactPhase> {
        self.edges().into_iter().map(|(phase, _)| phase).collect()
    }
}

type Reaction = Box<dyn Fn(&mut Ctx, &Contact)>;

#[script]
pub struct Ear {
    heard: Heard,
    on_enter: Option<Reaction>,
}

impl Ear {
    pub fn on_enter(self, react: impl Fn(&mut Ctx, &Contact) + 'static) -> Self {
        Self { on_enter: Some(Box::new(react)), ..self }
    }

    fn hear(&self, cx: &mut Ctx, phase: ContactPhase, is_trigger: bool, contact: &Contact) {
        assert_eq!((contact.entity, contact.is_trigger), (cx.entity(), is_trigger));
        self.heard.0.borrow_mut().push((phase, *contact));
        if let (ContactPhase::Enter, Some(react)) = (phase, &self.on_enter) {
            react(cx, contact);
        }
    }
}

macro_rules! hearing {
    ($($callback:ident $phase:ident $is_trigger:literal,)*) => {
        #[script]
        impl Ear {
            $(fn $callback(&self, cx: &mut Ctx, contact: &Contact) {
                self.hear(cx, ContactPhase::$phase, $is_trigger, contact);
            })*
        }
    };
}

hearing! {
    on_collision_enter Enter false,
    on_collision_stay Stay false,
    on_collision_exit Exit false,
    on_trigger_enter Enter true,
    on_trigger_stay Stay true,
    on_trigger_exit Exit true,
}
