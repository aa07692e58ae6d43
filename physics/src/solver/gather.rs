//! Gathers and scatters between the stores (arrays of structures) and the kernels (structures of SIMD vectors).
//!
//! A bundle with fewer constraints than lanes repeats its last one. The copies compute the same bits and write
//! them to the same place, so no lane needs a mask or a dummy body.

#![allow(unsafe_code)]

use glam::{Vec3, Vec4};

use super::body::{InertiaFrame, SpatialVector};
use super::contact::{ContactBundle, ManifoldForces, WideManifold};
use super::jacobian::{BodyA, DynamicBody, InverseMassMatrix, StaticBody, StaticVelocity, VelocityPair};
use super::schedule::ConstraintRef;
use super::surface::WideSurface;
use crate::base::parallel::DisjointSlice;
use crate::base::simd::{Lanes, MAX_LANES, Wide, WideMat3, WideVec3};
use crate::bodies::Body;
use crate::contacts::modify::Riding;
use crate::contacts::{Contact, Manifold};
use crate::geometry::MAX_POINTS;

/// How a kind of [`BodyA`] is read and written.
pub(super) trait Gather<L: Lanes>: BodyA<L> {
    /// `scale` is for a static body: see [`StaticBody::scale`].
    fn gather<'a>(
        lanes: L,
        indices: &L::Indices,
        scale: f32,
        motion: impl Fn(usize) -> &'a SpatialVector,
    ) -> Self;

    /// # Safety
    /// The indices are in bounds, and those records are this thread's alone.
    unsafe fn scatter(&self, indices: &L::Indices, motions: DisjointSlice<SpatialVector>);

    /// # Safety
    /// The indices are in bounds, and nothing writes those records.
    unsafe fn properties(
        lanes: L,
        indices: &L::Indices,
        frames: DisjointSlice<InertiaFrame>,
        bodies: DisjointSlice<Option<Body>>,
    ) -> Self::Properties;
}

impl<L: Lanes> Gather<L> for DynamicBody<L> {
    #[inline(always)]
    fn gather<'a>(
        lanes: L,
        indices: &L::Indices,
        _: f32,
        motion: impl Fn(usize) -> &'a SpatialVector,
    ) -> Self {
        let motion = |lane: usize| motion(indices.as_ref()[lane] as usize);
        let (linear, _) = WideVec3::gather(lanes, |lane| motion(lane).linear);
        Self { linear, angular: WideVec3::gather(lanes, |lane| motion(lane).angular).0 }
    }

    #[inline(always)]
    unsafe fn scatter(&self, indices: &L::Indices, motions: DisjointSlice<SpatialVector>) {
        let lanes = self.linear.x.lanes();
        let indices = *indices;
        // SAFETY: guaranteed by the caller.
        let motion = |lane: usize| unsafe { motions.get_mut(indices.as_ref()[lane] as usize) };
        lanes.scatter(self.linear.extend(lanes.splat(0.0)), |lane, record| motion(lane).linear = record);
        lanes.scatter(self.angular.extend(lanes.splat(0.0)), |lane, record| motion(lane).angular = record);
    }

    #[inline(always)]
    unsafe fn properties(
        lanes: L,
        indices: &L::Indices,
        frames: DisjointSlice<InertiaFrame>,
        _: DisjointSlice<Option<Body>>,
    ) -> InverseMassMatrix<L> {
        // SAFETY: guaranteed by the caller.
        InverseMassMatrix::gather(lanes, |lane| unsafe { frames.get(indices.as_ref()[lane] as usize) })
    }
}

impl<L: Lanes> InverseMassMatrix<L> {
    #[inline(always)]
    pub fn gather<'a>(lanes: L, frame: impl Fn(usize) -> &'a InertiaFrame) -> Self {
        let [(row_x, x), (row_y, y), (row_z, z)] = [
            WideVec3::gather(lanes, |lane| frame(lane).to_solver[0]),
            WideVec3::gather(lanes, |lane| frame(lane).to_solver[1]),
            WideVec3::gather(lanes, |lane| frame(lane).to_solver[2]),
        ];
        Self { inverse_mass: WideVec3 { x, y, z }, to_solver: WideMat3 { rows: [row_x, row_y, row_z] } }
    }
}

impl<L: Lanes> Gather<L> for StaticBody<L> {
    #[inline(always)]
    fn gather<'a>(lanes: L, _: &L::Indices, scale: f32, _: impl Fn(usize) -> &'a SpatialVector) -> Self {
        Self { scale: lanes.splat(scale) }
    }

    #[inline(always)]
    unsafe fn scatter(&self, _: &L::Indices, _: DisjointSlice<SpatialVector>) {}

    #[inline(always)]
    unsafe fn properties(
        lanes: L,
        indices: &L::Indices,
        _: DisjointSlice<InertiaFrame>,
        bodies: DisjointSlice<Option<Body>>,
    ) -> StaticVelocity<L> {
        let body = |lane: usize| {
            // SAFETY: guaranteed by the caller.
            unsafe { bodies.get(indices.as_ref()[lane] as usize) }.as_ref().expect("a live index")
        };
        StaticVelocity {
            linear: WideVec3::gather(lanes, |lane| body(lane).velocity.extend(0.0)).0,
            angular: WideVec3::gather(lanes, |lane| body(lane).angular_velocity.extend(0.0)).0,
        }
    }
}

/// Gathers one quantity, such as the velocity, for both bodies of a bundle.
#[inline(always)]
pub(super) fn pair<'a, L: Lanes, A: Gather<L>>(
    bundle: &ContactBundle<L, A>,
    static_scale: f32,
    motion: impl Fn(usize) -> &'a SpatialVector,
) -> VelocityPair<L, A> {
    let lanes = bundle.total_impulse.lanes();
    VelocityPair {
        a: A::gather(lanes, &bundle.a, static_scale, &motion),
        b: DynamicBody::gather(lanes, &bundle.b, 0.0, &motion),
    }
}

/// Gathers and scatters a bundle's bodies in a group's velocities or displacements.
pub(super) trait GatherPair {
    /// # Safety
    /// The bundle is a prepared one of this group, and its bodies are this thread's alone.
    unsafe fn gather<L: Lanes, A: Gather<L>>(
        self,
        bundle: &ContactBundle<L, A>,
        static_scale: f32,
    ) -> VelocityPair<L, A>;

    /// # Safety
    /// As for [`Self::gather`].
    unsafe fn scatter<L: Lanes, A: Gather<L>>(self, bundle: &ContactBundle<L, A>, pair: &VelocityPair<L, A>);
}

impl GatherPair for DisjointSlice<'_, SpatialVector> {
    #[inline(always)]
    unsafe fn gather<L: Lanes, A: Gather<L>>(
        self,
        bundle: &ContactBundle<L, A>,
        static_scale: f32,
    ) -> VelocityPair<L, A> {
        // SAFETY: guaranteed by the caller.
        pair(bundle, static_scale, |local| unsafe { self.get(local) })
    }

    #[inline(always)]
    unsafe fn scatter<L: Lanes, A: Gather<L>>(self, bundle: &ContactBundle<L, A>, pair: &VelocityPair<L, A>) {
        // SAFETY: guaranteed by the caller.
        unsafe {
            pair.a.scatter(&bundle.a, self);
            pair.b.scatter(&bundle.b, self);
        }
    }
}

/// The contact and the manifold of each lane of a bundle.
pub(super) struct ManifoldSources<'a, L> {
    lanes: L,
    lane_constraints: &'a [ConstraintRef],
    sources: [(&'a Contact, &'a Manifold); MAX_LANES],
    /// Whether any has a material of its own.
    has_surfaces: bool,
}

impl<'a, L: Lanes> ManifoldSources<'a, L> {
    /// # Safety
    /// The constraints are from the schedule, and nothing writes their contacts.
    #[inline(always)]
    pub unsafe fn new(
        lanes: L,
        lane_constraints: &'a [ConstraintRef],
        contacts: DisjointSlice<'a, Option<Contact>>,
    ) -> Self {
        let source = |constraint: &ConstraintRef| {
            // SAFETY: guaranteed by the caller.
            let contact = unsafe { contacts.get(constraint.item as usize) }.as_ref().expect("a live index");
            (contact, &contact.manifolds[constraint.part as usize])
        };
        let mut sources = [source(&lane_constraints[lane_constraints.len() - 1]); MAX_LANES];
        for (lane, constraint) in sources.iter_mut().zip(lane_constraints) {
            *lane = source(constraint);
        }
        let has_surfaces = sources[..lane_constraints.len()].iter().any(|source| source.0.has_surfaces());
        Self { lanes, lane_constraints, sources, has_surfaces }
    }

    #[inline(always)]
    fn constraint(&self, lane: usize) -> &ConstraintRef {
        &self.lane_constraints[lane.min(self.lane_constraints.len() - 1)]
    }

    #[inline(always)]
    pub fn indices(&self, a: &mut L::Indices, b: &mut L::Indices) {
        for lane in 0..L::COUNT {
            let constraint = self.constraint(lane);
            a.as_mut()[lane] = constraint.a;
            b.as_mut()[lane] = constraint.b;
        }
    }

    /// The coefficients of friction and of restitution, and the smaller inner radius.
    #[inline(always)]
    pub fn properties(&self) -> [Wide<L>; 3] {
        let contact = |lane: usize| self.sources[lane].0;
        let [mut friction, mut restitution, inner_radius, _] = self.lanes.gather(|lane| {
            Vec4::new(contact(lane).friction, contact(lane).restitution, contact(lane).inner_radius, 0.0)
        });
        for lane in (0..L::COUNT).take_while(|_| self.has_surfaces) {
            let material = contact(lane).material(self.constraint(lane).part as usize);
            friction.set_lane(lane, material.friction);
            restitution.set_lane(lane, material.restitution);
        }
        [friction, restitution, inner_radius]
    }

    /// `None` unless a lane has a moving surface, a rider or rolling resistance. It moves a rider's `offset` on by the `lead_time`.
    #[inline(always)]
    pub fn surface(&self, offset: &mut WideVec3<L>, lead_time: f32) -> Option<WideSurface<L>> {
        if !self.has_surfaces {
            return None;
        }
        let mut records = [[Vec4::ZERO; 3]; MAX_LANES];
        for (lane, (contact, manifold)) in self.sources[..L::COUNT].iter().enumerate() {
            if let Some(surface) = contact.surface(self.constraint(lane).part as usize) {
                let Riding { velocity, acceleration } = surface.riding;
                for axis in (0..3).filter(|_| velocity != Vec3::ZERO) {
                    offset.along_mut(axis).set_lane(lane, manifold.offset[axis] + velocity[axis] * lead_time);
                }
                records[lane] = [
                    (surface.material.surface_velocity - acceleration * lead_time)
                        .extend(surface.material.rolling_arm),
                    (surface.rolling * manifold.force()).extend(0.0),
                    acceleration.extend(0.0),
                ];
            }
        }
        let (velocity, rolling_arm) = WideVec3::gather(self.lanes, |lane| records[lane][0]);
        let (rolling_torque, _) = WideVec3::gather(self.lanes, |lane| records[lane][1]);
        let (acceleration, _) = WideVec3::gather(self.lanes, |lane| records[lane][2]);
        records
            .iter()
            .any(|record| record[0] != Vec4::ZERO || record[2] != Vec4::ZERO)
            .then_some(WideSurface { velocity, acceleration, rolling_arm, rolling_torque })
    }

    /// The manifolds, and the offset from A's centre of mass to B's.
    ///
    /// # Safety
    /// The indices `b` are in bounds, and nothing writes those frames.
    #[inline(always)]
    pub unsafe fn manifolds(
        &self,
        frames: DisjointSlice<InertiaFrame>,
        b: &L::Indices,
    ) -> (WideManifold<L>, WideVec3<L>) {
        let lanes = self.lanes;
        let manifold = |lane: usize| self.sources[lane].1;
        let max_count =
            (0..L::COUNT).fold(0, |max_count, lane| manifold(lane).enabled_count().max(max_count)) as usize;
        let mut points = [(WideVec3::zero(lanes), lanes.splat(0.0)); MAX_POINTS];
        for (i, point) in points[..max_count].iter_mut().enumerate() {
            *point = WideVec3::gather(lanes, |lane| manifold(lane).points[i]);
        }
        let (friction, twist) = WideVec3::gather(lanes, |lane| manifold(lane).friction);
        // SAFETY: guaranteed by the caller.
        let rotation = lanes.gather(|lane| unsafe { frames.get(b.as_ref()[lane] as usize) }.rotation);
        let (normal, count) = WideVec3::gather(lanes, |lane| {
            manifold(lane).normal.extend(manifold(lane).enabled_count().into())
        });
        let [coefficient, restitution, inner_radius] = self.properties();
        let manifolds = WideManifold {
            normal,
            count,
            max_count,
            points,
            rotation_b: WideMat3::from_quat(rotation),
            friction: coefficient,
            restitution,
            inner_radius,
            forces: ManifoldForces { normal: lanes.gather(|lane| manifold(lane).forces), friction, twist },
        };
        (manifolds, WideVec3::gather(lanes, |lane| manifold(lane).offset.extend(manifold(lane).impulse)).0)
    }
}

/// Writes a bundle's forces to its manifolds, to warm-start the next step.
///
/// # Safety
/// The constraints are the bundle's, and their contacts are this thread's alone.
#[inline(always)]
pub(super) unsafe fn store_forces<L: Lanes, A: BodyA<L>>(
    bundle: &ContactBundle<L, A>,
    lane_constraints: &[ConstraintRef],
    contacts: DisjointSlice<Option<Contact>>,
    inverse_substep: f32,
) {
    let lanes = bundle.total_impulse.lanes();
    let forces = bundle.forces(inverse_substep);
    let mut normal = [Vec4::ZERO; MAX_LANES];
    let mut friction = [Vec4::ZERO; MAX_LANES];
    lanes.scatter(forces.normal, |lane, record| normal[lane] = record);
    lanes.scatter(forces.friction.extend(forces.twist), |lane, record| friction[lane] = record);
    for (lane, constraint) in lane_constraints.iter().enumerate() {
        // SAFETY: guaranteed by the caller.
        let contact = unsafe { contacts.get_mut(constraint.item as usize) }.as_mut().expect("a live index");
        let manifold = &mut contact.manifolds[constraint.part as usize];
        manifold.forces = normal[lane];
        manifold.friction = friction[lane];
        manifold.impulse = bundle.total_impulse.lane(lane);
        if let Some(surface) = bundle.surface() {
            let impulse = Vec3::from([0, 1, 2].map(|axis| surface.impulse.along(axis).lane(lane)));
            contact.store_rolling(constraint.part as usize, impulse * inverse_substep);
        }
    }
}
