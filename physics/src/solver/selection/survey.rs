//! Predicts the error of the iterative solver on an island.
//!
//! A soft contact has the stiffness m ω² of its lighter body. So it fails in three ways, whatever the scene:
//!
//! | Error | Grows with |
//! |---|---|
//! | A stack of n layers sags by n g / ω² at the bottom, and buckles when n² times that nears its width | height over size |
//! | A heavy body sinks into a light one, and rebounds from it | the mass ratio |
//! | An impact moves touching bodies as one | restitution |
//!
//! A soft joint opens by about the distance that its linkage moves in a sub-step, when one of its bodies is stopped.

use glam::Vec3;

use super::depth::Depth;
use super::linkages::Linkages;
use super::load_paths::{is_backed, pushes};
use super::proportions::{Proportions, visible_sag};
use super::softness::SoftContacts;
use super::{MAX_LOOPS, THIN_LOOPS, walls};
use crate::base::portable::{MinMax, Rotation};
use crate::base::simd::prefetch;
use crate::base::tuning::{MAX_CLUSTER_BODIES, MAX_ITERATIVE_SAG, STANDARD_GRAVITY};
use crate::bodies::Body;
use crate::constraint_graph::Link;
use crate::solver::islands::Islands;
use crate::stores::Stores;

/// The prefetch distance, in bodies.
const BODIES_AHEAD: usize = 8;
/// The contact with the ground is eight times as stiff as one between two bodies.
const GROUND_COMPLIANCE: f32 = 0.125;
/// A load on an island of up to this many bodies has them all solved directly, which is cheaper than coupling a part.
const FEW_BODIES: usize = 6;
/// A body that lands on a supported one rebounds with about this fraction of its energy, times their mass ratio.
const REBOUND_PER_RATIO: f32 = 0.015;
/// The hop that is accepted, over the inner radius.
const MAX_HOP: f32 = 0.01;
/// The sag that is accepted grows by [`MAX_ITERATIVE_SAG`] for each this many loops and joints, as the direct solver's cost does.
const LOOPS_PER_TOLERANCE: f32 = 48.0;

/// The most that a body of a whole cluster turns in a sub-step (rad), and that it moves against the others over its inner radius.
const DIRECT_ANGLE: f32 = 0.1;
const DIRECT_TRAVEL: f32 = 0.25;
/// The opening of a soft joint that is accepted, over the mean inner radius.
const MAX_JOINT_GAP: f32 = 0.1;
/// A larger island keeps its soft joints in an impact: a heap of ragdolls would cost seven times as much without.
const MAX_RAGDOLL_BODIES: usize = 32;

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
    /// Its index.
    pub island: usize,
    /// The predicted sag, over the most that is accurate and stable.
    pub sag: f32,
    pub proportions: Proportions,
    /// Whether those leave out its linkages that are solved directly, as they do if it has other bodies. Such a linkage does not sag, so the
    /// chain of a wrecking ball adds no layers to a wall.
    omits_linkages: bool,
    /// Whether it may need more sub-steps than the rest.
    pub may_be_deep: bool,
    /// If so, how many of its bodies rest on static ones.
    pub grounded: u32,
    bodies: usize,
    links: usize,
    joints: usize,
    has_direct_linkage: bool,
    has_rider: bool,
    mass: f32,
    pub max_mass: f32,
    has_outlier: bool,
    /// Whether it has too many bodies or joints to be solved whole.
    is_large: bool,
    /// Whether its masses, and its restitution, could make a contact one of the two kinds below.
    may_overload: bool,
    may_bounce: bool,
    has_heavy_load: bool,
    has_bounce: bool,
    /// If it is small and has soft joints: the mean velocity of its bodies, and the speed relative to that at which a
    /// body would open a joint (m/s).
    soft_joints: Option<(Vec3, f32)>,
    opens_joint: bool,
}

impl Survey {
    /// From the island's bodies alone. `None` if the iterative solver needs no help with it, as with most.
    #[inline]
    pub fn new(
        index: usize,
        islands: &Islands,
        (linkages, depth): (&Linkages, &mut Depth),
        stores: &Stores,
        soft: &SoftContacts,
    ) -> Option<Self> {
        let (island, bodies) = (&islands.all[index], &stores.bodies);
        if island.links == 0 && bodies.riders == 0 {
            return None;
        }
        let members = islands.bodies(island);
        let mut ahead = islands.bodies_from(island).iter().skip(BODIES_AHEAD);
        let mut read = |index: u32| {
            if let Some(&later) = ahead.next() {
                prefetch(bodies.all.address(later), Body::NARROW_PHASE_BYTES);
            }
            &bodies.all[index]
        };
        let mut has_restitution = bodies.elastic_obstacles.len() > 0;
        let mut lands_on_several = false;
        if let [index] = *members {
            let body = read(index);
            // Gauss-Seidel shares an impact evenly among the points of one manifold, but not among those of several.
            lands_on_several = stores.graph.touches_several_static(index)
                && hops(1.0, -body.velocity.dot(soft.up.as_vec3()).fmin(0.0), body);
            let is_inert = !has_restitution && !body.is_elastic() && island.joints == 0 && bodies.riders == 0;
            if is_inert
                && !lands_on_several
                && soft.sag(GROUND_COMPLIANCE, body.inner_radius) <= MAX_ITERATIVE_SAG
            {
                return None;
            }
        }

        let (mut mass, mut min_mass, mut max_mass, mut has_rider) = (0.0, f32::MAX, 0f32, false);
        let weighed = members.iter().map(|&index| read(index)).inspect(|body| {
            mass += body.mass;
            min_mass = min_mass.fmin(body.mass);
            max_mass = max_mass.fmax(body.mass);
            has_rider |= bodies.riders > 0 && !body.riders().is_empty();
            has_restitution |= body.is_elastic();
        });
        let [linked, rigid_joints] = if island.joints > 0 { linkages.count_direct(members) } else { [0; 2] };
        let omits_linkages = (1..members.len()).contains(&linked);
        let is_soft = |body: u32| !(omits_linkages && linkages.is_direct(body));
        let soft_joints = island.joints - if omits_linkages { rigid_joints } else { 0 };
        let soft_bodies = weighed.zip(members).filter(|&(_, &index)| is_soft(index)).map(|(body, _)| body);
        let mut proportions = Proportions::of(soft_bodies, soft_joints, soft);
        if (2..=MAX_CLUSTER_BODIES).contains(&members.len())
            && proportions.tower_sag(GROUND_COMPLIANCE, soft) > 1.0
        {
            proportions.max_layers = depth.layers(members, is_soft, stores, soft) as f32;
        }
        let mut survey = Self {
            island: index,
            proportions,
            omits_linkages,
            may_be_deep: proportions.heap_substeps(0, 1.0, soft) > soft.substeps
                || walls::may_buckle(&proportions, 0, soft),
            bodies: members.len(),
            links: island.links,
            joints: island.joints,
            has_direct_linkage: linked > 0,
            has_rider,
            mass,
            max_mass,
            is_large: members.len() > linked + MAX_CLUSTER_BODIES
                || island.joints > members.len() + MAX_LOOPS,
            may_bounce: has_restitution && island.links > 0,
            has_heavy_load: lands_on_several,
            ..Self::default()
        };
        let has_soft_joint = |&index: &u32| bodies.all[index].jointed && !linkages.is_direct(index);
        if island.joints > 0 && members.len() <= MAX_RAGDOLL_BODIES && members.iter().any(has_soft_joint) {
            let velocities = members.iter().map(|&index| bodies.all[index].velocity);
            let mean = velocities.clone().sum::<Vec3>() / members.len() as f32;
            let speed = MAX_JOINT_GAP * proportions.mean_inner_radius * soft.substeps as f32 / soft.dt;
            survey.soft_joints = Some((mean, speed));
            survey.opens_joint = velocities.into_iter().any(|velocity| velocity.distance(mean) > speed);
        }
        survey.has_outlier = max_mass > survey.outlier_mass();
        // The limbs of a ragdoll are unequal too, but they do not rest on each other in stacks.
        let is_unequal =
            if island.joints > 0 { survey.has_outlier } else { max_mass >= survey.min_ratio() * min_mass };
        survey.may_overload = is_unequal && members.len() > 1 && island.links + island.forces > 1;
        if island.links > 0 {
            let sag = proportions.tower_sag(GROUND_COMPLIANCE, soft);
            survey.sag = if survey.is_large { sag } else { visible_sag(sag, members, bodies) };
        }
        (!survey.is_plain()).then_some(survey)
    }

    /// Whether its proportions count a body.
    #[inline]
    pub fn counts(&self, body: u32, linkages: &Linkages) -> bool {
        !(self.omits_linkages && linkages.is_direct(body))
    }

    /// Only a body heavier than this starts a load path. The parts of a ragdoll differ by more than loose bodies may.
    pub fn outlier_mass(&self) -> f32 {
        self.mass / self.bodies as f32 * if self.joints > 0 { 4.0 } else { 2.0 }
    }

    /// The least mass ratio of an impact that is worth its cost, which grows with the number of bodies.
    fn min_ratio(&self) -> f32 {
        ((self.bodies + 5) as f32 / 8.0).fmax(1.0)
    }

    /// Whether it has enough bodies for more than [`THIN_LOOPS`] loops.
    pub fn may_have_many_loops(&self) -> bool {
        self.bodies.saturating_sub(1) * self.bodies.saturating_sub(2) / 2 > THIN_LOOPS
    }

    /// Whether nothing in it could need the direct solver, or more sub-steps.
    #[inline]
    fn is_plain(&self) -> bool {
        !(self.has_direct_linkage
            || self.has_load_paths()
            || self.may_overload
            || self.may_bounce
            || self.has_heavy_load
            || self.may_be_deep
            || self.soft_joints.is_some()
            || self.sag > 1.0)
    }

    /// Whether the verdict depends on its links.
    #[inline]
    pub fn needs_links(&self) -> bool {
        !self.is_large
            && (self.may_overload
                || self.may_bounce
                || self.may_have_many_loops()
                    && (self.has_direct_linkage
                        || self.soft_joints.is_some()
                        || self.has_rider
                        || self.sag > 1.0))
    }

    /// Whether a manifold with a static body could change the verdict.
    #[inline]
    pub fn needs_static_links(&self) -> bool {
        self.may_bounce && !self.has_bounce && !self.is_large
            || self.soft_joints.is_some() && !self.opens_joint
    }

    /// Takes account of a manifold. Returns whether it is close enough to couple its bodies.
    pub fn inspect_manifold(&mut self, link: &Link, stores: &Stores, soft: &SoftContacts) -> bool {
        let contact = &stores.contacts.all[link.item];
        let manifold = &contact.manifolds[link.part as usize];
        let [a, b] = [contact.a, contact.b].map(|body| &stores.bodies.all[body]);
        if let Some((mean, speed)) = self.soft_joints {
            self.opens_joint |= a.velocity_at(manifold.offset).distance(mean) > speed && !a.is_dynamic();
        }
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
            let mass = load.mass(1.0).fmin(self.max_mass);
            let ratio = mass / lighter.mass;
            // Like bodies rebound only from one that is backed by the ground.
            let speed =
                load.impact_speed * (manifold.normal.dot(soft.up.as_vec3()).abs() + ratio - 1.0).fmin(1.0);
            let is_heavy = ratio > 1.0 && soft.demand(lighter, mass) > 1.0
                || ratio >= self.min_ratio() && hops(ratio, speed, lighter);
            self.has_heavy_load |=
                may_overload && is_heavy && is_backed(index, along, load.impact_speed * soft.dt, stores);
        }
        contact.is_close(manifold)
    }

    /// Each of its `loops` and joints makes it dearer to solve directly, so more sag is accepted. If it `is_resting`,
    /// its load paths covered all of it in the last step, and still would.
    pub fn verdict(&self, loops: usize, is_resting: bool) -> Verdict {
        let has_load = self.has_rider || self.has_heavy_load;
        let is_demanding = self.has_direct_linkage
            || has_load && (self.bodies <= FEW_BODIES || is_resting || !self.has_load_paths());
        let sags = self.sag > 1.0 + (loops + self.joints) as f32 / LOOPS_PER_TOLERANCE;
        if !self.is_large
            && (sags || self.has_bounce || self.opens_joint || is_demanding && loops <= THIN_LOOPS)
        {
            Verdict::Whole
        } else if self.has_direct_linkage || self.has_load_paths() {
            Verdict::Parts
        } else {
            Verdict::Iterative
        }
    }

    /// The sub-steps of an island that is solved whole. Rigid contacts hold at any length of sub-step, so one that stands on
    /// something needs only enough to follow its motion.
    pub fn direct_substeps(&self, members: &[u32], stores: &Stores, soft: &SoftContacts) -> u32 {
        let (mut is_borne, mut overlaps) = (false, false);
        for (contact, manifold, other, _) in members.iter().flat_map(|&index| pushes(index, stores)) {
            is_borne |= manifold.force() > 0.0 && !stores.bodies.all[other].is_dynamic();
            // Each sub-step undoes a fraction of an overlap, as it does of a joint's error.
            overlaps |= manifold.min_separation() < -2.0 * contact.slop();
        }
        let joints =
            || members.iter().flat_map(|&index| stores.joints.of(index)).map(|&it| &stores.joints.all[it]);
        if self.has_bounce
            || overlaps
            || !is_borne
            || joints().any(|joint| joint.is_open && joint.link.is_some())
        {
            return soft.substeps;
        }
        let first = stores.bodies.all[members[0]].velocity;
        let rate = |&index: &u32| {
            let body = &stores.bodies.all[index];
            // A wheel's spin moves neither its outline nor its anchor.
            let spin = body.pose.rotation.conjugate().rotate(body.angular_velocity);
            let ends = stores.joints.of(index).iter().flat_map(|&joint| &stores.joints.all[joint].ends);
            let arms = ends.filter(|end| end.body == Some(index)).map(|end| end.frame.position.as_vec3());
            let of_anchors = arms.map(|arm| spin.cross(arm).length() / body.bounding_radius);
            let spin = of_anchors.fold(body.outline_spin().length(), f32::fmax);
            let speed = body.velocity.distance(first) + STANDARD_GRAVITY * soft.dt;
            spin.fmax(speed / (DIRECT_TRAVEL / DIRECT_ANGLE * body.inner_radius).fmin(body.bounding_radius))
        };
        let steps = members.iter().map(rate).fold(0.0, f32::fmax) * soft.dt / DIRECT_ANGLE;
        (steps.ceil() as u32).clamp(1, soft.substeps)
    }

    pub fn has_load_paths(&self) -> bool {
        self.has_rider || self.has_outlier
    }
}

/// Whether soft contacts would make an impact at `speed` rebound visibly, from a body with this mass `ratio` to `lighter`.
fn hops(ratio: f32, speed: f32, lighter: &Body) -> bool {
    REBOUND_PER_RATIO * ratio * speed * speed > 2.0 * STANDARD_GRAVITY * MAX_HOP * lighter.inner_radius
}
