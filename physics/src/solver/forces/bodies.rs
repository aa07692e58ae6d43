//! The bodies of a group, as wheels and fluids read and change them.

#![allow(unsafe_code)]

use glam::{Mat3A, Vec3A};

use crate::base::parallel::DisjointSlice;
use crate::base::portable::Rotation;
use crate::base::simd::{Lanes, WideMat3};
use crate::bodies::Body;
use crate::solver::body::{InertiaFrame, SpatialVector};
use crate::solver::gather::Gather;
use crate::solver::group::GroupSolver;
use crate::solver::jacobian::{DynamicBody, InverseMassMatrix};
use crate::solver::schedule::{IslandGroup, Schedule};
use crate::vehicles::WheelGround;

/// A velocity or a displacement, or a change in one. The angular part is in [solver space](crate::solver::body).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub linear: Vec3A,
    pub angular: Vec3A,
}

/// A dynamic body of the group.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    local: usize,
    /// Along the world's axes (1/kg).
    pub inverse_mass: Vec3A,
    /// Takes a world angular impulse to solver space. Its transpose takes an angular velocity back.
    pub to_solver: Mat3A,
}

/// The local index of one in each lane.
pub(super) struct Members<L: Lanes>(L::Indices);

pub(super) struct GroupBodies<'a> {
    all: DisjointSlice<'a, Option<Body>>,
    schedule: &'a Schedule,
    group: &'a IslandGroup,
    velocities: DisjointSlice<'a, SpatialVector>,
    displacements: DisjointSlice<'a, SpatialVector>,
    frames: DisjointSlice<'a, InertiaFrame>,
}

impl<'a> GroupBodies<'a> {
    /// # Safety
    /// The group's bodies are loaded, and no other thread is at work in it while this lives. [`Self::get`] is given no body of another group.
    pub unsafe fn new<L: Lanes>(solver: &GroupSolver<'a, L>) -> Self {
        let &GroupSolver { stores, group, velocities, displacements, frames, .. } = solver;
        Self { all: stores.bodies, schedule: stores.schedule, group, velocities, displacements, frames }
    }

    /// As at the start of the step.
    #[inline]
    pub fn get(&self, index: u32) -> &'a Body {
        // SAFETY: the index is checked. A body is written only by its own group, in its last pass.
        unsafe { self.all.get_checked(index as usize) }.as_ref().expect("a live index")
    }

    /// From the centre of mass of a body to where a wheel touches its `ground`.
    #[inline]
    pub fn arm_to(&self, ground: &WheelGround, index: u32) -> Vec3A {
        let touched = &self.get(ground.body).pose;
        touched.rotation.rotate(ground.point) + (touched.position - self.get(index).pose.position).as_vec3a()
    }

    /// `None` for a body that the group does not move.
    #[inline]
    pub fn member(&self, index: u32) -> Option<Member> {
        self.local_index(index).map(|local| {
            // SAFETY: the local index is in the group.
            let [x, y, z] = unsafe { self.frames.get(local) }.to_solver;
            let [a, b, c] = [x, y, z].map(Vec3A::from_vec4);
            Member {
                local,
                inverse_mass: Vec3A::new(x.w, y.w, z.w),
                to_solver: Mat3A::from_cols(a, b, c).transpose(),
            }
        })
    }

    /// For at least one body of the group. The lanes beyond them repeat the last.
    pub fn members<L: Lanes>(&self, mut indices: impl Iterator<Item = u32>) -> Members<L> {
        let (mut locals, mut last) = (L::Indices::default(), None);
        for local in locals.as_mut() {
            last = indices.next().map_or(last, |index| self.local_index(index));
            *local = last.expect("a body of the group") as u32;
        }
        Members(locals)
    }

    /// With their rotations.
    #[inline(always)]
    pub fn frames<L: Lanes>(&self, lanes: L, members: &Members<L>) -> (InverseMassMatrix<L>, WideMat3<L>) {
        // SAFETY: the members' local indices are in the group.
        let frame = |lane: usize| unsafe { self.frames.get(members.0.as_ref()[lane] as usize) };
        (
            InverseMassMatrix::gather(lanes, frame),
            WideMat3::from_quat(lanes.gather(|lane| frame(lane).rotation)),
        )
    }

    #[inline(always)]
    pub fn velocities<L: Lanes>(&self, lanes: L, members: &Members<L>) -> DynamicBody<L> {
        // SAFETY: likewise.
        DynamicBody::gather(lanes, &members.0, 0.0, |local| unsafe { self.velocities.get(local) })
    }

    #[inline(always)]
    pub fn displacements<L: Lanes>(&self, lanes: L, members: &Members<L>) -> DynamicBody<L> {
        // SAFETY: likewise.
        DynamicBody::gather(lanes, &members.0, 0.0, |local| unsafe { self.displacements.get(local) })
    }

    #[inline(always)]
    pub fn set_velocities<L: Lanes>(&mut self, members: &Members<L>, velocities: &DynamicBody<L>) {
        // SAFETY: likewise, and no other thread is at work in the group.
        unsafe { velocities.scatter(&members.0, self.velocities) }
    }

    #[inline]
    pub fn velocity(&self, member: &Member) -> Motion {
        // SAFETY: a member's local index is in the group.
        Motion::of(unsafe { self.velocities.get(member.local) })
    }

    /// Since the start of the step.
    #[inline]
    pub fn displacement(&self, member: &Member) -> Motion {
        // SAFETY: likewise.
        Motion::of(unsafe { self.displacements.get(member.local) })
    }

    #[inline]
    pub fn set_velocity(&mut self, member: &Member, Motion { linear, angular }: Motion) {
        // SAFETY: likewise, and no reference to a velocity outlives the method that makes it.
        *unsafe { self.velocities.get_mut(member.local) } =
            SpatialVector { linear: linear.extend(0.0), angular: angular.extend(0.0) };
    }

    #[inline]
    fn local_index(&self, index: u32) -> Option<usize> {
        let local = self.schedule.place_of(index)?.1 as usize;
        (self.schedule.bodies[self.group.bodies.clone()].get(local) == Some(&index)).then_some(local)
    }
}

impl Motion {
    #[inline]
    fn of(vector: &SpatialVector) -> Self {
        Self { linear: Vec3A::from_vec4(vector.linear), angular: Vec3A::from_vec4(vector.angular) }
    }
}
