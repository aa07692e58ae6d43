//! Which of two colliding bodies keeps its path.

use glam::{Quat, Vec3A};
use rustc_hash::FxHashMap;

use crate::base::kinds::BodyMode;
use crate::stores::Stores;

/// A body gives way to those of higher rank: static over kinematic over dynamic, then the heavier, then the larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    mode: u8,
    /// The bits of two positive floats, which sort as the floats do.
    mass: u32,
    radius: u32,
    pub index: u32,
}

/// Working memory for one step.
#[derive(Debug, Default)]
pub(super) struct Precedence {
    /// For a mesh or a compound, the largest of its own mass and those of the bodies within its bounds. So a box
    /// outranks its contents, however heavy they are.
    masses: FxHashMap<u32, f32>,
}

impl Precedence {
    pub fn clear(&mut self) {
        self.masses.clear();
    }

    pub fn rank(&mut self, index: u32, stores: &Stores) -> Rank {
        let body = &stores.bodies.all[index];
        let (mode, mass) = match body.mode {
            BodyMode::Static => (2, 0.0),
            BodyMode::Kinematic => (1, 0.0),
            BodyMode::Dynamic if body.shape.geometry().is_convex() => (0, body.mass),
            BodyMode::Dynamic => {
                (0, *self.masses.entry(index).or_insert_with(|| largest_mass_within(index, stores)))
            }
        };
        Rank { mode, mass: mass.to_bits(), radius: body.bounding_radius.to_bits(), index }
    }
}

fn largest_mass_within(index: u32, stores: &Stores) -> f32 {
    let Stores { bodies, contacts, .. } = stores;
    let smaller = contacts.of(index).iter().map(|&contact| contacts.all[contact].b);
    let within = smaller.filter(|&other| encloses(index, other, stores));
    within.map(|other| bodies.all[other].mass).fold(bodies.all[index].mass, f32::max)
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
