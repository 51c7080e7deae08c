use std::cell::Cell;
use std::sync::Arc;

use fyrox::asset::io::FsResourceIo;
use fyrox::asset::manager::ResourceManager;
use fyrox::core::algebra::Vector3;
use fyrox::core::pool::Handle;
use fyrox::core::reflect::prelude::*;
use fyrox::core::task::TaskPool;
use fyrox::core::type_traits::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::engine::{ApplicationLoopController, EngineInitParams, SerializationContext};
use fyrox::graph::SceneGraph;
use fyrox::gui::constructor::new_widget_constructor_container;
use fyrox::plugin::error::GameResult;
use fyrox::scene::Scene;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use fyrox::script::{ScriptContext, ScriptTrait};
use ignifx::glam::Vec3;

use super::Engine;
use crate::rules::*;
use crate::workloads::{Frame, Workload};

/// Declares a script with one field. `$kind` makes its UUID.
macro_rules! script {
    ($name:ident = $kind:expr, $field:ident: $type:ty) => {
        #[derive(Clone, Debug, Default, Reflect, Visit, ComponentProvider)]
        struct $name {
            $field: $type,
        }

        impl TypeUuidProvider for $name {
            fn type_uuid() -> Uuid {
                Uuid::from_u128(0x5eed_0000 + $kind as u128)
            }
        }
    };
}

fn offset(cx: &mut ScriptContext, (axis, distance): (usize, f32)) {
    cx.scene.graph[cx.handle].local_transform_mut().offset(Vector3::ith(axis, distance));
}

fn health_in(graph: &Graph, node: Handle<Node>) -> Option<f32> {
    Some(graph.try_get(node).ok()?.try_get_script::<Health>()?.points)
}

macro_rules! scripts {
    ($($mover:ident = $kind:literal)*; $($follower:ident = $follower_kind:literal)*) => {
        $(script!($mover = $kind, speed: f32);

        impl ScriptTrait for $mover {
            fn on_update(&mut self, cx: &mut ScriptContext) -> GameResult {
                offset(cx, stride::<$kind>(self.speed, cx.dt));
                Ok(())
            }
        })*

        $(script!($follower = $follower_kind, target: Handle<Node>);

        impl ScriptTrait for $follower {
            fn on_update(&mut self, cx: &mut ScriptContext) -> GameResult {
                if let Some(points) = health_in(&cx.scene.graph, self.target) {
                    offset(cx, stride::<$follower_kind>(points, cx.dt));
                }
                Ok(())
            }
        })*

        fn describe(Agent { kind, speed, target }: Agent<Handle<Node>>) -> BaseBuilder {
            let (base, target) = (BaseBuilder::new().with_name("Agent"), target.unwrap_or_default());
            match kind {
                $($kind => base.with_script($mover { speed }),)*
                $($follower_kind => base.with_script($follower { target }),)*
                HOPPER => base.with_script(Hopper::default()),
                _ => base.with_script(Bobber::default()),
            }
        }
    };
}

scripts! {
    Mover0 = 0 Mover1 = 1 Mover2 = 2 Mover3 = 3 Mover4 = 4 Mover5 = 5 Mover6 = 6 Mover7 = 7
    Mover8 = 8 Mover9 = 9 Mover10 = 10 Mover11 = 11 Mover12 = 12 Mover13 = 13 Mover14 = 14
    Mover15 = 15 Veteran = 20;
    Follower16 = 16 Follower17 = 17
}

script!(Health = 99, points: f32);
script!(Hopper = HOPPER, waited: f32);
script!(Bobber = BOBBER, phase: f32);

impl ScriptTrait for Health {}

impl ScriptTrait for Hopper {
    fn on_update(&mut self, cx: &mut ScriptContext) -> GameResult {
        if is_hop_due(&mut self.waited, cx.dt) {
            offset(cx, (1, 1.0));
        }
        Ok(())
    }
}

impl ScriptTrait for Bobber {
    fn on_update(&mut self, cx: &mut ScriptContext) -> GameResult {
        let position = Vector3::new(0.0, bob(&mut self.phase, cx.dt), 0.0);
        cx.scene.graph[cx.handle].local_transform_mut().set_position(position);
        Ok(())
    }
}

pub struct Fyrox {
    engine: fyrox::engine::Engine,
    scene: Handle<Scene>,
    has_poses: bool,
}

impl Fyrox {
    fn graph(&self) -> &Graph {
        &self.engine.scenes[self.scene].graph
    }

    fn graph_mut(&mut self) -> &mut Graph {
        &mut self.engine.scenes[self.scene].graph
    }
}

impl Engine for Fyrox {
    type Id = Handle<Node>;
    type Reference = Handle<Node>;

    fn new(workload: &Workload) -> Self {
        let task_pool = Arc::new(TaskPool::new());
        let mut engine = fyrox::engine::Engine::new(EngineInitParams {
            graphics_context_params: Default::default(),
            resource_manager: ResourceManager::new(Arc::new(FsResourceIo), task_pool.clone()),
            serialization_context: Arc::new(SerializationContext::new()),
            widget_constructors: Arc::new(new_widget_constructor_container()),
            dyn_type_constructors: Default::default(),
            task_pool,
        })
        .unwrap();
        let scene = engine.scenes.add(Scene::new());
        engine.register_scripted_scene(scene);
        Self { engine, scene, has_poses: workload.frame == Frame::Poses }
    }

    fn spawn(&mut self, agent: Agent<Handle<Node>>) -> Handle<Node> {
        PivotBuilder::new(describe(agent)).build(self.graph_mut()).to_base()
    }

    fn give_health(&mut self, id: Handle<Node>, points: f32) -> Handle<Node> {
        self.graph_mut()[id].add_script(Health { points });
        id
    }

    fn destroy(&mut self, id: Handle<Node>) {
        self.graph_mut().remove_node(id);
    }

    fn finish_destroying(&mut self) {
        self.step();
    }

    fn step(&mut self) {
        let controller = ApplicationLoopController::Headless { running: &Cell::new(true) };
        self.engine.update(DT, controller, &mut 0.0, Default::default());
    }

    fn entity_count(&self) -> usize {
        // The root is no agent.
        self.graph().node_count() as usize - 1
    }

    fn position(&self, id: Handle<Node>) -> Vec3 {
        let node = &self.graph()[id];
        // A world pose can be a frame late where a node takes the slot of one made in that frame.
        let local = **node.local_transform().position();
        Vec3::from_array(if self.has_poses { node.global_position() } else { local }.into())
    }

    #[inline]
    fn health(&self, reference: Handle<Node>) -> f32 {
        self.health_of(reference)
    }

    #[inline]
    fn health_of(&self, id: Handle<Node>) -> f32 {
        health_in(self.graph(), id).unwrap()
    }
}
