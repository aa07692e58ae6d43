//! Finds the *linkages*, the sets of bodies that joints connect, and which of them need the direct solver.
//!
//! Nearly all do, whatever their load, so that their cost does not depend on it. The exception is one like a ragdoll,
//! whose joints are never under a great or lasting load: it is not attached to a static body, has no drive, weld or
//! hub, and its parts are so alike and so large that the lightest could hold up the rest. Its
//! [impacts](super::survey) may still need it.

use std::f32::consts::TAU;

use super::is_cheap;
use crate::base::arena::IndexSet;
use crate::base::portable::MinMax;
use crate::base::tuning::{JOINT_FREQUENCY, MIN_SUBSTEP_RATE, STANDARD_GRAVITY};
use crate::base::union_find::{root, union};
use crate::constraint_graph::{ConstraintKind, Link};
use crate::joints::JointLayout;
use crate::solver::direct::Pattern;
use crate::stores::Stores;

/// The most that a linkage may weigh, in masses of its lightest body, for soft joints to hold it.
const MAX_ITERATIVE_MASS: f32 = 64.0;
/// The most that its whole weight may stretch a soft joint on that body, over the mean bounding radius.
const MAX_ITERATIVE_STRETCH: f32 = 0.02;
/// 1/ω of a soft joint, at the longest sub-step (s).
const JOINT_TIME: f32 = 1.0 / (TAU * JOINT_FREQUENCY * MIN_SUBSTEP_RATE);
/// With more joints than this on one body, their warm starts overcorrect each other.
const MAX_ITERATIVE_JOINTS: u32 = 4;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    joints: u32,
    /// The rest holds for the whole linkage, in its root.
    mass: f32,
    min_mass: f32,
    /// The sum of the bounding radii.
    radii: f32,
    bodies: usize,
    /// Its joints, and those of them that are between two of its bodies.
    links: usize,
    pairs: usize,
    is_direct: bool,
    /// Whether it has a gear or a pulley, which only the direct solver can solve.
    has_coupling: bool,
}

impl Node {
    fn would_stretch(&self) -> bool {
        let ratio = self.mass / self.min_mass;
        let stretch = ratio * STANDARD_GRAVITY * JOINT_TIME * JOINT_TIME;
        ratio > MAX_ITERATIVE_MASS || stretch * self.bodies as f32 > MAX_ITERATIVE_STRETCH * self.radii
    }
}

/// It depends only on the joints and their bodies, so it is kept until they change.
#[derive(Debug, Default)]
pub(super) struct Linkages {
    /// The [`joint_revision`](crate::constraint_graph::ConstraintGraph::joint_revision) that it holds for.
    revision: Option<u64>,
    /// The bodies that have awake joints.
    bodies: IndexSet,
    /// By body index, for those.
    nodes: Vec<Node>,
    /// Likewise: the lowest body of its linkage.
    roots: Vec<u32>,
    /// The awake joints.
    links: Vec<Link>,
    /// The roots of those that need the direct solver and have loops, each with a body or a pair.
    looped_bodies: Vec<(u32, u32)>,
    looped_pairs: Vec<(u32, [u32; 2])>,
    members: Vec<u32>,
}

impl Linkages {
    #[inline]
    pub fn is_direct(&self, body: u32) -> bool {
        self.bodies.contains(body) && self.nodes[self.roots[body as usize] as usize].is_direct
    }

    /// How many bodies and joints the linkages that need the direct solver have, among the `members` of an island.
    pub fn count_direct(&self, members: &[u32]) -> [usize; 2] {
        let roots = members.iter().filter(|&&body| self.is_direct(body) && self.roots[body as usize] == body);
        roots
            .map(|&root| &self.nodes[root as usize])
            .fold([0; 2], |sum, node| [sum[0] + node.bodies, sum[1] + node.links])
    }

    pub fn forget(&mut self) {
        self.revision = None;
    }

    pub fn update(&mut self, stores: &Stores, pattern: &mut Pattern) {
        let revision = stores.graph.joint_revision;
        if self.revision.replace(revision) == Some(revision) {
            return;
        }
        self.bodies.clear();
        self.links.clear();
        if stores.joints.awake.len() > 0 {
            self.links.extend(
                stores.graph.awake_links().filter(|it| it.colour.constraint_kind() == ConstraintKind::Joint),
            );
            self.nodes.resize(stores.bodies.all.index_bound(), Node::default());
            self.roots.resize(self.nodes.len(), 0);
            self.find(stores);
            self.drop_expensive(pattern);
        }
    }

    /// Joins the bodies into linkages, and marks those that need the direct solver.
    fn find(&mut self, stores: &Stores) {
        let Self { bodies, nodes, roots, links, .. } = self;
        for &Link { a, b, .. } in &*links {
            for body in [a, b] {
                if bodies.insert(body) {
                    nodes[body as usize] = Node { min_mass: f32::MAX, ..Node::default() };
                    roots[body as usize] = body;
                }
            }
            nodes[a as usize].joints += 1;
            nodes[b as usize].joints += u32::from(a != b);
            union(roots, [a, b]);
        }
        for index in bodies.iter() {
            let root = root(roots, index);
            roots[index as usize] = root;
            let is_hub = nodes[index as usize].joints > MAX_ITERATIVE_JOINTS;
            let body = &stores.bodies.all[index];
            let node = &mut nodes[root as usize];
            node.mass += body.mass;
            node.min_mass = node.min_mass.fmin(body.mass);
            node.radii += body.bounding_radius;
            node.bodies += 1;
            node.is_direct |= is_hub;
        }
        for link in &*links {
            let root = roots[link.b as usize];
            let node = &mut nodes[root as usize];
            node.links += 1;
            node.has_coupling |= link.part == JointLayout::COUPLING_KEY;
            node.pairs += usize::from(link.a != link.b);
            node.is_direct |=
                link.a == link.b || JointLayout::key_has_drive_or_weld(link.part) || node.would_stretch();
        }
    }

    /// Unmarks the linkages whose loops make them too dear to factor.
    fn drop_expensive(&mut self, pattern: &mut Pattern) {
        let looped_root = |nodes: &[Node], body: u32| {
            let root = self.roots[body as usize];
            let node = &nodes[root as usize];
            (node.is_direct && !node.has_coupling && node.pairs >= node.bodies).then_some(root)
        };
        self.looped_bodies.clear();
        self.looped_bodies
            .extend(self.bodies.iter().filter_map(|body| Some((looped_root(&self.nodes, body)?, body))));
        if self.looped_bodies.is_empty() {
            return;
        }
        self.looped_pairs.clear();
        let pairs = self.links.iter().filter(|link| link.a != link.b);
        self.looped_pairs
            .extend(pairs.filter_map(|link| Some((looped_root(&self.nodes, link.b)?, [link.a, link.b]))));
        self.looped_bodies.sort_unstable();
        self.looped_pairs.sort_unstable();
        let pairs = self.looped_pairs.chunk_by(|a, b| a.0 == b.0);
        for (bodies, pairs) in self.looped_bodies.chunk_by(|a, b| a.0 == b.0).zip(pairs) {
            self.members.clear();
            self.members.extend(bodies.iter().map(|body| body.1));
            self.nodes[bodies[0].0 as usize].is_direct =
                is_cheap(pattern, &self.members, pairs.iter().map(|pair| pair.1));
        }
    }
}
