//! Internal edges in the way of a shape cast, and among the surfaces that a character touches.

use glam::{Vec3, Vec3A};
use smallvec::SmallVec;

use super::ContactPlane;
use crate::base::tuning::SAME_NORMAL;
use crate::geometry::convex::Sphere;
use crate::geometry::{ConvexPart, SeparatingAxis, Tolerance, axis};

/// A floor and two walls.
const MAX_SLIDING_PLANES: usize = 3;
/// A part that penetrates by less than this fraction of its size counts as resting on the surface.
const RESTING_FRACTION: f32 = 0.1;
/// A contact whose normal has a smaller cosine with that of a face is with the side of the part, as of a low step.
const MIN_SLANT: f32 = 0.02;
/// A surface covers only those whose normals are within 60° of its own, so that a floor does not hide a low wall.
const MIN_COVERED_COSINE: f32 = 0.5;

/// A part of any body that a cast shape touches, with the axis from the part to the shape.
pub(crate) type TouchedPart<'a> = (ConvexPart<'a>, SeparatingAxis);

/// The planes that a cast shape touches at its start, and moves along or away from. A part that they cover is more of the
/// same floor or wall.
#[derive(Default)]
pub(crate) struct SlidingPlanes(SmallVec<[SlidingPlane; MAX_SLIDING_PLANES]>);

pub(crate) struct SlidingPlane {
    plane: ContactPlane,
    /// Parts are level with each other to within this (m).
    flush: f32,
}

impl SlidingPlanes {
    /// Adds the planes of the parts that `mover`, a part of the shape, has `touched`: deepest first, and for as long as
    /// `slides_along` holds for their normals.
    pub fn add(
        &mut self,
        touched: &mut [TouchedPart],
        mover: &ConvexPart,
        flush: f32,
        slides_along: impl Fn(Vec3A) -> bool,
    ) {
        // Rounding must not put an edge before the face that covers it.
        let rank =
            |(_, axis): &TouchedPart| axis.separation + if slides_along(axis.normal) { 0.0 } else { flush };
        touched.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        let first_own = self.0.len();
        for contact @ (part, axis) in &*touched {
            let (others, own) = self.0.split_at(first_own);
            if own
                .iter()
                .chain(others.iter().filter(|plane| plane.carries(mover)))
                .any(|plane| plane.covers(part))
            {
                continue;
            }
            let face = face_under_corner(contact, touched, mover, flush);
            match face.into_iter().chain([axis.normal]).find(|&normal| slides_along(normal)) {
                Some(normal) if own.len() < MAX_SLIDING_PLANES => {
                    self.0.push(SlidingPlane { plane: ContactPlane::supporting(part, normal), flush });
                }
                _ => break,
            }
        }
    }

    pub fn all(&self) -> &[SlidingPlane] {
        &self.0
    }
}

impl SlidingPlane {
    pub fn covers(&self, part: &ConvexPart) -> bool {
        self.plane.covers(part, self.flush)
    }

    /// Whether a part of the cast shape rests on it, or is above it.
    pub fn carries(&self, mover: &ConvexPart) -> bool {
        let ContactPlane { normal, offset } = self.plane;
        is_resting(mover, mover.support(-normal).dot(normal) - offset)
    }

    /// Whether a contact is a penetration of the surface that lies in this plane.
    pub fn is_penetrated_at(&self, (part, axis): &TouchedPart) -> bool {
        let height = ContactPlane::supporting(part, self.plane.normal).offset - self.plane.offset;
        axis.separation < -self.flush
            && axis.normal.dot(self.plane.normal) > SAME_NORMAL
            && height.abs() <= self.flush
    }
}

/// Whether a part of a cast shape is no more than slightly in a surface.
pub(crate) fn is_resting(mover: &ConvexPart, separation: f32) -> bool {
    -separation <= RESTING_FRACTION * mover.size()
}

/// The normal of a part's face, if a corner of `mover` rests in its plane, on any of the `touched` parts. Near a
/// seam that is not the contact's normal, since the shortest way out of the part is then a slant over its edge.
fn face_under_corner(
    (part, contact): &TouchedPart,
    touched: &[TouchedPart],
    mover: &ConvexPart,
    flush: f32,
) -> Option<Vec3A> {
    let probe = |center| ConvexPart::Sphere(Sphere { center, radius: flush });
    let is_under_corner = |&normal: &Vec3A| {
        let corner = mover.support(-normal);
        let height = corner.dot(normal) - ContactPlane::supporting(part, normal).offset;
        let on_face = probe(corner - normal * height);
        normal.dot(contact.normal) > MIN_SLANT
            && is_resting(mover, height)
            && touched
                .iter()
                .any(|(other, _)| axis::within(other, &on_face, Tolerance::within(0.0)).is_some())
    };
    let to_middle = axis::within(part, &probe(mover.interior_point()), Tolerance::EXACT)?.normal;
    [to_middle, contact.normal]
        .into_iter()
        .filter_map(|towards| part.flat_normal(towards))
        .find(is_under_corner)
}

/// The surfaces that a character touches, as they are accepted from the nearest outwards.
#[derive(Default)]
pub(crate) struct TouchedPlanes(SmallVec<[ContactPlane; 4]>);

impl TouchedPlanes {
    /// Accepts a contact with `part`, unless that is level with an accepted one to within `flush` (m).
    pub fn accept(&mut self, part: &ConvexPart, normal: Vec3, flush: f32) -> bool {
        let normal = Vec3A::from(normal);
        let covers =
            |plane: &ContactPlane| plane.normal.dot(normal) > MIN_COVERED_COSINE && plane.covers(part, flush);
        let accepted = !self.0.iter().any(covers);
        if accepted {
            self.0.push(ContactPlane::supporting(part, normal));
        }
        accepted
    }
}
