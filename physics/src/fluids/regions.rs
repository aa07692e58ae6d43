//! A convex part of a fluid as planes, and the clipping of triangles and tetrahedra by them.

use arrayvec::ArrayVec;
use glam::{Mat3A, Vec3, Vec3A, Vec4};
use smallvec::SmallVec;

use crate::base::aabb::Aabb;
use crate::base::portable::{Direction, Reduce, Rotation};
use crate::bodies::Body;
use crate::geometry::convex::{Cuboid, Hull, Sphere};
use crate::geometry::{ConvexPart, PlacedShape, SimplexCache, Tolerance, axis};

/// One convex part of a fluid, near one body.
#[derive(Clone, Debug)]
pub(super) struct Region {
    /// Those that the body may cross. Each is an outward unit normal, and its distance along that from the body's centre of mass.
    pub planes: SmallVec<[Vec4; 2]>,
    /// In kg/m³.
    pub density: f32,
    pub drag: f32,
    /// At the body (m/s).
    pub velocity: Vec3,
}

impl Region {
    /// Adds those of a fluid that are within `reach` of a body's centre of mass (m).
    pub fn add_all(sensor: &Body, body: &Body, reach: f32, regions: &mut SmallVec<[Self; 1]>) {
        let Some(fluid) = sensor.fluid().filter(|fluid| fluid.density > 0.0) else { return };
        let frame = sensor.shape_pose();
        let arm = (body.pose.position - sensor.pose.position).as_vec3();
        let velocity = sensor.velocity_at(arm) + frame.rotation.rotate(fluid.current);
        let shape =
            sensor.shape_where(|filter| filter.layers & body.mask != 0 && filter.mask & body.layers != 0);
        let placed = PlacedShape::new(
            shape,
            Mat3A::from_quat(frame.rotation),
            (frame.position - body.pose.position).as_vec3a(),
        );
        placed.visit(&Aabb::from_center(Vec3A::ZERO, Vec3A::splat(reach)), |_, part| {
            let mut planes = SmallVec::<[Vec4; 2]>::new();
            bounding_planes(part, |plane| planes.extend((plane.w < reach).then_some(plane)));
            if planes.iter().all(|plane| plane.w > -reach) {
                regions.push(Self { planes, density: fluid.density, drag: fluid.drag, velocity });
            }
        });
    }
}

/// Those of a polyhedron's faces. For a curved part they are tangents: the one that is nearest to the origin, which for a cylinder is on its side, and
/// more all round.
fn bounding_planes(part: &ConvexPart, mut each: impl FnMut(Vec4)) {
    let axes = match *part {
        ConvexPart::Cuboid(Cuboid { center, axes, half }) => {
            for normal in
                (0..3).flat_map(|axis| [(axes.col(axis), half[axis]), (-axes.col(axis), half[axis])])
            {
                each(normal.0.extend(normal.0.dot(center) + normal.1));
            }
            return;
        }
        ConvexPart::Hull(Hull { origin, axes, shape }) => {
            for (normal, height) in shape.faces.iter().map(|face| (axes * face.normal, face.height)) {
                each(normal.extend(normal.dot(origin) + height));
            }
            return;
        }
        ConvexPart::Cylinder(cylinder) => cylinder.axes,
        ConvexPart::SupportMapped(part) => part.axes,
        _ => Mat3A::IDENTITY,
    };
    let probe = ConvexPart::Sphere(Sphere { center: Vec3A::ZERO, radius: 0.1 * part.size() });
    let mut normals = ArrayVec::<Vec3A, 27>::new();
    normals.push(match part {
        ConvexPart::Cylinder(cylinder) => {
            (-cylinder.center).reject_from_normalized(axes.y_axis).normalize_or(axes.x_axis)
        }
        _ => axis::search(part, &probe, Tolerance::EXACT, &mut SimplexCache::default()).normal,
    });
    for code in (0..27u8).filter(|&code| code != 13) {
        let direction = Vec3A::from([code % 3, code / 3 % 3, code / 9].map(f32::from)) - 1.0;
        let is_needed = !matches!(part, ConvexPart::Cylinder(_))
            || direction.y == 0.0
            || direction.length_squared() == 1.0;
        normals.extend(is_needed.then(|| axes * direction.normalized()));
    }
    normals.into_iter().for_each(|normal| each(normal.extend(part.support(normal).dot(normal))));
}

/// Cuts a simplex into pieces that are each in one of some regions, and gives `each` those with the region's position in the list. The
/// pieces keep its orientation. A region is its planes, and where two overlap the first counts.
#[inline]
pub(super) fn clip<const N: usize>(
    simplex: [Vec3A; N],
    regions: &[impl AsRef<[Vec4]>],
    each: &mut impl FnMut([Vec3A; N], usize),
) {
    clip_from(simplex, regions, (0, 0), each);
}

/// The simplex is outside the regions before `region`, and inside that one's planes before `plane`.
fn clip_from<const N: usize>(
    simplex: [Vec3A; N],
    regions: &[impl AsRef<[Vec4]>],
    (mut region, mut plane): (usize, usize),
    each: &mut impl FnMut([Vec3A; N], usize),
) {
    // A cut by one plane is wasted if a later one leaves all of it out.
    let is_outside = |planes: &[Vec4]| {
        planes.iter().any(|&cut| heights_over(&simplex, cut).iter().all(|&height| height >= 0.0))
    };
    while let Some(planes) = regions.get(region) {
        let Some(&cut) = planes.as_ref().get(plane) else { return each(simplex, region) };
        let heights = heights_over(&simplex, cut);
        if heights.iter().all(|&height| height <= 0.0) {
            plane += 1;
        } else if heights.iter().all(|&height| height >= 0.0) || is_outside(&planes.as_ref()[plane + 1..]) {
            (region, plane) = (region + 1, 0);
        } else {
            let mut pieces = ArrayVec::<_, N>::new();
            pieces.push((simplex, heights));
            // Each piece is split at an edge that crosses the plane, until none does.
            while let Some((mut points, mut heights)) = pieces.pop() {
                match (heights.iter().position(|&it| it < 0.0), heights.iter().position(|&it| it > 0.0)) {
                    (Some(under), Some(over)) => {
                        let crossing = points[under]
                            .lerp(points[over], heights[under] / (heights[under] - heights[over]));
                        let mut other = (points, heights);
                        (other.0[under], other.1[under]) = (crossing, 0.0);
                        (points[over], heights[over]) = (crossing, 0.0);
                        pieces.extend([other, (points, heights)]);
                    }
                    (_, None) => clip_from(points, regions, (region, plane + 1), each),
                    (None, _) => clip_from(points, regions, (region + 1, 0), each),
                }
            }
            return;
        }
    }
}

/// Those that are within rounding of 0 are 0, so that a piece is not cut again by the same plane of the next region.
#[inline(always)]
fn heights_over<const N: usize>(simplex: &[Vec3A; N], plane: Vec4) -> [f32; N] {
    simplex.map(|point| {
        let height = point.dot(Vec3A::from_vec4(plane)) - plane.w;
        if height.abs() > 4.0 * f32::EPSILON * point.abs().fmax_element() { height } else { 0.0 }
    })
}
