//! Divides the bodies that are solved directly into clusters: the connected components of their constraints.
//!
//! A solve iterates until all its rows have converged. So the load paths of one heap cost less apart than together.

use std::ops::Range;

use super::schedule::{ConstraintRef, STATIC_BODY};
use super::selection::Selection;
use crate::base::union_find::{root, union};
use crate::constraint_graph::{ConstraintGraph, ConstraintKind, Link};

/// Connected bodies that are solved directly, and the constraints among them and with static bodies.
#[derive(Clone, Debug, Default)]
pub(super) struct ClusterPlan {
    /// A range of [`Clusters::bodies`], and in the schedule a range of its group's local indices.
    pub bodies: Range<usize>,
    /// A range of [`Clusters::constraints`].
    pub constraints: Range<usize>,
    /// How many of those, from the first, are joints.
    pub joints: usize,
    /// Whether iterative constraints act on its bodies too.
    pub is_coupled: bool,
}

#[derive(Debug, Default)]
pub(super) struct Clusters {
    pub all: Vec<ClusterPlan>,
    /// Each cluster's are in ascending order.
    pub bodies: Vec<u32>,
    /// Here `a` and `b` count from the first body of the cluster, and `a` may be [`STATIC_BODY`]. Their order does not depend on
    /// the other clusters.
    pub constraints: Vec<ConstraintRef>,
    /// By body index: its position in the selection.
    positions: Vec<u32>,
    /// These three are by that position.
    parents: Vec<u32>,
    is_coupled: Vec<bool>,
    /// Its cluster, and its position in that.
    nodes: Vec<(u32, u32)>,
    /// The constraints, with the positions of their bodies in the selection, each with whether it is a manifold.
    links: Vec<(bool, ConstraintRef)>,
    /// The same, with their positions in their clusters, and grouped by those.
    grouped: Vec<(bool, ConstraintRef)>,
}

impl Clusters {
    pub fn find(&mut self, selection: &Selection, graph: &ConstraintGraph) {
        self.all.clear();
        self.constraints.clear();
        if !selection.bodies().is_empty() {
            self.connect(selection, graph);
            self.group_bodies(selection.bodies());
            self.group_constraints();
        }
    }

    fn connect(&mut self, selection: &Selection, graph: &ConstraintGraph) {
        let Self { positions, parents, is_coupled, links, .. } = self;
        parents.clear();
        for (position, &body) in (0..).zip(selection.bodies()) {
            positions.resize(positions.len().max(body as usize + 1), 0);
            positions[body as usize] = position;
            parents.push(position);
        }
        is_coupled.clear();
        is_coupled.extend(selection.bodies().iter().map(|&body| graph.has_forces(body)));

        let position = |body: u32| selection.contains(body).then(|| positions[body as usize]);
        for &Link { a, b, item, part, colour } in graph.awake_links() {
            let a = if colour.has_static_body() { Some(STATIC_BODY) } else { position(a) };
            match (a, position(b)) {
                (Some(a), Some(b)) => {
                    if a != STATIC_BODY {
                        union(parents, [a, b]);
                    }
                    links.push((
                        colour.constraint_kind() == ConstraintKind::Manifold,
                        ConstraintRef { item, part, a, b },
                    ));
                }
                (None | Some(STATIC_BODY), None) => (),
                (Some(one), None) | (None, Some(one)) => is_coupled[one as usize] = true,
            }
        }
    }

    fn group_bodies(&mut self, selected: &[u32]) {
        let Self { all, bodies, parents, is_coupled, nodes, .. } = self;
        nodes.clear();
        for (position, &is_coupled) in is_coupled.iter().enumerate() {
            let first = root(parents, position as u32) as usize;
            if first == position {
                all.push(ClusterPlan::default());
            }
            let index = nodes.get(first).map_or(all.len() as u32 - 1, |node| node.0);
            let cluster = &mut all[index as usize];
            nodes.push((index, cluster.bodies.end as u32));
            cluster.bodies.end += 1;
            cluster.is_coupled |= is_coupled;
        }
        let mut start = 0;
        for cluster in &mut *all {
            cluster.bodies = start..start + cluster.bodies.end;
            start = cluster.bodies.end;
        }
        bodies.resize(selected.len(), 0);
        for (&body, &(index, node)) in selected.iter().zip(&*nodes) {
            bodies[all[index as usize].bodies.start + node as usize] = body;
        }
    }

    fn group_constraints(&mut self) {
        let Self { all, constraints, nodes, links, grouped, .. } = self;
        for &(is_manifold, constraint) in &*links {
            let cluster = &mut all[nodes[constraint.b as usize].0 as usize];
            cluster.constraints.end += 1;
            cluster.joints += usize::from(!is_manifold);
        }
        let mut start = 0;
        for cluster in &mut *all {
            start += std::mem::replace(&mut cluster.constraints, start..start).len();
        }
        grouped.resize(links.len(), Default::default());
        for (is_manifold, constraint) in links.drain(..) {
            let (index, b) = nodes[constraint.b as usize];
            let a = nodes.get(constraint.a as usize).map_or(STATIC_BODY, |node| node.1);
            let range = &mut all[index as usize].constraints;
            grouped[range.end] = (is_manifold, ConstraintRef { a, b, ..constraint });
            range.end += 1;
        }
        for cluster in &*all {
            grouped[cluster.constraints.clone()].sort_unstable_by_key(
                |&(is_manifold, ConstraintRef { item, part, a, b })| (is_manifold, part, b, a, item),
            );
        }
        constraints.extend(grouped.iter().map(|link| link.1));
    }
}
