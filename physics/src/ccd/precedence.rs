//! Which of two colliding bodies keeps its path.

use glam::{DVec3, Quat, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use crate::base::kinds::BodyMode;
use crate::base::portable::MinMax;
use crate::stores::Stores;

/// A body gives way to those of higher rank: static over kinematic over dynamic, then the heavier class of mass, then
/// the larger container, then the lower. So a heap of like bodies is traced from the ground up, and what falls on it
/// cannot press it down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    mode: u8,
    /// Each class spans a factor of four.
    mass_class: u32,
    /// Of a container, and otherwise 0: the bits of a positive float, which sort as it does.
    radius: u32,
    /// Along gravity, at the start of the step (µm).
    depth: i64,
    pub index: u32,
}

/// Working memory for one step.
#[derive(Debug, Default)]
pub(super) struct Precedence {
    /// For a mesh or a compound, the largest mass within its bounds, if there is any. So a box outranks its contents,
    /// however heavy they are.
    contents: FxHashMap<u32, Option<f32>>,
    down: DVec3,
}

impl Precedence {
    pub fn begin(&mut self, gravity: Vec3) {
        self.down = gravity.normalize_or_zero().as_dvec3();
        self.contents.clear();
    }

    pub fn rank(&mut self, index: u32, stores: &Stores) -> Rank {
        let body = &stores.bodies.all[index];
        let may_contain = body.is_dynamic() && !body.shape.geometry().is_convex();
        let contents = may_contain
            .then(|| *self.contents.entry(index).or_insert_with(|| largest_mass_within(index, stores)))
            .flatten();
        let (mode, mass) = match body.mode {
            BodyMode::Static => (2, 0.0),
            BodyMode::Kinematic => (1, 0.0),
            BodyMode::Dynamic => (0, body.mass.fmax(contents.unwrap_or(0.0))),
        };
        let radius = if contents.is_some() { body.bounding_radius } else { 0.0 };
        let depth = stores.broad_phase.motions()[index as usize].pose().position.dot(self.down);
        Rank {
            mode,
            mass_class: mass.to_bits() >> f32::MANTISSA_DIGITS,
            radius: radius.to_bits(),
            depth: (1e6 * depth) as i64,
            index,
        }
    }
}

fn largest_mass_within(index: u32, stores: &Stores) -> Option<f32> {
    let Stores { bodies, contacts, .. } = stores;
    let smaller = contacts.of(index).iter().map(|&contact| contacts.all[contact].b);
    let within = smaller.filter(|&other| encloses(index, other, stores));
    within.map(|other| bodies.all[other].mass).reduce(f32::fmax)
}

/// Whether `outer` is a mesh or a compound, and a smaller body began the step within its bounds.
pub(super) fn encloses(outer: u32, inner: u32, Stores { bodies, broad_phase, .. }: &Stores) -> bool {
    let body = &bodies.all[outer];
    !body.shape.geometry().is_convex() && body.bounding_radius > bodies.all[inner].bounding_radius && {
        let start = |index: u32| broad_phase.motions()[index as usize].pose();
        let position = start(inner).relative_to(&start(outer)).position.as_vec3() - body.shape_offset;
        let (center, half_extents) = body.shape.rotated_aabb(Quat::IDENTITY);
        (Vec3A::from(position) - center).abs().cmplt(half_extents).all()
    }
}
