//! The built-in shapes.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::rc::{Rc, Weak};

use b3d_render::Vertex;
use glam::{Vec2, Vec3};

use super::{MeshData, ModelMaterial, Submesh};

const CAPSULE_SIDES: u32 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Primitive {
    /// In X and Y, facing -Z, and drawn from both sides.
    Square,
    Cube,
    /// In X and Z, facing up, with this many squares along each side.
    Plane(u32),
    /// With this many bands from pole to pole, and twice as many around.
    Sphere(u32),
    /// With this many sides.
    Cylinder(u32),
    Cone(u32),
    Capsule {
        radius: f32,
        height: f32,
    },
}

/// A cache of recent primitives, so that a thousand cubes are one geometry and one draw call until one of them
/// is edited.
#[derive(Default)]
pub(crate) struct Primitives {
    recent: Vec<(Primitive, Weak<MeshData>)>,
}

impl Primitives {
    const CAPACITY: usize = 32;

    pub fn geometry(&mut self, primitive: Primitive) -> Rc<MeshData> {
        let known = self.recent.iter().position(|(recent, _)| *recent == primitive);
        let shared = known.and_then(|index| self.recent.remove(index).1.upgrade());
        let geometry = shared.unwrap_or_else(|| Rc::new(primitive.build()));
        self.recent.truncate(Self::CAPACITY - 1);
        self.recent.insert(0, (primitive, Rc::downgrade(&geometry)));
        geometry
    }
}

/// A circle about the Y axis, on a surface of revolution.
#[derive(Clone, Copy)]
struct Ring {
    /// The radius and the height.
    profile: Vec2,
    /// Its radial and vertical components.
    normal: Vec2,
    v: f32,
}

impl Primitive {
    fn build(self) -> MeshData {
        let mut geometry = MeshData::default();
        let wall =
            |radius, y: f32, normal| Ring { profile: Vec2::new(radius, y), normal, v: (1.0 - y) / 2.0 };
        match self {
            Self::Square => return square(),
            Self::Cube => add_cube(&mut geometry),
            Self::Plane(segments) => add_plane(&mut geometry, segments),
            Self::Sphere(bands) => {
                let ring = |band| {
                    let normal = meridian(band, bands, PI);
                    Ring { profile: normal, normal, v: band as f32 / bands as f32 }
                };
                add_rings(&mut geometry, 2 * bands, &(0..=bands).map(ring).collect::<Vec<_>>());
            }
            Self::Cylinder(sides) => {
                add_rings(&mut geometry, sides, &[wall(1.0, 1.0, Vec2::X), wall(1.0, -1.0, Vec2::X)]);
                add_disc(&mut geometry, sides, 1.0);
                add_disc(&mut geometry, sides, -1.0);
            }
            Self::Cone(sides) => {
                let normal = Vec2::new(2.0, 1.0).normalize();
                add_rings(&mut geometry, sides, &[wall(0.0, 1.0, normal), wall(1.0, -1.0, normal)]);
                add_disc(&mut geometry, sides, -1.0);
            }
            Self::Capsule { radius, height } => {
                add_rings(&mut geometry, CAPSULE_SIDES, &capsule(radius, height))
            }
        }
        geometry
    }
}

/// The point `step` of `steps` along an arc of the unit circle that starts at the top.
fn meridian(step: u32, steps: u32, arc: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(arc * (step as f32 / steps as f32));
    // The poles and the quarter turns must be exact, so that bounds and seams are.
    Vec2::new(sin, cos).map(|value| if value.abs() < 1e-6 { 0.0 } else { value })
}

fn capsule(radius: f32, height: f32) -> Vec<Ring> {
    let half_wall = (height / 2.0 - radius).max(0.0);
    let ring = |normal: Vec2, centre: f32| {
        let profile = normal * radius + Vec2::Y * centre;
        Ring { profile, normal, v: 0.5 - profile.y / (2.0 * (half_wall + radius)) }
    };
    let bands = CAPSULE_SIDES / 4;
    let dome = (0..=bands).map(|band| meridian(band, bands, FRAC_PI_2));
    let top = dome.clone().map(|normal| ring(normal, half_wall));
    let bottom = dome.rev().map(|normal| ring(Vec2::new(normal.x, -normal.y), -half_wall));
    let mut rings: Vec<Ring> = top.chain(bottom).collect();
    rings.dedup_by_key(|ring| ring.profile);
    rings
}

/// The direction away from the Y axis. It starts at +Z, so that the seam is at the back, and a texture reads
/// left to right from outside.
fn around(side: u32, sides: u32) -> Vec3 {
    let Vec2 { x: sin, y: cos } = meridian(side % sides, sides, TAU);
    Vec3::new(-sin, 0.0, cos)
}

/// Joins rings, given from the top down.
fn add_rings(geometry: &mut MeshData, sides: u32, rings: &[Ring]) {
    let first = geometry.vertices().len() as u32;
    for ring in rings {
        for side in 0..=sides {
            let turned = |flat: Vec2| around(side, sides) * flat.x + Vec3::Y * flat.y;
            let uv = Vec2::new(side as f32 / sides as f32, ring.v);
            geometry.push_vertex(Vertex::new(turned(ring.profile), turned(ring.normal), uv));
        }
    }
    for (band, pair) in (0..).zip(rings.windows(2)) {
        for side in 0..sides {
            let above = first + band * (sides + 1) + side;
            let below = above + sides + 1;
            if pair[0].profile.x > 0.0 {
                geometry.push_triangle([above, above + 1, below]);
            }
            if pair[1].profile.x > 0.0 {
                geometry.push_triangle([above + 1, below + 1, below]);
            }
        }
    }
}

/// A flat end at `y`, which is 1 or -1.
fn add_disc(geometry: &mut MeshData, sides: u32, y: f32) {
    let first = geometry.vertices().len() as u32;
    for side in 0..sides {
        let rim = around(side, sides);
        let uv = Vec2::new(1.0 + rim.x, 1.0 - y * rim.z) / 2.0;
        geometry.push_vertex(Vertex::new(rim.with_y(y), Vec3::Y * y, uv));
    }
    for next in first + 1..first + sides - 1 {
        geometry.push_triangle(if y > 0.0 { [first, next + 1, next] } else { [first, next, next + 1] });
    }
}

fn square() -> MeshData {
    let mut material = ModelMaterial::default();
    material.factors.two_sided = true;
    let mut geometry = MeshData::new(
        Vec::new(),
        Vec::new(),
        vec![Submesh { first_triangle: 0, material: Rc::new(material) }],
    );
    add_square(&mut geometry, Vec3::ZERO, Vec3::NEG_Z, Vec3::Y);
    geometry
}

/// Row by row from the far left, which is the top left of a texture that is seen from above.
fn add_plane(geometry: &mut MeshData, segments: u32) {
    let grid = |side: u32| (0..side).flat_map(move |row| (0..side).map(move |column| (column, row)));
    for (column, row) in grid(segments + 1) {
        let uv = Vec2::new(column as f32, row as f32) / segments as f32;
        geometry.push_vertex(Vertex::new(Vec3::new(2.0 * uv.x - 1.0, 0.0, 1.0 - 2.0 * uv.y), Vec3::Y, uv));
    }
    for (column, row) in grid(segments) {
        let (far, near) = (row * (segments + 1) + column, (row + 1) * (segments + 1) + column);
        geometry.push_triangle([far, far + 1, near + 1]);
        geometry.push_triangle([far, near + 1, near]);
    }
}

fn add_cube(geometry: &mut MeshData) {
    let sides = [Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X].map(|normal| (normal, Vec3::Y));
    for (normal, up) in sides.into_iter().chain([(Vec3::Y, Vec3::Z), (Vec3::NEG_Y, Vec3::NEG_Z)]) {
        add_square(geometry, normal, normal, up);
    }
}

fn add_square(geometry: &mut MeshData, center: Vec3, normal: Vec3, up: Vec3) {
    let first = geometry.vertices().len() as u32;
    let right = normal.cross(up);
    for uv in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y] {
        let position = center + right * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y);
        geometry.push_vertex(Vertex::new(position, normal, uv));
    }
    geometry.push_triangle([first, first + 1, first + 2]);
    geometry.push_triangle([first, first + 2, first + 3]);
}

#[cfg(test)]
mod tests {
    use super::*;

    const WITH_VOLUMES: [(Primitive, f32); 6] = [
        (Primitive::Cube, 8.0),
        (Primitive::Sphere(32), 4.0 / 3.0 * PI),
        (Primitive::Cylinder(64), 2.0 * PI),
        (Primitive::Cone(64), 2.0 / 3.0 * PI),
        (Primitive::Capsule { radius: 0.5, height: 3.0 }, PI / 2.0 + PI / 6.0),
        (Primitive::Capsule { radius: 1.0, height: 0.5 }, 4.0 / 3.0 * PI),
    ];

    #[test]
    fn primitives_face_outwards_and_enclose_their_volume() {
        for (primitive, volume) in WITH_VOLUMES {
            let geometry = primitive.build();
            let mut enclosed = 0.0;
            for triangle in geometry.triangles() {
                let [a, b, c] = triangle.map(|index| geometry.vertices()[index as usize]);
                let outward = (b.position - a.position).cross(c.position - a.position);
                assert!(
                    [a, b, c].iter().all(|corner| corner.normal.dot(outward.normalize()) > 0.9),
                    "{primitive:?}"
                );
                enclosed += a.position.dot(outward) / 6.0;
            }
            assert!((0.97..1.0001).contains(&(enclosed / volume)), "{primitive:?} encloses {enclosed}");
        }
    }

    #[test]
    fn updating_normals_keeps_seams_smooth_and_edges_sharp() {
        for primitive in [Primitive::Cube, Primitive::Sphere(8), Primitive::Cylinder(8)] {
            let (before, mut after) = (primitive.build(), primitive.build());
            after.update_normals();
            for (before, after) in before.vertices().iter().zip(after.vertices()) {
                assert!(
                    before.normal.dot(after.normal) > 0.999,
                    "{primitive:?}: {before:?} became {after:?}"
                );
            }
        }
    }

    #[test]
    fn equal_primitives_share_their_geometry_while_one_lives() {
        let mut primitives = Primitives::default();
        let cube = primitives.geometry(Primitive::Cube);
        primitives.geometry(Primitive::Sphere(8));
        assert!(Rc::ptr_eq(&cube, &primitives.geometry(Primitive::Cube)));
        assert_eq!(Rc::strong_count(&cube), 1);
    }
}
