//! An entity as something to hit: its sphere, its box or its triangles, in the world.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhNode};

use super::sweep::{Sweep, Touch};
use crate::assets::Geometry;
use crate::scene::{Collider, Method, NodeId, Scene};

/// Bounds are cut off here, in metres, so that a tree's sums of volumes stay finite.
const HORIZON: f64 = 1e9;

/// Where an entity is, as a target.
pub(super) fn matrix_of(scene: &mut Scene, node: NodeId) -> DAffine3 {
    let matrix = scene.placement(node).matrix;
    DAffine3::from_mat3_translation(matrix.matrix3.as_dmat3(), matrix.translation.as_dvec3())
}

pub(super) struct Target<'a> {
    matrix: DAffine3,
    collider: &'a Collider,
    scene: &'a Scene,
    node: NodeId,
}

impl<'a> Target<'a> {
    pub fn new(scene: &'a Scene, node: NodeId, matrix: DAffine3) -> Option<Self> {
        Some(Self { matrix, collider: scene.collider(node)?, scene, node })
    }

    /// `None` stands for the entity's own mode.
    pub fn bounds(&self, method: Option<Method>) -> Option<Aabb> {
        let (middle, half) = match method.or(self.collider.mode)? {
            Method::Sphere => (self.matrix.translation, DVec3::splat(self.collider.radius.into())),
            Method::Box => placed(&self.matrix, self.collider.corners),
            Method::Polygon => placed(&self.matrix, self.scene.triangles(self.node)?.bounds()),
        };
        let half = half + middle.abs() * f64::from(f32::EPSILON);
        let corner = |corner: DVec3| corner.clamp(DVec3::splat(-HORIZON), DVec3::splat(HORIZON)).as_vec3();
        Some(Aabb::new(corner(middle - half), corner(middle + half)))
    }

    /// `None` stands for the entity's own mode.
    pub fn touch(&self, sweep: &Sweep, method: Option<Method>) -> Option<Touch> {
        match method.or(self.collider.mode)? {
            Method::Sphere => sweep.sphere(self.matrix.translation, self.collider.radius.into()),
            Method::Box => {
                let (middle, half) = middle_and_half(self.collider.corners);
                sweep
                    .cuboid(self.matrix * DAffine3::from_mat3_translation(DMat3::from_diagonal(half), middle))
            }
            Method::Polygon => self.touch_triangles(sweep, self.scene.triangles(self.node)?),
        }
    }

    fn touch_triangles(&self, sweep: &Sweep, geometry: &Geometry) -> Option<Touch> {
        // Copies share one tree, in the mesh's space. Its boxes are taken to the world, which unlike the
        // way back is possible at any scale.
        let corner = |index: u32| {
            self.matrix.transform_point3(geometry.vertices()[index as usize].position.as_dvec3())
        };
        let touch =
            |triangle: u32| Some((sweep.triangle(geometry.triangles()[triangle as usize].map(corner))?, ()));
        Some(first_in(geometry.tree(), sweep, |corners| placed(&self.matrix, corners), touch)?.0)
    }
}

/// The earliest touch among the leaves of a tree. `place` gives a box's middle and half-sizes in the world.
#[inline]
pub(super) fn first_in<T>(
    tree: &Bvh,
    sweep: &Sweep,
    place: impl Fn((Vec3, Vec3)) -> (DVec3, DVec3),
    touch: impl Fn(u32) -> Option<(Touch, T)>,
) -> Option<(Touch, T)> {
    let entry = |node: &BvhNode, _| {
        let (middle, half) = place((node.mins(), node.maxs()));
        sweep.entry(middle, half).map_or(f32::MAX, |entry| entry as f32)
    };
    let ranked = |leaf, _| touch(leaf).map(|found| (found.0.rank as f32, found));
    tree.find_best(f32::MAX, entry, ranked).map(|(_, (_, found))| found)
}

pub(super) fn middle_and_half((min, max): (Vec3, Vec3)) -> (DVec3, DVec3) {
    let (min, max) = (min.as_dvec3(), max.as_dvec3());
    ((max + min) / 2.0, (max - min) / 2.0)
}

/// The middle and the half-sizes of the bounds of a box that `matrix` has placed.
fn placed(matrix: &DAffine3, corners: (Vec3, Vec3)) -> (DVec3, DVec3) {
    let (middle, half) = middle_and_half(corners);
    (matrix.transform_point3(middle), matrix.matrix3.abs() * half)
}
