//! Wireframes of shapes, for debug drawing.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3};

use super::geometry::capsule_rotation;
use super::{Geometry, Shape, SupportShape};

/// The straight pieces of a whole circle. A multiple of four, so that arcs meet at their ends.
const CIRCLE_STEPS: u32 = 24;

impl Shape {
    /// Gives `line` the ends of each line of a wire model of the shape, in the body's space.
    ///
    /// These are the edges of a box, a hull, a mesh or a height field, each once, and rings and sides for what is round.
    ///
    /// ```
    /// let mut length = 0.0;
    /// b3d_physics::Shape::cuboid([1.0, 2.0, 3.0])?.outline(|start, end| length += start.distance(end));
    /// assert_eq!(length, 24.0);
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    pub fn outline(&self, mut line: impl FnMut(Vec3, Vec3)) {
        Outliner { space: Affine3A::from_translation(self.offset()), line: &mut line }.trace(self.geometry());
    }
}

struct Outliner<'a> {
    space: Affine3A,
    line: &'a mut dyn FnMut(Vec3, Vec3),
}

impl Outliner<'_> {
    fn trace(&mut self, geometry: &Geometry) {
        match geometry {
            Geometry::Sphere(ball) => {
                for (from, towards) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
                    self.arc(Vec3::ZERO, ball.radius * from, ball.radius * towards, CIRCLE_STEPS);
                }
            }
            Geometry::Cuboid(cuboid) => self.cuboid(cuboid.half_extents),
            Geometry::Cylinder(cylinder) => self.cylinder(cylinder.radius, cylinder.half_height),
            Geometry::SupportMapped(shape) => self.silhouettes(shape),
            Geometry::Capsule(capsule) => {
                let space = self.space
                    * Affine3A::from_rotation_translation(capsule_rotation(capsule), capsule.center());
                Outliner { space, line: self.line }.capsule(capsule.radius, capsule.half_height());
            }
            Geometry::Hull(hull) => {
                for corners in hull.faces.iter().map(|face| hull.corners(face)) {
                    // Two faces run along each edge, in opposite directions.
                    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                    for (&start, &end) in edges.filter(|(start, end)| start.to_array() < end.to_array()) {
                        self.line(start.into(), end.into());
                    }
                }
            }
            Geometry::Mesh(mesh) => mesh.edges().for_each(|[start, end]| self.line(start, end)),
            Geometry::HeightField(surface) => {
                surface.edges().for_each(|[start, end]| self.line(start.into(), end.into()))
            }
            Geometry::Compound(compound) => {
                for part in &compound.parts {
                    let space = self.space * Affine3A::from_mat3_translation(part.axes, part.position);
                    Outliner { space, line: self.line }.trace(&part.geometry);
                }
            }
        }
    }

    fn cuboid(&mut self, half: Vec3) {
        let [x, y, z] = Vec3::AXES.map(|axis| axis * half);
        for (along, u, v) in [(x, y, z), (y, z, x), (z, x, y)] {
            for middle in [u + v, u - v, v - u, -u - v] {
                self.line(middle - along, middle + along);
            }
        }
    }

    fn cylinder(&mut self, radius: f32, half: f32) {
        let (x, up, z) = (radius * Vec3::X, half * Vec3::Y, radius * Vec3::Z);
        for end in [up, -up] {
            self.arc(end, x, z, CIRCLE_STEPS);
        }
        for side in [x, z, -x, -z] {
            self.line(side - up, side + up);
        }
    }

    fn capsule(&mut self, radius: f32, half: f32) {
        self.cylinder(radius, half);
        for (up, side) in [Vec3::Y, Vec3::NEG_Y].into_iter().flat_map(|up| [(up, Vec3::X), (up, Vec3::Z)]) {
            self.arc(half * up, radius * side, radius * up, CIRCLE_STEPS / 2);
        }
    }

    /// Its outline as seen along each axis, from both ends: two loops for a side that is parallel to the axis.
    fn silhouettes(&mut self, shape: &SupportShape) {
        for (axis, u, v) in
            [(Vec3::X, Vec3::Y, Vec3::Z), (Vec3::Y, Vec3::Z, Vec3::X), (Vec3::Z, Vec3::X, Vec3::Y)]
        {
            for tilt in [-1e-4, 1e-4] {
                let point = |step: u32| {
                    let (sine, cosine) = libm::sincosf(TAU * (step as f32 + 0.5) / CIRCLE_STEPS as f32);
                    shape.support(cosine * u + sine * v + tilt * axis)
                };
                let sides = (0..CIRCLE_STEPS).map(|step| (point(step), point((step + 1) % CIRCLE_STEPS)));
                sides.filter(|(start, end)| start != end).for_each(|(start, end)| self.line(start, end));
            }
        }
    }

    /// Starts at `center + from`, and is at `center + towards` after a quarter of a turn.
    fn arc(&mut self, center: Vec3, from: Vec3, towards: Vec3, steps: u32) {
        let mut start = center + from;
        for step in 1..=steps {
            let (sine, cosine) = libm::sincosf(TAU * step as f32 / CIRCLE_STEPS as f32);
            let end = center + cosine * from + sine * towards;
            self.line(std::mem::replace(&mut start, end), end);
        }
    }

    fn line(&mut self, start: Vec3, end: Vec3) {
        (self.line)(self.space.transform_point3(start), self.space.transform_point3(end));
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;

    fn lines(shape: &Shape) -> Vec<[Vec3; 2]> {
        let mut lines = Vec::new();
        shape.outline(|start, end| lines.push([start, end]));
        lines
    }

    #[test]
    fn each_edge_of_a_hull_or_a_mesh_comes_once() {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        assert_eq!(lines(&Shape::hull(&corners).unwrap()).len(), 6);
        assert_eq!(lines(&Shape::mesh(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap()).len(), 5);
    }

    #[test]
    fn the_outline_of_a_part_lies_on_it_wherever_the_compound_puts_it() {
        let part = (Shape::capsule(0.5, 3.0).unwrap(), 4.0 * Vec3::Z, Quat::from_rotation_z(TAU / 4.0));
        let points = lines(&Shape::compound([part]).unwrap().with_offset(Vec3::Y).unwrap()).concat();
        for point in &points {
            assert!((point.distance(Vec3::new(point.x.clamp(-1.0, 1.0), 1.0, 4.0)) - 0.5).abs() < 1e-5);
        }
        assert!([-1.5, 1.5].iter().all(|tip| points.iter().any(|point| (point.x - tip).abs() < 1e-5)));
    }
}
