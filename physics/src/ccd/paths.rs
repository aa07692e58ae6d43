//! The paths of all bodies through the step, and the bodies near each.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use glam::Vec3A;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::divided::{DividedIslands, DividedPath};
use super::pair::{PairHit, PairPaths};
use super::path::Path;
use crate::base::aabb::Aabb;
use crate::base::kinds::BodyMode;
use crate::base::portable::MinMax;
use crate::base::tuning::RESWEEP_FRACTION;
use crate::bodies::Body;
use crate::contacts::{CachedAxis, Contact, Manifold, ordered};
use crate::stores::Stores;

/// What the paths span.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Scope {
    #[default]
    Step,
    /// One of the collision steps of some islands. Only static and awake bodies take part.
    CollisionStep,
}

/// Two bodies, and their contact if they have one. Looking that up for each pair of a dense crowd would be slow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub bodies: [u32; 2],
    pub contact: Option<u32>,
    /// Set if they are known to be a near pair.
    pub near: Option<u32>,
}

impl Pair {
    pub fn look_up(bodies @ [a, b]: [u32; 2], stores: &Stores) -> Self {
        Self { bodies, contact: stores.contacts.between(a, b), near: None }
    }

    /// Whether each of its bodies lists the other.
    pub fn is_stored(&self) -> bool {
        self.contact.is_some() || self.near.is_some()
    }

    fn cached_axis<'a>(&self, Stores { contacts, .. }: &'a Stores) -> Option<&'a CachedAxis> {
        let of_contact = self.contact.map(|index| &contacts.cached_axes[index as usize]);
        of_contact.or_else(|| self.near.map(|index| &contacts.near.all[index]))
    }
}

/// A path is made when it is needed, from the body's poses before and after the solve.
#[derive(Debug, Default)]
pub(super) struct Paths {
    /// The time of each body's first impact in the solve, if it had one.
    impacts: FxHashMap<u32, f32>,
    /// The paths that rebounds have changed.
    changed: FxHashMap<u32, Path>,
    /// Pairs, in both orders, whose paths come close though the broad phase may not show it.
    met: BTreeSet<[u32; 2]>,
    /// The length of the step (s).
    dt: f32,
    scope: Scope,
    /// The paths of the bodies that took collision steps.
    divided: FxHashMap<u32, DividedPath>,
}

impl Paths {
    /// Starts a step, in which the `swept` contacts may have had impacts.
    pub fn begin<'a>(
        &mut self,
        swept: impl Iterator<Item = &'a Contact> + Clone,
        stores: &Stores,
        dt: f32,
        scope: Scope,
        divided: &mut DividedIslands,
    ) {
        self.impacts.clear();
        self.changed.clear();
        self.met.clear();
        self.dt = dt;
        self.scope = scope;
        std::mem::swap(&mut self.divided, &mut divided.paths);
        for contact in swept.clone().filter(|contact| !self.divided.contains_key(&contact.b)) {
            let impacts = contact.manifolds.iter().filter(|it| it.impulse > 0.0 && it.impact_fraction > 0.0);
            let Some(time) = impacts.map(|manifold| manifold.impact_fraction).reduce(f32::fmin) else {
                continue;
            };
            for body in
                [contact.a, contact.b].into_iter().filter(|&body| stores.bodies.all[body].is_dynamic())
            {
                self.impacts.entry(body).and_modify(|first| *first = first.fmin(time)).or_insert(time);
            }
        }
        // What lies in a box, or on a table, is deflected when that is.
        for contact in swept.filter(|contact| !contact.convex) {
            if let Some(time) = self.impact_of(contact.a) {
                self.impacts.entry(contact.b).or_insert(time);
            }
        }
    }

    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// The time of a body's first impact in the solve.
    pub fn impact_of(&self, index: u32) -> Option<f32> {
        self.impacts.get(&index).copied()
    }

    pub fn change(&mut self, index: u32, path: Path) {
        self.changed.insert(index, path);
    }

    #[allow(clippy::disallowed_methods, reason = "its callers sort, or treat each body alone")]
    pub fn changed(&self) -> impl Iterator<Item = (u32, &Path)> {
        self.changed.iter().map(|(&index, path)| (index, path))
    }

    /// The first collision of a pair in a range of time, with its bodies ordered as in a contact. `path` is that of
    /// the first of `pair`.
    pub fn first_collision(
        &self,
        pair: Pair,
        path: &Path,
        time: Range<f32>,
        stores: &Stores,
    ) -> Option<([u32; 2], PairHit)> {
        let paths = [path, &self.of(pair.bodies[1], stores)];
        if !is_solid_pair(pair.bodies.map(|index| &stores.bodies.all[index]))
            || stay_apart(pair, paths, stores)
        {
            return None;
        }
        self.with_paths(pair, paths, stores, |indices, pair| {
            Some((indices, pair.first_collision(time.start, time.end)?))
        })
    }

    /// Gives `visit` two bodies and their paths, and their indices in that order.
    pub fn with_pair<T>(
        &self,
        pair: Pair,
        stores: &Stores,
        visit: impl FnOnce([u32; 2], &PairPaths) -> T,
    ) -> T {
        let [first, second] = pair.bodies.map(|index| self.of(index, stores));
        self.with_paths(pair, [&first, &second], stores, visit)
    }

    fn with_paths<T>(
        &self,
        pair: Pair,
        [first, second]: [&Path; 2],
        stores: &Stores,
        visit: impl FnOnce([u32; 2], &PairPaths) -> T,
    ) -> T {
        let contact = pair.contact.map(|index| &stores.contacts.all[index]);
        let indices @ [a, b] =
            contact.map_or_else(|| ordered(pair.bodies, &stores.bodies), |it| [it.a, it.b]);
        let paths = if a == pair.bodies[0] { [first, second] } else { [second, first] };
        let is_unchanged = indices.iter().all(|index| !self.changed.contains_key(index));
        let solved = contact.filter(|_| is_unchanged && !self.divided.contains_key(&b));
        let bodies = indices.map(|index| &stores.bodies.all[index]);
        let took_part = |path: &DividedPath| match bodies[0].mode {
            // Collision steps find no new pairs, so a body that flew on after a deflection may have passed through it.
            BodyMode::Static | BodyMode::Kinematic => contact.is_some(),
            BodyMode::Dynamic => self.divided.get(&a).is_some_and(|other| other.steps == path.steps),
        };
        let penetration = || {
            let manifolds =
                stores.contacts.of(b).iter().flat_map(|&index| &stores.contacts.all[index].manifolds);
            -manifolds.filter(|it| it.is_enabled()).map(Manifold::min_separation).fold(0.0, f32::fmin)
        };
        // Two solids that were made in one place are the solver's to part, and a crowd of them would rebound endlessly.
        let is_overlap = |contact: &Contact| {
            let is_deep =
                |manifold: &Manifold| manifold.min_separation() < -RESWEEP_FRACTION * contact.inner_radius;
            contact.convex && bodies[0].is_dynamic() && contact.manifolds.iter().any(is_deep)
        };
        let is_exempt =
            is_unchanged && self.divided.get(&b).is_some_and(took_part) || contact.is_some_and(is_overlap);
        visit(indices, &PairPaths { indices, bodies, paths, solved, is_exempt, penetration: &penetration })
    }

    pub fn of(&self, index: u32, stores: &Stores) -> Cow<'_, Path> {
        self.changed.get(&index).or_else(|| self.divided.get(&index).map(|it| &it.path)).map_or_else(
            || {
                let impact = self.impact_of(index);
                let start = &stores.broad_phase.motions()[index as usize];
                Cow::Owned(Path::solved(start, &stores.bodies.all[index], impact, self.dt))
            },
            Cow::Borrowed,
        )
    }

    /// Makes two bodies neighbours.
    pub fn add_neighbours(&mut self, [a, b]: [u32; 2]) {
        self.met.extend([[a, b], [b, a]]);
    }

    /// A body with each that it may have met within the `region` of its path, in ascending order of those.
    pub fn neighbours(&self, index: u32, region: &Aabb, stores: &Stores) -> SmallVec<[Pair; 16]> {
        let pair = |other: u32, contact| Pair { bodies: [index, other], contact, near: None };
        // The broad phase has only the predicted paths, which both bodies may have left together.
        let touching = stores.contacts.of(index).iter().map(|&contact| {
            let [a, b] = stores.contacts.cached_axes[contact as usize].bodies;
            pair(a ^ b ^ index, Some(contact))
        });
        let touching = touching.chain(stores.contacts.near.of(index).map(|near| {
            let [a, b] = stores.contacts.near.all[near].bodies;
            Pair { near: Some(near), ..pair(a ^ b ^ index, None) }
        }));
        let met = self.met.range([index, 0]..=[index, u32::MAX]).map(|pair| pair[1]);
        let near = stores.broad_phase.query(region).chain(met);
        let mut found: SmallVec<[Pair; 16]> =
            touching.chain(near.filter(|&other| other != index).map(|other| pair(other, None))).collect();
        found.sort_unstable_by_key(|pair| (pair.bodies[1], !pair.is_stored()));
        found.dedup_by_key(|pair| pair.bodies[1]);
        let takes_part = |other: u32| {
            self.scope == Scope::Step
                || stores.bodies.awake.contains(other)
                || stores.bodies.all[other].mode == BodyMode::Static
        };
        found.retain(|&mut pair @ Pair { bodies: [_, other], .. }| {
            takes_part(other) && (pair.is_stored() || stores.bodies.may_collide(index, other))
        });
        found
    }
}

/// Whether two bodies that pass the filter push each other, and have CCD.
fn is_solid_pair(bodies: [&Body; 2]) -> bool {
    bodies.iter().all(|body| !body.sensor) && bodies.iter().any(|body| body.ccd && body.is_dynamic())
}

/// Whether their bounding spheres, or the cached axis or clearance of their contact, keep two bodies apart along their `paths`.
pub(super) fn stay_apart(pair: Pair, paths @ [first, second]: [&Path; 2], stores: &Stores) -> bool {
    let bodies = pair.bodies.map(|index| &stores.bodies.all[index]);
    let reach = bodies[0].bounding_radius + bodies[1].bounding_radius;
    let misses_sphere = |from: Vec3A, to: Vec3A| {
        let along = to - from;
        let nearest = (-from.dot(along) / along.length_squared().fmax(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        (from + along * nearest).length_squared() > reach * reach
    };
    first.all_pieces(second, misses_sphere)
        || pair.cached_axis(stores).is_some_and(|axis| {
            let starts = axis.bodies.map(|index| &stores.broad_phase.motions()[index as usize]);
            let turned =
                || (0..2).map(|side| paths[side].angular_motion() * bodies[side].angular_bound).sum::<f32>();
            if let Some((normal, reach)) = axis.plane_for(starts) {
                let normal = if axis.bodies == pair.bodies { normal } else { -normal };
                let reach = reach + turned();
                return first.all_pieces(second, |from, to| normal.dot(from).fmin(normal.dot(to)) > reach);
            }
            let contact = pair.contact.map(|index| &stores.contacts.all[index]);
            let Some(contact) = contact.filter(|it| !it.convex && it.manifolds.is_empty()) else {
                return false;
            };
            let [a, b] = if contact.a == pair.bodies[0] { paths } else { [second, first] }.map(Path::start);
            let room = contact.clearance(&stores.bodies.all[contact.b], &b.relative_to(a)) - turned();
            let offset = (second.start().position - first.start().position).as_vec3a();
            room > 0.0 && first.all_pieces(second, |_, to| to.distance_squared(offset) < room * room)
        })
}
