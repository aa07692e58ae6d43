//! Saving each shape, geometry and tile once, and loading them.

use std::sync::Arc;

use glam::Vec3;
use parry3d::shape::{self as parry, SharedShape, TypedShape};
use rustc_hash::FxHashMap;

use super::caches::Surfaces;
use super::{Resolver, format};
use crate::base::error::{Error, Result};
use crate::base::stored::{damaged, require};
use crate::bodies::BodyId;
use crate::geometry::shape::{
    Geometry, HeightField, MassProperties, Shape, SharedTile, SurfaceCache, UnitInertia,
};

/// The tables, while they are filled.
#[derive(Default)]
pub(super) struct ShapeTable {
    saved: format::Shapes,
    surfaces: Surfaces,
    /// By address.
    tiles: FxHashMap<usize, u32>,
    geometries: FxHashMap<Identity, u32>,
    /// By the geometry and the bits of the offset.
    shapes: FxHashMap<(u32, [u32; 3]), u32>,
}

/// It is the same for geometries that share their data, and for primitives of one size.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Shared(usize),
    Primitive(u8, [u32; 7]),
}

/// A body's id and its user data.
type Owner = (BodyId, u64);

impl ShapeTable {
    pub fn index_of(&mut self, shape: &Shape, owner: Owner) -> u32 {
        let count = self.saved.geometries.len();
        let (geometry, offset) = (self.geometry(shape.geometry(), owner, 0), shape.offset());
        if self.saved.geometries.len() > count {
            self.surfaces.extend(shape.surface_cache().map(|cache| (geometry, cache)));
        }
        let key = (geometry, offset.to_array().map(f32::to_bits));
        *self
            .shapes
            .entry(key)
            .or_insert_with(|| push(&mut self.saved.shapes, format::Shape { geometry, offset }))
    }

    pub fn finish(self) -> (format::Shapes, Surfaces) {
        (self.saved, self.surfaces)
    }

    fn geometry(&mut self, geometry: &Geometry, owner: Owner, part: u32) -> u32 {
        let identity = Identity::of(geometry);
        if let Some(&index) = self.geometries.get(&identity) {
            return index;
        }
        let saved = self.describe(geometry, owner, part);
        *self.geometries.entry(identity).or_insert(push(&mut self.saved.geometries, saved))
    }

    fn describe(
        &mut self,
        geometry: &Geometry,
        owner @ (body, user_data): Owner,
        part: u32,
    ) -> format::Geometry {
        use format::Geometry as Saved;
        match geometry {
            Geometry::Sphere(ball) => Saved::Sphere { radius: ball.radius },
            Geometry::Cuboid(cuboid) => Saved::Cuboid { half_size: cuboid.half_extents, border: None },
            &Geometry::Cylinder(parry::Cylinder { radius, half_height }) => {
                Saved::Cylinder { radius, half_height, border: None }
            }
            &Geometry::Capsule(parry::Capsule { radius, segment }) => {
                Saved::Capsule { radius, ends: [segment.a, segment.b] }
            }
            Geometry::Hull(hull) => Saved::Hull { points: hull.points.clone() },
            Geometry::SupportMapped(shape) => {
                describe_parry(&shape.parry).unwrap_or(Saved::Custom { body, user_data, part })
            }
            Geometry::Compound(compound) => {
                let parts = (0..).zip(&compound.parts);
                let parts = parts.map(|(nth, part)| {
                    (self.geometry(&part.geometry, owner, nth), part.position, part.rotation)
                });
                Saved::Compound { parts: parts.collect() }
            }
            Geometry::Mesh(mesh) if mesh.is_deformed() => Saved::DeformedMesh {
                triangles: (0..mesh.triangle_count() as u32).map(|index| mesh.triangle(index)).collect(),
                left_out: mesh.left_out.clone(),
                mass: save_mass(mesh.mass()),
                rim_center: mesh.rim_center(),
            },
            Geometry::Mesh(mesh) => Saved::Mesh {
                vertices: mesh.vertices.clone(),
                triangles: mesh.triangles.clone(),
                left_out: mesh.left_out.clone(),
            },
            Geometry::HeightField(surface) => Saved::HeightField {
                cells: [surface.field.columns(), surface.field.rows()],
                tiles: surface.field.tiles().map(|tile| self.tile(&tile)).collect(),
                scale: surface.scale.into(),
                origin: surface.origin.into(),
                mass: save_mass(surface.mass),
            },
        }
    }

    fn tile(&mut self, tile: &SharedTile) -> u32 {
        *self.tiles.entry(tile.address()).or_insert_with(|| {
            let mut cells: Vec<u8> = tile
                .cells()
                .map(|(material, is_hole)| material + u8::from(is_hole) * format::Tile::HOLE)
                .collect();
            cells.truncate(cells.iter().rposition(|&cell| cell != 0).map_or(0, |last| last + 1));
            push(
                &mut self.saved.tiles,
                format::Tile { size: tile.size, heights: tile.heights().collect(), cells },
            )
        })
    }
}

impl Identity {
    fn of(geometry: &Geometry) -> Self {
        let primitive = |radius: f32, a: Vec3, b: Vec3| {
            Self::Primitive(geometry.variant(), [radius, a.x, a.y, a.z, b.x, b.y, b.z].map(f32::to_bits))
        };
        match geometry {
            Geometry::Sphere(ball) => primitive(ball.radius, Vec3::ZERO, Vec3::ZERO),
            Geometry::Cuboid(cuboid) => primitive(0.0, cuboid.half_extents, Vec3::ZERO),
            Geometry::Capsule(capsule) => primitive(capsule.radius, capsule.segment.a, capsule.segment.b),
            Geometry::Cylinder(cylinder) => {
                primitive(cylinder.radius, Vec3::Y * cylinder.half_height, Vec3::ZERO)
            }
            Geometry::SupportMapped(shared) => Self::Shared(Arc::as_ptr(shared).addr()),
            Geometry::Hull(shared) => Self::Shared(Arc::as_ptr(shared).addr()),
            Geometry::Compound(shared) => Self::Shared(Arc::as_ptr(shared).addr()),
            Geometry::Mesh(shared) => Self::Shared(Arc::as_ptr(shared).addr()),
            Geometry::HeightField(shared) => Self::Shared(Arc::as_ptr(shared).addr()),
        }
    }
}

/// `None` for a shape of the program's own.
fn describe_parry(shape: &SharedShape) -> Option<format::Geometry> {
    use format::Geometry as Saved;
    use parry::RoundShape as Round;
    Some(match shape.as_typed_shape() {
        TypedShape::Cone(&parry::Cone { radius, half_height }) => {
            Saved::Cone { radius, half_height, border: None }
        }
        TypedShape::RoundCone(&Round { inner_shape: parry::Cone { radius, half_height }, border_radius }) => {
            Saved::Cone { radius, half_height, border: Some(border_radius) }
        }
        TypedShape::RoundCylinder(&Round {
            inner_shape: parry::Cylinder { radius, half_height },
            border_radius,
        }) => Saved::Cylinder { radius, half_height, border: Some(border_radius) },
        TypedShape::RoundCuboid(Round { inner_shape, border_radius }) => {
            Saved::Cuboid { half_size: inner_shape.half_extents, border: Some(*border_radius) }
        }
        TypedShape::RoundTriangle(Round { inner_shape, border_radius }) => {
            Saved::RoundTriangle { corners: *inner_shape.vertices(), border: *border_radius }
        }
        TypedShape::RoundConvexPolyhedron(Round { inner_shape, border_radius }) => {
            Saved::RoundHull { points: inner_shape.points().to_vec(), border: *border_radius }
        }
        _ => return None,
    })
}

pub(super) fn load(
    saved: &format::Shapes,
    surfaces: Option<&Surfaces>,
    resolver: &mut dyn Resolver,
) -> Result<Vec<Shape>> {
    let tiles = saved.tiles.iter().map(|tile| {
        let cells = tile.cells.iter().map(|cell| (cell % format::Tile::HOLE, *cell >= format::Tile::HOLE));
        SharedTile::new(tile.size, &tile.heights, cells)
    });
    let mut loaded = Loaded {
        tiles: tiles.collect::<Result<_>>()?,
        geometries: Vec::with_capacity(saved.geometries.len()),
    };
    for (index, geometry) in (0..).zip(&saved.geometries) {
        let cache = surfaces.and_then(|surfaces| surfaces.get(&index));
        loaded.geometries.push(loaded.build(geometry, cache, resolver)?);
    }
    saved
        .shapes
        .iter()
        .map(|shape| loaded.geometry(shape.geometry)?.clone().with_offset(shape.offset))
        .collect()
}

/// The tables, as far as they have been loaded.
struct Loaded {
    tiles: Vec<SharedTile>,
    geometries: Vec<Shape>,
}

impl Loaded {
    fn geometry(&self, index: u32) -> Result<&Shape> {
        self.geometries
            .get(index as usize)
            .ok_or_else(|| damaged(format_args!("there is no geometry {index}")))
    }

    fn build(
        &self,
        saved: &format::Geometry,
        cache: Option<&SurfaceCache>,
        resolver: &mut dyn Resolver,
    ) -> Result<Shape> {
        use format::Geometry as Saved;
        match *saved {
            Saved::Sphere { radius } => Shape::sphere(radius),
            Saved::Cuboid { half_size, border } => rounded(parry::Cuboid { half_extents: half_size }, border),
            Saved::Cylinder { radius, half_height, border } => {
                rounded(parry::Cylinder { radius, half_height }, border)
            }
            Saved::Cone { radius, half_height, border } => {
                rounded(parry::Cone { radius, half_height }, border)
            }
            Saved::Capsule { radius, ends } => Shape::restored_capsule(radius, ends),
            Saved::Hull { ref points } => Shape::restored_hull(points),
            Saved::RoundHull { ref points, border } => Shape::restored_round_polyhedron(points, border),
            Saved::RoundTriangle { corners: [a, b, c], border } => {
                rounded(parry::Triangle { a, b, c }, Some(border))
            }
            Saved::Custom { body, user_data, part } => {
                let shape =
                    resolver.custom_shape(body, user_data, part).filter(|shape| shape.geometry().is_convex());
                shape.ok_or(Error::Unresolved { user_data, missing: "a custom convex shape" })
            }
            Saved::Compound { ref parts } => {
                Shape::restored_compound(parts.iter().map(|&(geometry, position, rotation)| {
                    Ok((self.geometry(geometry)?, position, rotation))
                }))
            }
            Saved::Mesh { ref vertices, ref triangles, ref left_out } => {
                Shape::restored_mesh(vertices, triangles, left_out)
            }
            Saved::DeformedMesh { ref triangles, ref left_out, ref mass, rim_center } => {
                Shape::restored_deformed_mesh(triangles, left_out, (load_mass(mass), rim_center), cache)
            }
            Saved::HeightField { cells, ref tiles, scale, origin, ref mass } => {
                let mut tiles = tiles.iter().map(|&index| self.tiles.get(index as usize));
                let field = HeightField::from_tiles(cells, &mut tiles)?;
                require(tiles.len() == 0, "a height field has too many tiles")?;
                Shape::restored_field(field, [scale, origin], load_mass(mass), cache)
            }
        }
    }
}

fn rounded<S: parry::Shape>(inner_shape: S, border: Option<f32>) -> Result<Shape>
where
    parry::RoundShape<S>: parry::Shape,
{
    match border {
        Some(border_radius) => Shape::from_parry(&parry::RoundShape { inner_shape, border_radius }),
        None => Shape::from_parry(&inner_shape),
    }
}

fn save_mass(
    MassProperties { volume, inertia: UnitInertia { axes, radii, center } }: MassProperties,
) -> format::Mass {
    format::Mass { volume, center, axes, radii }
}

fn load_mass(&format::Mass { volume, center, axes, radii }: &format::Mass) -> MassProperties {
    MassProperties { volume, inertia: UnitInertia { axes, radii, center } }
}

/// Returns its position.
fn push<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    table.len() as u32 - 1
}
