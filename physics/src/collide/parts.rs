//! Any shape as a set of convex parts: itself, the parts of a compound, or the triangles of a mesh.

use glam::{Mat3, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};

use super::convex::{Convex, Triangle};
use crate::math::turned_extents;
use crate::shape::{Geometry, Shape};

/// Gives `each` the parts of `shape`, placed at `axes` and `origin`, whose bounds meet `region`.
pub(super) fn visit<'a>(
    shape: &'a Shape,
    axes: Mat3,
    origin: Vec3,
    region: &Aabb,
    mut each: impl FnMut(&Convex<'a>),
) {
    Placed { geometry: shape.geometry(), axes, origin }.visit(region, |_, part| each(part));
}

#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub geometry: &'a Geometry,
    pub axes: Mat3,
    pub origin: Vec3,
}

impl<'a> Placed<'a> {
    /// A convex shape is its own part 0.
    #[inline]
    pub fn part(&self, index: u32) -> Convex<'a> {
        match self.geometry {
            Geometry::Mesh(mesh) => {
                Convex::Triangle(Triangle::of(mesh, index)).moved(&self.axes, self.origin)
            }
            Geometry::Compound(compound) => {
                let part = &compound.parts[index as usize];
                Convex::of(&part.geometry, self.axes * part.axes, self.origin + self.axes * part.position)
            }
            convex => Convex::of(convex, self.axes, self.origin),
        }
    }

    /// Gives `each` the parts whose bounds meet `region`, with their indices.
    pub fn visit(&self, region: &Aabb, mut each: impl FnMut(u32, &Convex<'a>)) {
        self.search(
            |bounds| bounds.intersects(region),
            |index, part| {
                if part.bounds().intersects(region) {
                    each(index, part);
                }
            },
        );
    }

    /// Gives `each` the pairs of a part of this shape and one of `other` whose bounds are within `gap` of touching.
    pub fn pairs(&self, other: &Self, gap: f32, mut each: impl FnMut([u32; 2], &Convex<'a>, &Convex<'a>)) {
        let margin = match (self.geometry, other.geometry) {
            (Geometry::Mesh(a), Geometry::Mesh(b)) => gap + a.skin.min(b.skin),
            _ => gap,
        };
        other.search(
            |bounds| self.meets(&bounds.loosened(margin)),
            |second, b| self.visit(&b.bounds().loosened(margin), |first, a| each([first, second], a, b)),
        );
    }

    /// Gives `each` the parts in those branches of the tree whose bounds are `wanted`.
    #[inline]
    fn search(&self, wanted: impl Fn(&Aabb) -> bool, mut each: impl FnMut(u32, &Convex<'a>)) {
        match self.geometry.tree() {
            Some(tree) => {
                let leaves = tree.leaves(|node| wanted(&self.bounds_of(&node.aabb())));
                leaves.for_each(|index| each(index, &self.part(index)));
            }
            None => each(0, &self.part(0)),
        }
    }

    /// Whether the bounds of any part may meet `region`.
    fn meets(&self, region: &Aabb) -> bool {
        match self.geometry.tree() {
            Some(tree) => {
                tree.leaves(|node| self.bounds_of(&node.aabb()).intersects(region)).next().is_some()
            }
            None => self.part(0).bounds().intersects(region),
        }
    }

    #[inline]
    fn bounds_of(&self, local: &Aabb) -> Aabb {
        // Most searches are made in the shape's own axes.
        if self.axes == Mat3::IDENTITY {
            return Aabb::new(local.mins + self.origin, local.maxs + self.origin);
        }
        let half = turned_extents(&self.axes, local.half_extents());
        Aabb::from_half_extents(self.origin + self.axes * local.center(), half)
    }
}
