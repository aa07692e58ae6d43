//! Finding the pairs of parts of two shapes that matter, by descending both BVHs at once.
//!
//! It is a branch and bound: a [`PairVisitor`] gives a lower bound for each pair of boxes, the most promising pair is
//! entered first, and what the visitor has found so far prunes the rest. No list of pairs is kept.
//!
//! | To find | Module |
//! |---|---|
//! | every pair within a distance, or the closest | [`near`] |
//! | a bounded set of pairs that stands for all the contacts | [`selection`], [`support`] |
//! | the pairs that a motion brings together | [`mod@cast`] |
//! | the side of a mesh that another has sunk into | [`untangle`] |

mod boxes;
mod cast;
pub(crate) mod near;
mod selection;
mod support;
#[cfg(test)]
mod tests;
mod untangle;

use std::borrow::Borrow;

use glam::{Quat, Vec3A, Vec4};

pub(crate) use cast::cast;
pub(crate) use selection::PairSelection;
pub(crate) use untangle::{Untangled, Untangler};

use super::{ConvexPart, PlacedShape, Vec3x4};
use crate::base::bvh::{Child, Nodes};
use crate::base::portable::Reduce;
use crate::geometry::shape::Geometry;
use boxes::{BoxPairs, Boxes, Slab};

/// What a traversal is looking for.
trait PairVisitor {
    /// For each pair of boxes, a lower bound on the measure of the parts in them: a distance, or a time.
    fn bounds(&self, pairs: &BoxPairs) -> Vec4;

    /// Pairs whose bound is not below this are skipped.
    fn limit(&self) -> f32;

    fn visit(&mut self, indices: [u32; 2], parts: [&ConvexPart; 2]);
}

/// A node or a part of one shape, with its box.
struct Volume<'a> {
    content: Content<'a>,
    center: Vec3A,
    /// Along the axes of its shape.
    half: Vec3A,
    slab: Option<Slab>,
}

enum Content<'a> {
    Node(Child),
    Part(u32, ConvexPart<'a>),
}

/// The first shape must be unrotated.
fn traverse(shapes: &[PlacedShape; 2], visitor: &mut impl PairVisitor) {
    debug_assert!(shapes[0].is_unrotated());
    let [a, b] = shapes.each_ref().map(|shape| {
        let (center, half) = shape.geometry.rotated_aabb(Quat::IDENTITY);
        let content = if shape.geometry.is_convex() {
            Content::Part(0, shape.part(0))
        } else {
            Content::Node(Child::ROOT)
        };
        Volume { content, center: shape.origin + shape.axes * center, half, slab: None }
    });
    descend(shapes, [&a, &b], visitor);
}

#[inline(always)]
fn descend<'a>(
    shapes: &[PlacedShape<'a>; 2],
    volumes @ [a, b]: [&Volume<'a>; 2],
    visitor: &mut impl PairVisitor,
) {
    let is_a_larger = || a.half.length_squared() >= b.half.length_squared();
    match (&a.content, &b.content) {
        (Content::Part(first, a), Content::Part(second, b)) => visitor.visit([*first, *second], [a, b]),
        (&Content::Node(node), Content::Node(_)) if is_a_larger() => {
            split::<0>(shapes, volumes, node, visitor)
        }
        (_, &Content::Node(node)) => split::<1>(shapes, volumes, node, visitor),
        (&Content::Node(node), _) => split::<0>(shapes, volumes, node, visitor),
    }
}

/// Pairs each child of `node`, which is the content of one side, with the other side.
fn split<'a, const SIDE: usize>(
    shapes: &[PlacedShape<'a>; 2],
    volumes: [&Volume<'a>; 2],
    node: Child,
    visitor: &mut impl PairVisitor,
) {
    let (shape, other) = (&shapes[SIDE], volumes[1 - SIDE]);
    let made;
    let children = if let Geometry::HeightField(surface) = shape.geometry {
        made = surface.node(node);
        made.borrow().children()
    } else {
        shape.geometry.bvh().expect("a node is in a BVH").children(node)
    };
    let slabs = if let Geometry::Mesh(mesh) = shape.geometry { mesh.slabs.get(node.index()) } else { None };
    let own = Boxes::of_children(children.planes(), slabs, (SIDE == 1).then_some(&shape.axes), shape.origin);
    let part = if let Content::Part(_, part) = &other.content { Some(part) } else { None };
    let other_slabs = other.slab.map(Slab::repeated);
    let others = Boxes {
        center: Vec3x4::splat(other.center),
        half: Vec3x4::splat(other.half),
        slabs: other_slabs.as_ref(),
        part,
    };
    let normal = match part {
        Some(ConvexPart::Triangle(triangle)) => Some(triangle.normal),
        _ => other.slab.map(|slab| shapes[1 - SIDE].axes * slab.normal),
    };
    let sides = if SIDE == 0 { [own, others] } else { [others, own] };
    let pairs = BoxPairs::new(sides, &shapes[1].axes, normal);

    let exists = std::array::from_fn(|lane| children.get(lane).is_some());
    let mut bounds = Vec4::select(exists.into(), visitor.bounds(&pairs), Vec4::INFINITY);
    loop {
        let least = bounds.fmin_element();
        let lane = bounds.cmpeq(Vec4::splat(least)).bitmask().trailing_zeros() as usize % 4;
        let Some(child) = children.get(lane).filter(|_| least < visitor.limit()) else { return };
        bounds[lane] = f32::INFINITY;
        let content =
            child.leaf().map_or(Content::Node(child), |index| Content::Part(index, shape.part(index)));
        let own = &pairs.sides[SIDE];
        let slab = slabs.map(|slabs| Slab::of(slabs, lane));
        let volume = Volume { content, center: own.center.lane(lane), half: own.half.lane(lane), slab };
        descend(shapes, if SIDE == 0 { [&volume, other] } else { [other, &volume] }, visitor);
    }
}
