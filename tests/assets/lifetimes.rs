//! When each asset goes, against a model that looks at every asset in every frame.

use std::collections::{BTreeMap, BTreeSet};

use ignifx::prelude::*;
use ignifx_tests::{Step, steps};
use proptest::prelude::*;

use crate::dependencies::reachable;
use crate::fixture::*;

const COUNT: usize = 8;
const DELAY: usize = 5;

fn address(node: usize) -> String {
    format!("{node}.list")
}

struct Model {
    project: Project,
    edges: Vec<Vec<usize>>,
    handles: BTreeMap<usize, Asset<List>>,
    /// Each with the seconds for which it has been unused.
    loaded: BTreeMap<usize, Option<usize>>,
    /// Those that have been asked for since the last frame.
    touched: BTreeSet<usize>,
}

impl Model {
    fn write(&self, node: usize, edges: &[usize]) {
        let lines = Vec::from_iter(edges.iter().copied().map(address));
        self.project.folder.write(&address(node), lines.join("\n"));
    }

    fn beneath(&self, nodes: &BTreeSet<usize>) -> BTreeSet<usize> {
        reachable(&self.edges, nodes.iter().flat_map(|&it| self.edges[it].clone()))
    }

    fn ask_for(&mut self, node: usize) {
        for it in reachable(&self.edges, [node]) {
            self.loaded.entry(it).or_default();
        }
        self.touched.insert(node);
    }

    /// `also_held` are those that a reload is waiting for.
    fn mark(&mut self, also_held: &[usize]) {
        let held = reachable(&self.edges, self.handles.keys().chain(also_held).copied());
        let touched = reachable(&self.edges, std::mem::take(&mut self.touched));
        for (node, unused) in &mut self.loaded {
            let seconds = unused.filter(|_| !touched.contains(node)).unwrap_or(0);
            *unused = (!held.contains(node)).then_some(seconds);
        }
    }

    fn frame(&mut self, seconds: usize, also_held: &[usize]) {
        assert!(self.project.deliver(seconds as f32).errors.is_empty());
        self.mark(also_held);
        self.loaded.values_mut().flatten().for_each(|unused| *unused += seconds);
        let expired =
            self.loaded.iter().filter(|it| *it.1 >= Some(DELAY)).map(|it| *it.0).collect();
        let outlasting = self.beneath(&(&expired - &self.beneath(&expired)));
        self.loaded.retain(|node, _| !expired.contains(node) || outlasting.contains(node));
        for node in outlasting {
            self.loaded.entry(node).and_modify(|unused| *unused = unused.and(Some(0)));
        }
    }

    fn apply(&mut self, (what, a, b): Step) {
        let node = a % COUNT;
        match what {
            0..4 => {
                let handle = self.project.load_now(&address(node)).unwrap();
                self.handles.extend((what < 2).then_some((node, handle)));
                self.ask_for(node);
            }
            4..10 => drop(self.handles.remove(&node)),
            10..13 if self.handles.contains_key(&node) => {
                let edges = [b % COUNT, b / COUNT % COUNT][..b % 3].to_vec();
                self.write(node, &edges);
                assert!(self.project.reload(&address(node)));
                edges.iter().for_each(|&it| self.ask_for(it));
                self.frame(0, &edges);
                self.edges[node] = edges;
            }
            13 if b < 300 => {
                self.mark(&[]);
                let unused = self.loaded.extract_if(.., |_, unused| unused.is_some()).count();
                assert_eq!(self.project.unload_unused(), unused);
            }
            _ => self.frame(b % 4, &[]),
        }
        let is_loaded = |node: &usize| self.project.get::<List>(&address(*node)).is_some();
        assert!((0..COUNT).filter(is_loaded).eq(self.loaded.keys().copied()));
        assert!(is_loaded(&node) || !self.project.reload(&address(node)));
    }
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(24))]

    #[test]
    fn each_asset_goes_in_the_frame_that_a_full_search_would_choose(
        edges in prop::collection::vec(prop::collection::vec(0..COUNT, 0..3), COUNT),
        steps in steps(150),
    ) {
        let project = Project::with(&[], |options| options.workers(0));
        let (handles, loaded, touched) = Default::default();
        let mut model = Model { project, edges, handles, loaded, touched };
        (0..COUNT).for_each(|node| model.write(node, &model.edges[node]));
        steps.into_iter().for_each(|step| model.apply(step));
    }
}
