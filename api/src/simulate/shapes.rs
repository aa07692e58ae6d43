//! Collision shapes, made from a body's shape source and its entity's scale.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use b3d_physics::{Error, HeightField, MAX_FIELD_MATERIALS, MIN_SIZE, Shape, ShapeKind};
use glam::{BVec3, Quat, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::assets::MeshData;
use crate::scene::{Transform, WorldTransform};

/// A box is sheared if the cosine between two of its edges is above this.
const SHEAR_TOLERANCE: f32 = 1e-4;
/// A round solid is stretched if its scales across its axis differ by more than this fraction.
const ROUNDNESS_TOLERANCE: f32 = 0.01;
const HALF_TURN_ABOUT_X: Quat = Quat::from_xyzw(1.0, 0.0, 0.0, 0.0);

/// A shape that its sizes describe in full.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Solid {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Cone,
}

impl Solid {
    /// How far it reaches along each axis, given sizes of either sign, some of which it may ignore.
    pub fn extent(self, size: Vec3) -> Vec3 {
        match self {
            Self::Box => size.abs(),
            Self::Sphere => size.xxx().abs(),
            Self::Capsule | Self::Cylinder | Self::Cone => size.xyx().abs(),
        }
    }

    /// Whether a scale would make it other than round.
    pub(super) fn is_stretched_by(self, scale: Vec3) -> bool {
        let taken = self.extent(scale);
        (scale.abs() - taken).abs().cmpgt(taken * ROUNDNESS_TOLERANCE).any()
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Box => "box",
            Self::Sphere => "sphere",
            Self::Capsule => "capsule",
            Self::Cylinder => "cylinder",
            Self::Cone => "cone",
        }
    }

    pub fn shape(self, size: Vec3) -> Result<Shape, Error> {
        let upside_down = size.y < 0.0;
        // A flat mesh, or an entity that is scaled to nothing, still needs some thickness.
        let size = self.extent(size).max(Vec3::splat(MIN_SIZE));
        match self {
            Self::Box => Shape::cuboid(size),
            Self::Sphere => Shape::sphere(size.x / 2.0),
            Self::Capsule => Shape::capsule(size.x / 2.0, size.y),
            Self::Cylinder => Shape::cylinder(size.x / 2.0, size.y),
            // The only solid that a mirroring scale changes. Only a compound's part can have a rotation of its own.
            Self::Cone if upside_down => {
                Shape::compound([(Shape::cone(size.x / 2.0, size.y)?, Vec3::ZERO, HALF_TURN_ABOUT_X)])
            }
            Self::Cone => Shape::cone(size.x / 2.0, size.y),
        }
    }
}

/// The shape of a part, before it is placed.
#[derive(Clone)]
pub(crate) enum PartShape {
    /// With its full sizes.
    Solid(Solid, Vec3),
    /// The convex hull of these points.
    Hull(Rc<[Vec3]>),
}

impl PartShape {
    /// It keeps only the points that are corners.
    pub fn hull(points: &[Vec3]) -> Result<Self, Error> {
        Ok(Self::Hull(corners_of(&hull(points)?).into()))
    }
}

/// The points of each of at most `max_hulls` hulls that follow a mesh. The mesh keeps them, since they are slow to find.
pub(crate) fn decompose(geometry: &MeshData, max_hulls: usize) -> Result<Rc<[Vec<Vec3>]>, Error> {
    geometry.hulls(max_hulls, || {
        let shape = Shape::decomposed(&scaled(geometry, Vec3::ONE), geometry.triangles(), max_hulls)?;
        Ok(parts_of(&shape).iter().map(|(hull, ..)| corners_of(hull)).collect())
    })
}

/// The parts of a compound.
pub(super) fn parts_of(shape: &Shape) -> Vec<(Shape, Vec3, Quat)> {
    if let ShapeKind::Compound { parts } = shape.kind() { parts } else { Vec::new() }
}

fn corners_of(hull: &Shape) -> Vec<Vec3> {
    if let ShapeKind::Hull { vertices, .. } = hull.kind() { vertices } else { Vec::new() }
}

/// A piece of a compound, in its entity's space.
#[derive(Clone)]
pub(crate) struct PartSource {
    pub shape: PartShape,
    pub position: Vec3,
    pub rotation: Quat,
}

impl PartSource {
    pub fn assemble<'a>(parts: impl Iterator<Item = &'a Self>, scale: Vec3) -> Result<Shape, Error> {
        Shape::compound(parts.map(|part| part.placed(scale)).collect::<Result<Vec<_>, _>>()?)
    }

    /// Its solid, if its entity's scale would make that other than round.
    pub(super) fn stretched_solid(&self, scale: Vec3) -> Option<Solid> {
        let PartShape::Solid(solid, _) = self.shape else { return None };
        solid.is_stretched_by(self.transform(scale).scale).then_some(solid)
    }

    /// In the space of the body of an entity with this `scale`.
    pub(super) fn placed(&self, scale: Vec3) -> Result<(Shape, Vec3, Quat), Error> {
        let part = self.transform(scale);
        let [x, y, z] = Vec3::AXES.map(|axis| (part.matrix.matrix3 * axis).normalize_or_zero());
        let is_sheared = Vec3::new(x.dot(y), y.dot(z), z.dot(x)).abs().max_element() > SHEAR_TOLERANCE;
        let points = match &self.shape {
            PartShape::Hull(points) => &points[..],
            PartShape::Solid(Solid::Box, size) if is_sheared => &corners(size / 2.0),
            PartShape::Solid(solid, size) => {
                return Ok((solid.shape(size * part.scale)?, part.position(), part.rotation));
            }
        };
        let points: Vec<_> = points.iter().map(|&point| part.matrix.matrix3 * point).collect();
        Ok((hull(&points)?, part.position(), Quat::IDENTITY))
    }

    fn transform(&self, scale: Vec3) -> WorldTransform {
        let entity = WorldTransform::from(Transform { scale, ..Transform::IDENTITY });
        entity.child(Transform { position: self.position, rotation: self.rotation, scale: Vec3::ONE })
    }
}

/// A body's shape before scaling. Sizes are full sizes, and a geometry is as it was when the body was made.
#[derive(Clone)]
pub(crate) enum ShapeSource {
    Solid {
        solid: Solid,
        size: Vec3,
        center: Vec3,
    },
    Hull(Rc<MeshData>),
    Mesh(Rc<MeshData>),
    Compound(Rc<Vec<PartSource>>),
    /// Unlike a geometry, it follows its entity's edits.
    Terrain(HeightField),
}

impl ShapeSource {
    pub(super) fn shape(&self, scale: Vec3) -> Result<Shape, Error> {
        match self {
            Self::Solid { solid, size, center } => solid.shape(size * scale)?.with_offset(center * scale),
            Self::Hull(geometry) => hull(&scaled(geometry, scale)),
            Self::Mesh(geometry) => match mesh(geometry, scale) {
                // A valid mesh that is scaled to nothing has no contacts until it grows again.
                Err(Error::EmptyMesh) if mesh(geometry, Vec3::ONE).is_ok() => Shape::compound([]),
                outcome => outcome,
            },
            Self::Compound(parts) => PartSource::assemble(parts.iter(), scale),
            // Like a solid, a cell that is scaled to nothing keeps some size.
            Self::Terrain(field) => Shape::height_field(
                field.clone(),
                scale.abs().max(Vec3::new(MIN_SIZE, 0.0, MIN_SIZE)).copysign(scale),
            ),
        }
    }

    pub fn part_count(&self) -> usize {
        match self {
            Self::Solid { .. } | Self::Hull(_) => 1,
            Self::Mesh(geometry) => geometry.triangles().len(),
            Self::Compound(parts) => parts.len(),
            Self::Terrain(_) => MAX_FIELD_MATERIALS.into(),
        }
    }

    /// The cache key of its shape, if that is worth sharing.
    fn key(&self, scale: Vec3) -> Option<ShapeKey> {
        let (Self::Hull(geometry) | Self::Mesh(geometry)) = self else { return None };
        let scale = scale.to_array().map(f32::to_bits);
        Some(ShapeKey { content_id: geometry.content_id(), scale, is_hull: matches!(self, Self::Hull(_)) })
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ShapeKey {
    content_id: u64,
    scale: [u32; 3],
    is_hull: bool,
}

#[derive(Clone)]
struct SharedShape {
    shape: Shape,
    users: usize,
}

/// Makes shapes, and shares those of meshes and hulls, which are slow to build and large.
#[derive(Clone, Default)]
pub(super) struct SharedShapes {
    shared: FxHashMap<ShapeKey, SharedShape>,
}

impl SharedShapes {
    /// Each shape that this returns must be [released](Self::release) when its body is done with it.
    pub fn acquire(&mut self, source: &ShapeSource, scale: Vec3) -> Result<Shape, Error> {
        let Some(key) = source.key(scale) else { return source.shape(scale) };
        let shared = match self.shared.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(SharedShape { shape: source.shape(scale)?, users: 0 }),
        };
        shared.users += 1;
        Ok(shared.shape.clone())
    }

    pub fn release(&mut self, source: &ShapeSource, scale: Vec3) {
        if let Some(Entry::Occupied(mut entry)) = source.key(scale).map(|key| self.shared.entry(key)) {
            entry.get_mut().users -= 1;
            if entry.get().users == 0 {
                entry.remove();
            }
        }
    }

    #[cfg(test)]
    pub fn shared_count(&self) -> usize {
        self.shared.len()
    }
}

fn scaled(geometry: &MeshData, scale: Vec3) -> Vec<Vec3> {
    geometry.vertices().iter().map(|vertex| vertex.position * scale).collect()
}

fn corners(half: Vec3) -> [Vec3; 8] {
    std::array::from_fn(|bits| Vec3::select(BVec3::from([1, 2, 4].map(|bit| bits & bit != 0)), half, -half))
}

fn hull(points: &[Vec3]) -> Result<Shape, Error> {
    match Shape::hull(points) {
        // Like a solid, it is given some thickness.
        Err(Error::FlatHull) => {
            let padded =
                points.iter().flat_map(|&point| corners(Vec3::splat(MIN_SIZE)).map(|pad| point + pad));
            Shape::hull(&padded.collect::<Vec<_>>())
        }
        outcome => outcome,
    }
}

fn mesh(geometry: &MeshData, scale: Vec3) -> Result<Shape, Error> {
    let vertices = scaled(geometry, scale);
    if scale.signum().element_product() > 0.0 {
        return Shape::mesh(&vertices, geometry.triangles());
    }
    // A mirroring scale reverses the winding, and this restores it.
    Shape::mesh(&vertices, &geometry.triangles().iter().map(|&[a, b, c]| [a, c, b]).collect::<Vec<_>>())
}
