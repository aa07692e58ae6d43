//! Islands: the sets of awake bodies that touch, are joined or stand on wheels on each other, directly or through each other.
//!
//! Islands do not affect one another within a step, so each is solved and put to sleep on its own.
//! They are found by union-find, and only in steps where the awake graph has changed.

use std::ops::Range;

use crate::base::union_find::union;
use crate::bodies::Bodies;
use crate::constraint_graph::{ConstraintGraph, ConstraintKind};

/// A vehicle, or a body in a fluid, is about as much work as this many manifolds.
pub(super) const FORCE_SIZE: usize = 6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Island {
    bodies: Range<usize>,
    pub links: usize,
    /// How many of those are joints.
    pub joints: usize,
    /// How many of its bodies are vehicles or are in a fluid.
    pub forces: usize,
    /// Whether a wheel or a fluid may be holding it up.
    pub is_borne: bool,
}

impl Island {
    /// Proportional to the memory that solving it takes.
    pub fn size(&self) -> usize {
        self.bodies.len() + self.links + FORCE_SIZE * self.forces
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Islands {
    /// In the order of their lowest bodies.
    pub all: Vec<Island>,
    /// Body indices, island by island.
    members: Vec<u32>,
    /// By body index: an awake body's parent in the forest while islands are found, then its island.
    label: Vec<u32>,
}

impl Islands {
    pub fn find(&mut self, bodies: &Bodies, graph: &ConstraintGraph) {
        self.label.resize(bodies.all.index_bound(), 0);
        bodies.awake_dynamic().for_each(|body| self.label[body as usize] = body);
        for link in graph.awake_links().filter(|link| !link.colour.has_static_body()) {
            union(&mut self.label, [link.a, link.b]);
        }

        let is_solved = |body: u32| bodies.awake.contains(body) && !bodies.kinematic.contains(body);
        for pair in graph.wheels.pairs().filter(|pair| pair.iter().all(|&body| is_solved(body))) {
            union(&mut self.label, pair);
        }

        // A parent has a lower index than its children, so it is labelled before them.
        self.all.clear();
        for body in bodies.awake_dynamic() {
            let parent = self.label[body as usize];
            let island = if parent == body { self.all.len() as u32 } else { self.label[parent as usize] };
            if parent == body {
                self.all.push(Island::default());
            }
            self.label[body as usize] = island;
            self.all[island as usize].bodies.end += 1;
        }
        for link in graph.awake_links() {
            let island = &mut self.all[self.label[link.b as usize] as usize];
            island.links += 1;
            island.joints += usize::from(link.colour.constraint_kind() == ConstraintKind::Joint);
        }

        for body in graph.chassis.iter().chain(graph.immersed.iter()).filter(|&body| is_solved(body)) {
            self.all[self.label[body as usize] as usize].forces += 1;
        }
        for body in graph
            .wheels
            .pairs()
            .map(|pair| pair[0])
            .chain(graph.immersed.iter())
            .filter(|&body| is_solved(body))
        {
            self.all[self.label[body as usize] as usize].is_borne = true;
        }

        let mut start = 0;
        for island in &mut self.all {
            start += std::mem::replace(&mut island.bodies, start..start).len();
        }
        self.members.resize(start, 0);
        for body in bodies.awake_dynamic() {
            let range = &mut self.all[self.label[body as usize] as usize].bodies;
            self.members[range.end] = body;
            range.end += 1;
        }
    }

    /// The island of an awake dynamic body, as an index into [`Self::all`].
    pub fn of(&self, body: u32) -> usize {
        self.label[body as usize] as usize
    }

    pub fn bodies(&self, island: &Island) -> &[u32] {
        &self.members[island.bodies.clone()]
    }

    /// Those of an island, and of all after it.
    pub fn bodies_from(&self, island: &Island) -> &[u32] {
        &self.members[island.bodies.start..]
    }

    /// The bodies of every island.
    pub fn members(&self) -> &[u32] {
        &self.members
    }
}
