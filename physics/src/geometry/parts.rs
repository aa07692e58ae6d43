//! The one source of convex parts: a convex shape is its own only part, a compound or a mesh has a BVH of them,
//! and a height field has a grid.

use std::ops::ControlFlow;

use glam::{DVec3, Mat3A, Vec3A};

use super::convex::{ConvexPart, Triangle};
use super::shape::{CompoundPart, Geometry, Shape};
use crate::base::aabb::Aabb;
use crate::base::bvh::{Bvh, BvhCast};
use crate::base::math::{Pose, rotated_extents};

/// A convex part, in the space of the geometry that it belongs to.
pub(crate) enum LocalPart<'a> {
    Whole(&'a Geometry),
    Child(&'a CompoundPart),
    Triangle(Triangle),
}

impl Geometry {
    /// The BVH of its parts. A convex shape has none, and nor has a height field.
    #[inline]
    pub fn bvh(&self) -> Option<&Bvh> {
        match self {
            Self::Compound(compound) => Some(&compound.bvh),
            Self::Mesh(mesh) => Some(&mesh.bvh),
            Self::Sphere(_)
            | Self::Cuboid(_)
            | Self::Capsule(_)
            | Self::Cylinder(_)
            | Self::SupportMapped(_)
            | Self::Hull(_)
            | Self::HeightField(_) => None,
        }
    }

    #[inline]
    pub fn is_convex(&self) -> bool {
        !matches!(self, Self::Compound(_) | Self::Mesh(_) | Self::HeightField(_))
    }

    /// Whether it is made of triangles, and so has no inside.
    #[inline]
    pub fn is_surface(&self) -> bool {
        matches!(self, Self::Mesh(_) | Self::HeightField(_))
    }

    /// A height field counts the triangles in its holes too.
    pub fn part_count(&self) -> u32 {
        match self {
            Self::Compound(compound) => compound.parts.len() as u32,
            Self::Mesh(mesh) => mesh.triangle_count() as u32,
            Self::HeightField(surface) => surface.index_bound(),
            _ => 1,
        }
    }

    #[inline(always)]
    pub fn part(&self, index: u32) -> LocalPart<'_> {
        match self {
            Self::Compound(compound) => LocalPart::Child(&compound.parts[index as usize]),
            Self::Mesh(mesh) => {
                LocalPart::Triangle(Triangle::new(mesh.triangle(index).map(Vec3A::from), mesh.skin))
            }
            Self::HeightField(surface) => {
                LocalPart::Triangle(Triangle::new(surface.triangle(index), surface.skin))
            }
            convex => LocalPart::Whole(convex),
        }
    }

    /// Gives `each` the index of every part whose AABB may intersect `region`.
    #[inline]
    pub fn visit_part_indices(&self, region: &Aabb, mut each: impl FnMut(u32)) {
        match self.bvh() {
            Some(bvh) => bvh.visit(region, each),
            None if self.is_convex() => each(0),
            None => self.visit_triangles(region, |index, _| each(index)),
        }
    }

    /// The same for a [surface](Self::is_surface), with the corners of each.
    #[inline]
    pub fn visit_triangles(&self, region: &Aabb, mut each: impl FnMut(u32, [Vec3A; 3])) {
        match self {
            Self::Mesh(mesh) => {
                mesh.bvh.visit(region, |index| each(index, mesh.triangle(index).map(Vec3A::from)))
            }
            Self::HeightField(surface) => {
                _ = surface.visit(region, |index, corners| {
                    each(index, corners);
                    ControlFlow::Continue(())
                })
            }
            _ => (),
        }
    }

    /// Whether it is convex, or the AABB of any of its parts may intersect `region`.
    #[inline]
    pub fn may_intersect(&self, region: &Aabb) -> bool {
        match self {
            Self::HeightField(surface) => surface.visit(region, |_, _| ControlFlow::Break(())).is_break(),
            _ => self.bvh().is_none_or(|bvh| bvh.intersects(region)),
        }
    }

    /// As [`BvhCast::first`], over the parts of a shape that is not convex.
    #[inline]
    pub fn first_part<T>(
        &self,
        path: &BvhCast,
        limit: f32,
        test: impl Fn(u32, f32) -> Option<(f32, T)>,
    ) -> Option<(f32, T)> {
        match self {
            Self::HeightField(surface) => {
                path.first_under((&**surface, surface.node_around(&path.aabb())?), limit, test)
            }
            _ => path.first(self.bvh()?, limit, test),
        }
    }

    /// The indices of its parts, without those in holes.
    pub fn part_indices(&self) -> impl Iterator<Item = u32> + use<'_> {
        (0..self.part_count()).filter(move |&index| self.has_part(index))
    }

    /// Whether an index below [`part_count`](Self::part_count) is outside the holes.
    #[inline]
    pub fn has_part(&self, index: u32) -> bool {
        !matches!(self, Self::HeightField(surface) if !surface.has_triangle(index))
    }
}

/// A geometry with a pose.
#[derive(Clone, Copy)]
pub(crate) struct PlacedShape<'a> {
    pub geometry: &'a Geometry,
    pub(super) axes: Mat3A,
    pub origin: Vec3A,
}

impl<'a> PlacedShape<'a> {
    /// `origin` is that of the shape's geometry, so it includes the shape's offset.
    #[inline]
    pub fn new(shape: &'a Shape, axes: Mat3A, origin: Vec3A) -> Self {
        Self::of(shape.geometry(), axes, origin)
    }

    #[inline]
    pub fn of(geometry: &'a Geometry, axes: Mat3A, origin: Vec3A) -> Self {
        Self { geometry, axes, origin }
    }

    /// Unrotated, in a space whose origin is at `point` of the shape's own.
    #[inline]
    pub fn relative_to(shape: &'a Shape, point: DVec3) -> Self {
        Self::new(shape, Mat3A::IDENTITY, -point.as_vec3a())
    }

    /// Two shapes, the second at `pose` in the space of the first: in the axes of the first, from the origin of the second.
    #[inline]
    pub fn pair([a, b]: [&'a Shape; 2], pose: &Pose) -> [Self; 2] {
        [Self::relative_to(a, pose.position), Self::new(b, Mat3A::from_quat(pose.rotation), Vec3A::ZERO)]
    }

    #[inline]
    pub fn part(&self, index: u32) -> ConvexPart<'a> {
        match self.geometry.part(index) {
            LocalPart::Whole(convex) => ConvexPart::of(convex, self.axes, self.origin),
            LocalPart::Child(part) => {
                let origin = self.origin + self.axes * Vec3A::from(part.position);
                ConvexPart::of(&part.geometry, self.axes * Mat3A::from(part.axes), origin)
            }
            LocalPart::Triangle(triangle) if self.is_unrotated() => {
                ConvexPart::Triangle(triangle).translated(self.origin)
            }
            LocalPart::Triangle(triangle) => {
                ConvexPart::Triangle(triangle).transformed(&self.axes, self.origin)
            }
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = ConvexPart<'a>> {
        self.geometry.part_indices().map(|index| self.part(index))
    }

    /// Gives `each` the parts whose AABBs intersect `region`, with their indices.
    pub fn visit(&self, region: &Aabb, mut each: impl FnMut(u32, &ConvexPart<'a>)) {
        self.geometry.visit_part_indices(&self.to_local(region), |index| {
            let part = self.part(index);
            if part.aabb().intersects(region) {
                each(index, &part);
            }
        });
    }

    /// A fast path: most queries are made in the shape's own axes.
    #[inline]
    pub(super) fn is_unrotated(&self) -> bool {
        self.axes == Mat3A::IDENTITY
    }

    #[inline]
    fn to_local(self, region: &Aabb) -> Aabb {
        let region = region.translated(-self.origin);
        if self.is_unrotated() {
            region
        } else {
            transformed_aabb(&self.axes.transpose(), Vec3A::ZERO, &region)
        }
    }
}

#[inline]
fn transformed_aabb(axes: &Mat3A, origin: Vec3A, aabb: &Aabb) -> Aabb {
    Aabb::from_center(origin + axes * aabb.center(), rotated_extents(axes, aabb.half_extents()))
}
