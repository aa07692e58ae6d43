//! The AABBs of a mesh, and the BVH of its triangles.

use std::rc::Rc;

use b3d_render::Vertex;
use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::MeshData;

/// A BVH is refitted whole if more than one in so many of its triangles have moved.
const WHOLE_REFIT_RATIO: usize = 16;

impl MeshData {
    /// The AABB of the vertices, as its minimum and maximum; zeros if there are none.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        if self.cache.has_loose_bounds.take() {
            self.cache.bounds.take();
        }
        self.loose_bounds()
    }

    /// Like [`bounds`](Self::bounds), but it may still contain where a vertex has been, and so is cheap after an edit.
    pub fn loose_bounds(&self) -> (Vec3, Vec3) {
        self.cache.bounds.get().unwrap_or_else(|| {
            let corners = self.vertices.iter().map(|vertex| (vertex.position, vertex.position));
            let bounds = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
            self.cache.bounds.set(Some(bounds));
            bounds
        })
    }

    /// For a vertex that has moved.
    pub(super) fn update_bounds(&mut self, old: Vec3, new: Vec3) {
        if let Some((min, max)) = self.cache.bounds.get_mut() {
            *self.cache.has_loose_bounds.get_mut() |=
                (old.cmpeq(*min) & new.cmpgt(old) | old.cmpeq(*max) & new.cmplt(old)).any();
            (*min, *max) = (min.min(new), max.max(new));
        }
    }

    /// By joint of its skin: the AABB of the vertices that it moves, if there are any.
    pub fn joint_bounds(&self) -> &[Option<(Vec3, Vec3)>] {
        self.cache.joint_bounds.get_or_init(|| {
            let mut bounds = Vec::new();
            for (&Vertex { position, .. }, influence) in self.vertices.iter().zip(&self.influences) {
                for (joint, _) in influence.joints.into_iter().zip(influence.weights).filter(|it| it.1 > 0.0)
                {
                    bounds.resize(bounds.len().max(usize::from(joint) + 1), None);
                    let (min, max) = bounds[usize::from(joint)].get_or_insert((position, position));
                    (*min, *max) = (position.min(*min), position.max(*max));
                }
            }
            bounds
        })
    }

    /// The most that morph targets at these weights move a vertex along each axis.
    pub fn morph_reach(&self, weights: &[f32]) -> Vec3 {
        let reaches = self.cache.morph_reaches.get_or_init(|| {
            let count =
                self.morph_deltas.iter().map(|delta| usize::from(delta.target) + 1).max().unwrap_or(0);
            let mut reaches = vec![Vec3::ZERO; count];
            for delta in &self.morph_deltas {
                let reach = &mut reaches[usize::from(delta.target)];
                *reach = reach.max(delta.position.abs());
            }
            reaches
        });
        reaches.iter().zip(weights).map(|(&reach, weight)| reach * weight.abs()).sum()
    }

    /// A BVH whose leaves are triangle indices.
    pub fn bvh(&self) -> Rc<Bvh> {
        let mut cached = self.cache.bvh.borrow_mut();
        let aabb = |triangle: u32| Aabb::from_points(self.corners(triangle));
        let (bvh, revision) = cached.get_or_insert_with(|| {
            let leaves = (0..self.triangles.len() as u32).map(aabb).enumerate();
            (Rc::new(Bvh::from_iter(BvhBuildStrategy::Binned, leaves)), self.revision())
        });
        if *revision != self.revision() {
            let moved = self.triangles_around(&self.moved_since(*revision).unwrap_or_default());
            *revision = self.revision();
            let bvh = Rc::make_mut(bvh);
            if moved.len() * WHOLE_REFIT_RATIO > self.triangles.len() {
                moved
                    .into_iter()
                    .for_each(|triangle| _ = bvh.insert_or_update_partially(aabb(triangle), triangle, 0.0));
                bvh.refit_without_opt();
            } else {
                moved.into_iter().for_each(|triangle| bvh.insert(aabb(triangle), triangle));
            }
        }
        bvh.clone()
    }
}
