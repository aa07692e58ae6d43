//! Finds the towers that stand on an island which is not solved whole.
//!
//! The sub-steps of a [heap](Proportions::heap_substeps) suit its typical body. They are too long for a part of it that is only one
//! body wide, or is built of much smaller bodies. Such a part is cheap to factor.

use super::is_cheap;
use super::proportions::{Proportions, is_slow};
use super::softness::SoftContacts;
use crate::base::arena::IndexSet;
use crate::base::tuning::MAX_CLUSTER_BODIES;
use crate::solver::direct::Pattern;
use crate::stores::Stores;

/// A body is much smaller if its inner radius is under this fraction of the mean.
const SMALL_FRACTION: f32 = 1.0 / 3.0;
/// Fewer layers than this are gravel, whose sag does not show.
const MIN_LAYERS: usize = 3;
/// The most bodies that the towers of one island may touch. They may touch each other too, so their cost is not linear.
const MAX_BASES: usize = MAX_CLUSTER_BODIES / 2;

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct Towers {
    /// The slow bodies that could be part of one, and have not been visited.
    candidates: IndexSet,
    tower: Vec<u32>,
    pairs: Vec<[u32; 2]>,
    bases: Vec<u32>,
    /// The bodies that the towers of the last island touch, each with an equal share of a tower's mass (kg).
    pub loads: Vec<(u32, f32)>,
}

impl Towers {
    /// Gives `add` the bodies of the towers that soft contacts would not hold, and those that they touch.
    pub fn find(
        &mut self,
        (members, island): (&[u32], &Proportions),
        stores: &Stores,
        soft: &SoftContacts,
        pattern: &mut Pattern,
        mut add: impl FnMut(u32),
    ) {
        let bodies = &stores.bodies.all;
        let small = SMALL_FRACTION * island.mean_inner_radius;
        let is_small = |body: u32| island.min_inner_radius < small && bodies[body].inner_radius < small;
        for &body in members {
            if !stores.graph.has_joints(body)
                && (stores.graph.dynamic_manifolds(body) <= 2 || is_small(body))
                && is_slow(bodies[body].velocity)
            {
                self.candidates.insert(body);
            }
        }
        for &first in members {
            if self.candidates.remove(first) {
                self.fill(first, stores);
                if self.would_sag(stores, soft) {
                    self.choose(stores, pattern, &mut add);
                }
            }
        }
    }

    fn would_sag(&self, stores: &Stores, soft: &SoftContacts) -> bool {
        (MIN_LAYERS..=MAX_CLUSTER_BODIES).contains(&self.tower.len()) && {
            let proportions =
                Proportions::of(self.tower.iter().map(|&body| &stores.bodies.all[body]), 0, soft);
            proportions.tower_layers().round() >= MIN_LAYERS as f32 && proportions.tower_sag(1.0, soft) > 1.0
        }
    }

    /// Takes the last tower with the bodies that it touches, if that is affordable.
    fn choose(&mut self, stores: &Stores, pattern: &mut Pattern, add: impl FnMut(u32)) {
        let Self { tower, pairs, bases, loads, .. } = self;
        let mass: f32 = tower.iter().map(|&body| stores.bodies.all[body].mass).sum();
        tower.sort_unstable();
        bases.clear();
        bases.extend(pairs.iter().flatten().filter(|body| tower.binary_search(body).is_err()));
        bases.sort_unstable();
        bases.dedup();
        tower.extend(&*bases);
        tower.sort_unstable();
        pairs.sort_unstable();
        pairs.dedup();
        if loads.len() + bases.len() <= MAX_BASES && is_cheap(pattern, tower, pairs.iter().copied()) {
            tower.iter().copied().for_each(add);
            loads.extend(bases.iter().map(|&base| (base, mass / bases.len() as f32)));
        }
    }

    /// Lists the candidates that are connected to one, and the close pairs of dynamic bodies that they are in.
    fn fill(&mut self, first: u32, Stores { bodies, contacts, .. }: &Stores) {
        self.tower.clear();
        self.pairs.clear();
        self.tower.push(first);
        let mut next = 0;
        while let Some(&body) = self.tower.get(next) {
            for contact in contacts.of(body).iter().map(|&index| &contacts.all[index]) {
                if contact.manifolds.iter().any(|it| contact.is_close(it))
                    && bodies.all[contact.a].is_dynamic()
                {
                    self.pairs.push([contact.a.min(contact.b), contact.a.max(contact.b)]);
                    let other = contact.a ^ contact.b ^ body;
                    if self.candidates.remove(other) {
                        self.tower.push(other);
                    }
                }
            }
            next += 1;
        }
    }
}
