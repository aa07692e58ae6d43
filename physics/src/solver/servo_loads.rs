//! Finds each servo's [`ServoLoad`].
//!
//! A joint divides its linkage into two *sides*, unless a loop of joints connects them without passing through either
//! of its bodies. If only one side rests on something, the servo carries the other. If both do, the linkage's weight
//! is shared equally among its supports, so each wheel of a car carries a quarter. If neither does, it has the reduced mass.
//!
//! The sides are the subtrees below the cut vertices of a depth-first search (Hopcroft and Tarjan 1973).

use std::ops::{Add, Sub};

use glam::{DMat3, DVec3, Mat3, Vec3};
use rustc_hash::FxHashMap;

use crate::base::portable::MinMax;
use crate::base::step::StepContext;
use crate::bodies::Body;
use crate::joints::ServoLoad;
use crate::stores::Stores;

/// A servo takes this long to take on the whole of a side that other supports have stopped sharing (s). So a car's
/// springs do not change when a wheel hops.
const SHARE_TIME: f32 = 4.0;
/// The inertia that it is tuned to falls by at most a factor of e while its body moves this many bounding radii.
const RELEASE_TRAVEL: f32 = 4.0;
/// A servo that carries less than this fraction of the reduced mass counts as carrying nothing.
const MIN_CARRIED_FRACTION: f64 = 0.1;

/// Sums over some bodies. Moments are about the linkage's first body.
#[derive(Clone, Copy, Debug)]
struct Side {
    mass: f64,
    first_moment: DVec3,
    inertia: DMat3,
    /// Bodies that rest on something, and joints to static bodies.
    supports: f64,
    /// How many of those are joints.
    anchors: f64,
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    body: u32,
    /// How many of its joints have been followed.
    followed: usize,
    /// Its position in [`ServoLoads::path`] while it is on it.
    depth: usize,
    /// The earliest visit that its subtree has a joint with.
    low: usize,
    subtree: Side,
}

/// Working memory.
#[derive(Debug, Default)]
pub(crate) struct ServoLoads {
    visits: Vec<Visit>,
    visit_of: FxHashMap<u32, usize>,
    path: Vec<usize>,
    /// Each servo of the linkage, with the visit of its upper body and that of the subtree which its other end is in.
    servos: Vec<(u32, Option<usize>, usize)>,
    seeds: Vec<u32>,
}

impl ServoLoads {
    /// Updates every awake servo.
    pub fn update(&mut self, stores: &mut Stores, step: &StepContext) {
        self.visits.clear();
        self.visit_of.clear();
        let mut seeds = std::mem::take(&mut self.seeds);
        let servos = stores.joints.awake_monitored().filter(|joint| joint.has_servo());
        seeds.extend(
            servos.filter_map(|joint| joint.bodies().find(|&body| stores.bodies.all[body].is_dynamic())),
        );
        for seed in seeds.drain(..) {
            if self.visit_of.contains_key(&seed) {
                continue;
            }
            // The first search only finds the heaviest body. From there, a suspension's linkage is a subtree.
            let first = self.visits.len();
            self.search(seed, stores, step);
            let mass = |visit: &&Visit| stores.bodies.all[visit.body].mass;
            let root = self.visits[first..]
                .iter()
                .min_by(|a, b| mass(b).total_cmp(&mass(a)))
                .map_or(seed, |it| it.body);
            if root != seed {
                self.visits.drain(first..).for_each(|visit| _ = self.visit_of.remove(&visit.body));
                self.search(root, stores, step);
            }
            let origin = stores.bodies.all[root].pose.position;
            for &(index, upper, lower) in &self.servos {
                let Visit { low, subtree, .. } = self.visits[lower];
                let joint = &stores.joints.all[index];
                let anchor = joint.ends[1].pose(&stores.bodies).position - origin;
                let whole = self.visits[first].subtree;
                let lower_is_a = |body: u32| joint.ends[1].body == Some(body);
                let last = joint.servo_load;
                stores.joints.all[index].servo_load = match upper {
                    None => ServoLoad::from_static(&whole, anchor),
                    Some(upper) if low < upper => ServoLoad::default(),
                    Some(upper) => {
                        let mut sides = [whole - subtree, subtree];
                        sides.rotate_left(usize::from(lower_is_a(self.visits[upper].body)));
                        let body = &stores.bodies.all[self.visits[lower].body];
                        let travel = body.velocity.length() * step.dt / body.bounding_radius;
                        ServoLoad::between(sides, last.carried, anchor, step.dt).released_from(&last, travel)
                    }
                };
            }
        }
        self.seeds = seeds;
    }

    fn search(&mut self, root: u32, stores: &Stores, step: &StepContext) {
        let origin = stores.bodies.all[root].pose.position;
        self.servos.clear();
        self.enter(root, origin, stores, step);
        while let Some(&current) = self.path.last() {
            let Visit { body, followed, low, subtree, .. } = self.visits[current];
            let Some(&index) = stores.joints.of(body).get(followed) else {
                self.path.pop();
                if let Some(&parent) = self.path.last() {
                    self.visits[parent].low = self.visits[parent].low.min(low);
                    self.visits[parent].subtree = self.visits[parent].subtree + subtree;
                }
                continue;
            };
            self.visits[current].followed += 1;
            let joint = &stores.joints.all[index];
            // The solver adds the inertia that a gear reflects.
            if joint.link.is_none() || joint.coupling.is_some() {
                continue;
            }
            let other = joint.bodies().find(|&other| other != body && stores.bodies.all[other].is_dynamic());
            match other.map(|other| (other, self.visit_of.get(&other).copied())) {
                None => {
                    self.visits[current].subtree.supports += 1.0;
                    self.visits[current].subtree.anchors += 1.0;
                    if joint.has_servo() {
                        self.servos.push((index, None, current));
                    }
                }
                Some((other, None)) => self.enter(other, origin, stores, step),
                // Each joint is recorded from its lower body, whose other body is then on the path.
                Some((_, Some(upper))) if upper < current => {
                    self.visits[current].low = low.min(upper);
                    if joint.has_servo() {
                        self.servos.push((index, Some(upper), self.path[self.visits[upper].depth + 1]));
                    }
                }
                Some(_) => (),
            }
        }
    }

    fn enter(&mut self, body: u32, origin: DVec3, stores: &Stores, step: &StepContext) {
        let visit = self.visits.len();
        let subtree = Side::of(&stores.bodies.all[body], origin, rests_on_something(body, stores, step));
        self.visits.push(Visit { body, followed: 0, depth: self.path.len(), low: visit, subtree });
        self.visit_of.insert(body, visit);
        self.path.push(visit);
    }
}

/// Whether something below the body touches it, or will in this step.
fn rests_on_something(body: u32, Stores { bodies, contacts, .. }: &Stores, step: &StepContext) -> bool {
    let up = -step.gravity.normalize_or_zero();
    contacts.of(body).iter().map(|&index| &contacts.all[index]).any(|contact| {
        let up = if contact.b == body { up } else { -up };
        contact.manifolds.iter().filter(|manifold| manifold.normal.dot(up) > 0.5).any(|manifold| {
            let speed = manifold.closing_speed(&bodies.all[contact.a], &bodies.all[contact.b], Vec3::ZERO);
            manifold.force() > 0.0 || manifold.min_separation() < contact.slop() + speed.fmax(0.0) * step.dt
        })
    })
}

impl ServoLoad {
    /// `sides` are A's and B's.
    fn between(sides: [Side; 2], last: Option<(usize, f32)>, anchor: DVec3, dt: f32) -> Self {
        let [a, b] = sides;
        let whole = a + b;
        let reduced_mass = a.mass * b.mass / whole.mass;
        // The mass on A's side that its own supports, or its own anchors, do not take.
        let excess = |own: f64, all: f64| (all > 0.0).then(|| a.mass - whole.mass * own / all);
        let carried = excess(a.supports, whole.supports).map_or(last, |excess| {
            let end = usize::from(excess < 0.0);
            let most = last.filter(|last| last.0 == end).map_or(1.0, |last| last.1 + dt / SHARE_TIME);
            Some((end, ((excess.abs() / sides[end].mass) as f32).fmin(most)))
        });
        let (side, share) = carried.map_or((a, 0.0), |(end, share)| (sides[end], f64::from(share)));
        let mass = side.mass * share;
        // A light chassis on heavy wheels is less than the reduced mass. With nothing to carry, that applies again.
        let vertical = if mass > MIN_CARRIED_FRACTION * reduced_mass { mass } else { reduced_mass };
        let lateral = excess(a.anchors, whole.anchors).map_or(0.0, f64::abs).fmax(reduced_mass);
        let inertia = if vertical == mass {
            side.inertia_about(anchor) * share
        } else {
            let [a, b] = sides.map(|side| side.inertia_about(side.first_moment / side.mass).inverse());
            (a + b).inverse()
        };
        let inertia = Some(inertia.as_mat3()).filter(|inertia| inertia.is_finite()).unwrap_or(Mat3::ZERO);
        Self { masses: [vertical as f32, lateral as f32], inertia, carried }
    }

    /// Lets the inertia fall from the `last` only as its body moves: by `travel` bounding radii in this step. A limb that
    /// its servo lifts off the ground would otherwise go limp, touch it and be lifted again.
    fn released_from(self, last: &Self, travel: f32) -> Self {
        let trace = |inertia: &Mat3| inertia.x_axis.x + inertia.y_axis.y + inertia.z_axis.z;
        let factor = trace(&last.inertia) / (trace(&self.inertia) * (1.0 + travel / RELEASE_TRAVEL));
        if factor > 1.0 && factor.is_finite() {
            Self { inertia: self.inertia * factor, ..self }
        } else {
            self
        }
    }

    /// For a servo between a static body and a linkage, which is shared among the linkage's joints to static bodies.
    fn from_static(linkage: &Side, anchor: DVec3) -> Self {
        let share = 1.0 / linkage.anchors;
        let inertia = (linkage.inertia_about(anchor) * share).as_mat3();
        Self { masses: [(linkage.mass * share) as f32; 2], inertia, carried: None }
    }
}

impl Side {
    fn of(body: &Body, origin: DVec3, is_supported: bool) -> Self {
        let mass = f64::from(body.mass);
        let position = body.pose.position - origin;
        let root = body.principal_axes().as_dmat3() * DMat3::from_diagonal(body.inertia.radii.as_dvec3());
        Self {
            mass,
            first_moment: position * mass,
            inertia: (root * root.transpose() + point_inertia(position)) * mass,
            supports: is_supported.into(),
            anchors: 0.0,
        }
    }

    /// By the parallel axis theorem.
    fn inertia_about(&self, point: DVec3) -> DMat3 {
        let centre = self.first_moment / self.mass;
        self.inertia + (point_inertia(centre - point) - point_inertia(centre)) * self.mass
    }

    fn plus(self, other: Self, factor: f64) -> Self {
        Self {
            mass: self.mass + other.mass * factor,
            first_moment: self.first_moment + other.first_moment * factor,
            inertia: self.inertia + other.inertia * factor,
            supports: self.supports + other.supports * factor,
            anchors: self.anchors + other.anchors * factor,
        }
    }
}

impl Add for Side {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.plus(other, 1.0)
    }
}

impl Sub for Side {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.plus(other, -1.0)
    }
}

/// The inertia tensor of a unit mass at `arm`.
fn point_inertia(arm: DVec3) -> DMat3 {
    DMat3::IDENTITY * arm.length_squared() - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z)
}
