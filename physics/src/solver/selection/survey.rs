//! Predicts the error of the iterative solver on an island.
//!
//! A soft contact has the stiffness m ω² of its lighter body. So it fails in three ways, whatever the scene:
//!
//! | Error | Grows with |
//! |---|---|
//! | A stack of n layers sags by n g / ω² at the bottom, and buckles when n² times that nears its width | height over size |
//! | A heavy body sinks into a light one, and rebounds from it | the mass ratio |
//! | An impact moves touching bodies as one | restitution |

use glam::Vec3;

use super::heaps::Heap;
use super::linkages::Linkages;
use super::load_paths::is_backed;
use super::softness::SoftContacts;
use super::{MAX_LOOPS, THIN_LOOPS};
use crate::base::tuning::{MAX_CLUSTER_BODIES, MAX_ITERATIVE_SAG, STANDARD_GRAVITY};
use crate::bodies::{Bodies, Body};
use crate::constraint_graph::Link;
use crate::solver::islands::Island;
use crate::stores::Stores;

/// A soft tower of n layers buckles when n³ times the sag of one nears 38, and leans long before.
const MAX_SLENDERNESS: f32 = 3.0;
/// Sag does not show in an island that is in motion, so this many times more is accepted there. It is in motion if a
/// body is faster than the speed (m/s), unless all were solved directly in the last step.
const MOVING_TOLERANCE: f32 = 4.0;
const MOVING_SPEED: f32 = 0.3;
/// This many times more again is accepted if most of its bodies differ by that speed, since then they are no stack.
const TUMBLING_TOLERANCE: f32 = 16.0;
/// A load on an island of up to this many bodies has them all solved directly, which is cheaper than coupling a part.
const FEW_BODIES: usize = 6;
/// A body that lands on a supported one rebounds with about this fraction of its energy, times their mass ratio.
const REBOUND_PER_RATIO: f32 = 0.015;
/// The hop that is accepted, over the inner radius.
const MAX_HOP: f32 = 0.01;
/// The sag that is accepted grows by [`MAX_ITERATIVE_SAG`] for each this many loops and joints, as the direct solver's cost does.
const LOOPS_PER_TOLERANCE: f32 = 48.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Iterative,
    /// Solve it directly, if that is affordable.
    Whole,
    /// Solve directly only the parts that need it.
    Parts,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Survey {
    /// The predicted sag, over the most that is accurate and stable.
    sag: f32,
    pub heap: Heap,
    /// Whether it may need more sub-steps than the rest.
    pub may_be_deep: bool,
    bodies: usize,
    links: usize,
    joints: usize,
    has_direct_linkage: bool,
    has_rider: bool,
    pub mass: f32,
    pub max_mass: f32,
    has_outlier: bool,
    /// Whether it has too many bodies or joints to be solved whole.
    is_large: bool,
    /// Whether its masses, and its restitution, could make a contact one of the two kinds below.
    may_overload: bool,
    may_bounce: bool,
    has_heavy_load: bool,
    has_bounce: bool,
}

impl Survey {
    /// From the island's bodies alone.
    #[inline]
    pub fn new(
        island: &Island,
        members: &[u32],
        linkages: &Linkages,
        stores: &Stores,
        soft: &SoftContacts,
    ) -> Self {
        let mut survey = Self { joints: island.joints, bodies: members.len(), ..Self::default() };
        if island.links == 0 && stores.bodies.riders == 0 {
            return survey;
        }
        let [mut lowest, mut highest] = [f64::MAX, f64::MIN];
        let [mut min_mass, mut inner_radius] = [f32::MAX; 2];
        let (mut radii, mut spheres) = (0.0, 0u32);
        let mut has_restitution = stores.bodies.elastic_obstacles.len() > 0;
        for body in members.iter().map(|&body| &stores.bodies.all[body]) {
            let height = body.pose.position.dot(soft.up);
            lowest = if height < lowest { height } else { lowest };
            highest = if height > highest { height } else { highest };
            min_mass = min_mass.min(body.mass);
            inner_radius = inner_radius.min(body.inner_radius);
            spheres += u32::from(body.angular_bound == 0.0);
            radii += body.inner_radius;
            survey.mass += body.mass;
            survey.max_mass = survey.max_mass.max(body.mass);
            survey.has_rider |= stores.bodies.riders > 0 && !body.riders().is_empty();
            has_restitution |= body.restitution > 0.0;
        }
        let linked = if island.joints > 0 {
            members.iter().filter(|&&body| linkages.is_direct(body)).count()
        } else {
            0
        };
        survey.has_direct_linkage = linked > 0;
        survey.is_large =
            members.len() > linked + MAX_CLUSTER_BODIES || island.joints > members.len() + MAX_LOOPS;
        survey.has_outlier = survey.max_mass > survey.outlier_mass();
        // The limbs of a ragdoll are unequal too, but they do not rest on each other in stacks.
        let is_unequal = if island.joints > 0 {
            survey.has_outlier
        } else {
            survey.max_mass >= survey.min_ratio() * min_mass
        };
        survey.may_bounce = has_restitution && island.links > 0;
        survey.may_overload = is_unequal && members.len() > 1 && island.links > 1;
        // Gauss-Seidel shares an impact evenly among the points of one manifold, but not among those of several.
        survey.has_heavy_load = members.len() == 1 && stores.graph.touches_several_static(members[0]) && {
            let body = &stores.bodies.all[members[0]];
            hops(1.0, -body.velocity.dot(soft.up.as_vec3()).min(0.0), body)
        };
        survey.links = island.links;
        if island.links > 0 {
            let parts = members.len().saturating_sub(island.joints).max(1) as f32;
            let height = (highest - lowest) as f32;
            survey.heap = Heap {
                parts,
                height,
                inner_radius: radii / members.len() as f32,
                spheres: spheres as f32 / members.len() as f32,
                grounded: 0,
            };
            survey.may_be_deep = survey.heap.substeps(soft) > soft.substeps;
            let layers = (1.0 + height / (2.0 * inner_radius)).min(parts);
            // The contact with the ground is eight times as stiff as one between two bodies.
            let sag = soft.sag(layers - 0.875, inner_radius);
            survey.sag = sag * (layers * layers / MAX_SLENDERNESS).max(1.0 / MAX_ITERATIVE_SAG);
            if survey.sag > 1.0 {
                survey.sag /= motion_tolerance(members, &stores.bodies);
            }
        }
        survey
    }

    /// Only a body heavier than this starts a load path. The parts of a ragdoll differ by more than loose bodies may.
    pub fn outlier_mass(&self) -> f32 {
        self.mass / self.bodies as f32 * if self.joints > 0 { 4.0 } else { 2.0 }
    }

    /// The least mass ratio of an impact that is worth its cost, which grows with the number of bodies.
    fn min_ratio(&self) -> f32 {
        ((self.bodies + 5) as f32 / 8.0).max(1.0)
    }

    /// Whether it has enough bodies for more than [`THIN_LOOPS`] loops.
    pub fn may_have_many_loops(&self) -> bool {
        self.bodies.saturating_sub(1) * self.bodies.saturating_sub(2) / 2 > THIN_LOOPS
    }

    /// Whether nothing in it could need the direct solver, as in most islands.
    #[inline]
    pub fn is_plain(&self) -> bool {
        !(self.has_direct_linkage
            || self.has_load_paths()
            || self.may_overload
            || self.may_bounce
            || self.has_heavy_load
            || self.may_be_deep
            || self.sag > 1.0)
    }

    /// Whether the verdict depends on its links.
    #[inline]
    pub fn needs_links(&self) -> bool {
        !self.is_large
            && (self.may_overload
                || self.may_bounce
                || self.may_have_many_loops()
                    && (self.has_direct_linkage || self.has_rider || self.sag > 1.0))
    }

    /// Whether a manifold with a static body could change the verdict.
    #[inline]
    pub fn needs_static_links(&self) -> bool {
        self.may_bounce && !self.has_bounce && !self.is_large
    }

    /// Takes account of a manifold. Returns whether it is close enough to couple its bodies.
    pub fn inspect_manifold(&mut self, link: &Link, stores: &Stores, soft: &SoftContacts) -> bool {
        let contact = &stores.contacts.all[link.item];
        let manifold = &contact.manifolds[link.part as usize];
        let [a, b] = [contact.a, contact.b].map(|body| &stores.bodies.all[body]);
        // Gauss-Seidel is exact for a single point.
        let may_bounce =
            !self.has_bounce && contact.restitution > 0.0 && self.links + usize::from(manifold.count) > 2;
        let may_overload = self.may_overload && !self.has_heavy_load && a.is_dynamic();
        if may_bounce || may_overload {
            let load = soft.expected_load(contact, manifold, stores);
            self.has_bounce |= may_bounce && load.impact_speed > soft.bounce_threshold;
            let (index, along) =
                if a.mass < b.mass { (contact.a, -manifold.normal) } else { (contact.b, manifold.normal) };
            let lighter = &stores.bodies.all[index];
            let mass = load.mass(1.0).min(self.max_mass);
            let ratio = mass / lighter.mass;
            // Like bodies rebound only from one that is backed by the ground.
            let speed =
                load.impact_speed * (manifold.normal.dot(soft.up.as_vec3()).abs() + ratio - 1.0).min(1.0);
            let is_heavy = ratio > 1.0 && soft.demand(lighter, mass) > 1.0
                || ratio >= self.min_ratio() && hops(ratio, speed, lighter);
            self.has_heavy_load |=
                may_overload && is_heavy && is_backed(index, along, load.impact_speed * soft.dt, stores);
        }
        contact.is_close(manifold)
    }

    /// Each of its `loops` and joints makes it dearer to solve directly, so more sag is accepted.
    pub fn verdict(&self, loops: usize) -> Verdict {
        let has_load = self.has_rider || self.has_heavy_load;
        let is_demanding =
            self.has_direct_linkage || has_load && (self.bodies <= FEW_BODIES || !self.has_load_paths());
        let sags = self.sag > 1.0 + (loops + self.joints) as f32 / LOOPS_PER_TOLERANCE;
        if !self.is_large && (sags || self.has_bounce || is_demanding && loops <= THIN_LOOPS) {
            Verdict::Whole
        } else if self.has_direct_linkage || self.has_load_paths() {
            Verdict::Parts
        } else {
            Verdict::Iterative
        }
    }

    pub fn has_load_paths(&self) -> bool {
        self.has_rider || self.has_outlier
    }
}

/// The factor by which an island's motion hides its sag.
fn motion_tolerance(members: &[u32], bodies: &Bodies) -> f32 {
    let velocity = |body: u32| bodies.all[body].velocity;
    let is_fast = |velocity: Vec3| velocity.length_squared() > MOVING_SPEED * MOVING_SPEED;
    if !members.iter().any(|&body| is_fast(velocity(body))) {
        return 1.0;
    }
    let was_direct = members.iter().all(|&body| bodies.direct.contains(body));
    let differing = members.windows(2).filter(|pair| is_fast(velocity(pair[0]) - velocity(pair[1]))).count();
    (if was_direct { 1.0 } else { MOVING_TOLERANCE })
        * if 2 * differing > members.len() { TUMBLING_TOLERANCE } else { 1.0 }
}

/// Whether soft contacts would make an impact at `speed` rebound visibly, from a body with this mass `ratio` to `lighter`.
fn hops(ratio: f32, speed: f32, lighter: &Body) -> bool {
    REBOUND_PER_RATIO * ratio * speed * speed > 2.0 * STANDARD_GRAVITY * MAX_HOP * lighter.inner_radius
}
