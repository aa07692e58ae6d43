//! Every pair of convex shapes in random poses, against parry and against the shapes' own surfaces.

use fastrand::Rng;
use glam::{Mat3A, Quat, Vec3, Vec3A};
use parry3d::math::Pose as Placement;
use parry3d::query::PointQuery;
use parry3d::shape::{SharedShape, TypedShape};

use super::axis::{self, SeparatingAxis};
use super::convex::ConvexPart;
use super::gjk::SimplexCache;
use super::parts::PlacedShape;
use super::{Patch, Tolerance};
use crate::base::math::Pose;
use crate::contacts::{Collider, ShapeCache};
use crate::geometry::shape::Shape;

const KINDS: [&str; 9] =
    ["sphere", "capsule", "cylinder", "box", "hull", "triangle", "cone", "round box", "round cylinder"];
const EXACT: Tolerance = Tolerance { max_separation: f32::INFINITY, slop: 0.0 };
const FINE: Tolerance = Tolerance { max_separation: 0.02, slop: 1e-4 };
const USUAL: Tolerance = Tolerance { max_separation: 0.02, slop: 0.005 };
/// How deeply shapes are sunk into each other to test their contact points (m).
const OVERLAP: f32 = 0.008;
/// The error of `f32` and of GJK on shapes of this size (m).
const ROUNDING: f32 = 1e-4;

fn vector(rng: &mut Rng) -> Vec3A {
    Vec3A::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// Ours, and the same as parry's.
fn shape(kind: &str, rng: &mut Rng) -> (Shape, SharedShape) {
    let half @ Vec3 { x: radius, y, z } = Vec3::from(0.15 + vector(rng).abs());
    let converted = |theirs: SharedShape| (Shape::from_parry(&*theirs), theirs);
    let (ours, theirs) = match kind {
        "sphere" => (Shape::sphere(radius), SharedShape::ball(radius)),
        "capsule" => (Shape::capsule(radius, 2.0 * (y + radius)), SharedShape::capsule_y(y, radius)),
        "cylinder" => (Shape::cylinder(radius, 2.0 * y), SharedShape::cylinder(y, radius)),
        "box" => (Shape::cuboid(2.0 * half), SharedShape::cuboid(radius, y, z)),
        "cone" => (Shape::cone(radius, 2.0 * y), SharedShape::cone(y, radius)),
        "round box" => converted(SharedShape::round_cuboid(radius, y, z, 0.1 * z)),
        "round cylinder" => converted(SharedShape::round_cylinder(y, radius, 0.1 * z)),
        "hull" => {
            let count = [8, 32, 150][rng.usize(..3)];
            let points: Vec<_> = (0..count).map(|_| Vec3::from(vector(rng).normalize()) * half).collect();
            (Shape::hull(&points), SharedShape::convex_hull(&points).unwrap())
        }
        _ => {
            let corners @ [a, b, c] = Vec3::AXES.map(|axis| axis + 0.4 * Vec3::from(vector(rng)) - 0.3);
            (Shape::mesh(&corners, &[[0, 1, 2]]), SharedShape::triangle(a, b, c))
        }
    };
    (ours.unwrap(), theirs)
}

struct Case<'a> {
    name: String,
    a: &'a (Shape, SharedShape),
    b: &'a (Shape, SharedShape),
    position: Vec3A,
    rotation: Quat,
}

impl Case<'_> {
    fn parts(&self) -> (ConvexPart<'_>, ConvexPart<'_>) {
        let a = PlacedShape::new(&self.a.0, Mat3A::IDENTITY, -self.position);
        let b = PlacedShape::new(&self.b.0, Mat3A::from_quat(self.rotation), Vec3A::ZERO);
        (a.part(0), b.part(0))
    }

    fn axis(&self, tolerance: Tolerance, simplex_cache: Vec3A) -> SeparatingAxis {
        let (a, b) = self.parts();
        axis::search(&a, &b, tolerance, &mut SimplexCache::along(simplex_cache))
    }

    fn placement(&self) -> Placement {
        Placement::from_parts(self.position.into(), self.rotation)
    }

    /// Slides B until the gap is `gap`. Gives up, and says so, if that leaves it at another side.
    fn set_gap(&mut self, gap: f32) -> bool {
        for _ in 0..4 {
            let axis = self.axis(EXACT, Vec3A::ZERO);
            self.position += axis.normal * (gap - axis.separation);
        }
        (self.axis(EXACT, Vec3A::ZERO).separation - gap).abs() < 1e-4
    }

    /// By how much the octagon that stands for a nearly flat rim can miss its deepest point (m).
    fn rim_sag(&self) -> f32 {
        if self.name.contains("cylinder") || self.name.contains("cone") { 1.5e-3 } else { 0.0 }
    }

    /// These are tested on a few axes only, which may show less of a gap than there is.
    fn is_boxy(&self) -> bool {
        use ConvexPart::{Cuboid, Triangle};
        matches!(self.parts(), (Cuboid(_) | Triangle(_), Cuboid(_)) | (Cuboid(_), Triangle(_)))
    }
}

/// One pose in four is square to the axes, where features are parallel and ties abound.
fn each_case(seed: u64, mut check: impl FnMut(&mut Case, &mut Rng)) {
    let rng = &mut Rng::with_seed(seed);
    for (kind_a, kind_b) in KINDS.iter().flat_map(|a| KINDS.map(|b| (a, b))) {
        for round in 0..12 {
            let (a, b) = (&shape(kind_a, rng), &shape(kind_b, rng));
            for pose in 0..24 {
                let quarters = Vec3A::AXES[rng.usize(..3)] * rng.u8(..3) as f32 * std::f32::consts::FRAC_PI_2;
                let rotation =
                    Quat::from_scaled_axis(if pose % 4 == 0 { quarters } else { 3.0 * vector(rng) }.into());
                let name = format!("{kind_a} and {kind_b}, {round}/{pose}");
                check(&mut Case { name, a, b, position: 1.6 * vector(rng), rotation }, rng);
            }
        }
    }
}

#[test]
fn distances_and_depths_agree_with_parry() {
    let (mut cases, mut bettered) = (0, 0);
    each_case(1, |case, _| {
        let ((a, b), SeparatingAxis { normal, separation }) = (case.parts(), case.axis(EXACT, Vec3A::ZERO));
        let ours = separation + a.skin(&b);
        let along_normal = normal.dot(b.support(-normal) - a.support(normal));
        assert!(
            (ours - along_normal).abs() < 2e-5,
            "{}: {ours}, but {along_normal} along its normal",
            case.name
        );

        let (at_rest, placed) = (Placement::IDENTITY, case.placement());
        let distance = parry3d::query::distance(&at_rest, &*case.a.1, &placed, &*case.b.1).unwrap().distance;
        cases += 1;
        if distance > 0.0 && case.is_boxy() {
            assert!(ours > 0.0 && ours < distance + 1e-4, "{}: {ours} is no bound on {distance}", case.name);
        } else if distance > 0.0 {
            // parry sometimes overstates a distance, so it is also asked with our gap closed.
            let closed = Placement::from_parts((case.position - normal * ours).into(), case.rotation);
            let left = parry3d::query::distance(&at_rest, &*case.a.1, &closed, &*case.b.1).unwrap().distance;
            assert!(ours < distance + 1e-4, "{}: {ours} is no bound on {distance}", case.name);
            if left.min(distance - ours) > 1e-3 {
                assert!(left < 0.01, "{}: {ours} is short of {distance}", case.name);
                bettered += 1;
            }
        } else {
            let contact = parry3d::query::contact(&at_rest, &*case.a.1, &placed, &*case.b.1, 0.1).unwrap();
            if contact.is_none_or(|contact| (ours - contact.dist).abs() > 1e-3) {
                // Where they differ, parry's normal must be no better than ours.
                let along = |normal: Vec3A| normal.dot(b.support(-normal) - a.support(normal));
                assert!(
                    contact.is_none_or(|contact| ours > along(contact.normal1.into()) - 1e-3),
                    "{}",
                    case.name
                );
                bettered += 1;
            }
        }
    });
    assert!(bettered * 100 < cases, "{bettered} of {cases} differ");
}

#[test]
fn a_shallow_contact_is_found_from_any_hint() {
    each_case(2, |case, rng| {
        let gap = 0.02 * rng.f32() - 0.01;
        if case.set_gap(gap) {
            let exact = case.axis(EXACT, Vec3A::ZERO).normal;
            for simplex_cache in
                [Vec3A::ZERO, (exact + 0.1 * vector(rng)).normalize(), vector(rng).normalize()]
            {
                let found = case.axis(FINE, simplex_cache).separation;
                // The separating-axis test may understate a gap, but never to the point of an overlap.
                let least = if gap > 0.0 && case.is_boxy() { 0.0 } else { gap };
                let expected = least - 4.0 * FINE.slop - ROUNDING..gap + 2.0 * ROUNDING;
                assert!(expected.contains(&found), "{}: {found} is not {gap}", case.name);
            }
        }
    });
}

#[test]
fn a_search_that_resumes_from_the_last_pose_agrees_with_a_fresh_one() {
    let simplex_cache = &mut SimplexCache::default();
    each_case(5, |case, rng| {
        for _ in 0..4 {
            case.rotation =
                (Quat::from_scaled_axis(0.05 * Vec3::from(vector(rng))) * case.rotation).normalize();
            case.position += 0.05 * vector(rng);
            let ((a, b), fresh) = (case.parts(), case.axis(EXACT, Vec3A::ZERO).separation);
            let resumed = axis::search(&a, &b, EXACT, simplex_cache).separation;
            assert!((resumed - fresh).abs() < 1e-3, "{}: {resumed} is not {fresh}", case.name);
        }
    });
}

/// How far a point is outside a shape, by parry's closed forms. Its own answer for a rounded shape is iterative.
fn distance_outside(shape: &SharedShape, point: Vec3) -> f32 {
    match shape.as_typed_shape() {
        TypedShape::RoundCuboid(round) => {
            round.inner_shape.distance_to_local_point(point, true) - round.border_radius
        }
        TypedShape::RoundCylinder(round) => {
            round.inner_shape.distance_to_local_point(point, true) - round.border_radius
        }
        _ => shape.distance_to_local_point(point, true),
    }
}

struct Deepest {
    name: String,
    /// How far its depth is from [`OVERLAP`] (m).
    error: f32,
    rim_sag: f32,
}

/// The deepest contact point of each case, when it overlaps by [`OVERLAP`].
/// Checks that every point lies on both shapes, and that the deepest is as deep as the overlap along its normal.
fn deepest_points(tolerance: Tolerance) -> Vec<Deepest> {
    let mut collider = Collider::default();
    let mut found = Vec::new();
    let mut off_surface = 0;
    each_case(3, |case, _| {
        if !case.set_gap(-OVERLAP) {
            return;
        }
        let pose = Pose { position: case.position.as_dvec3(), rotation: case.rotation };
        let patches = collider.collide(
            &crate::bodies::ShapePair { shapes: [&case.a.0, &case.b.0], bodies: None },
            &pose,
            tolerance,
            &mut ShapeCache::default(),
        );
        let [Patch { normal, points, .. }] = patches else { panic!("{}: {patches:?}", case.name) };
        let (a, b) = case.parts();
        let deepest = points.iter().map(|point| point.separation).fold(f32::MAX, f32::min);
        let along_normal = normal.dot(b.support(-normal) - a.support(*normal)) - a.skin(&b);
        let shortfall = deepest - along_normal;
        let allowed = 0.6 * tolerance.slop + ROUNDING + case.rim_sag();
        assert!((-ROUNDING..allowed).contains(&shortfall), "{}: {deepest} is not {along_normal}", case.name);
        for point in points {
            let on_a = case.position + point.position - normal * (point.separation + a.skin(&b));
            let off_a = distance_outside(&case.a.1, on_a.into());
            let off_b = distance_outside(&case.b.1, (case.rotation.inverse() * point.position).into());
            assert!(off_a.max(off_b) < OVERLAP, "{}: {point:?} is off by {off_a} and {off_b}", case.name);
            off_surface += usize::from(off_a.max(off_b) > 1e-3);
        }
        found.push(Deepest {
            name: case.name.clone(),
            error: (deepest + OVERLAP).abs(),
            rim_sag: case.rim_sag(),
        });
    });
    assert!(found.len() > 20_000, "only {} cases", found.len());
    assert!(off_surface * 200 < found.len(), "{off_surface} points are over 1 mm from a surface");
    found
}

#[test]
fn with_a_small_slop_the_deepest_contact_point_is_as_deep_as_the_overlap() {
    for Deepest { name, error, rim_sag } in deepest_points(FINE) {
        assert!(error < FINE.slop + 2.0 * ROUNDING + rim_sag, "{name} is off by {error}");
    }
}

#[test]
fn with_the_usual_slop_the_deepest_contact_point_is_nearly_always_exact() {
    let found = deepest_points(USUAL);
    let off_by = |limit: f32| found.iter().filter(|deepest| deepest.error > limit).count();
    assert!(off_by(3e-4) * 25 < found.len(), "{} are inexact", off_by(3e-4));
    // Started with no cache, GJK keeps a shallow local minimum, which is the overlap along another normal.
    assert!(off_by(USUAL.slop) * 5000 < found.len(), "{} are off by more than the slop", off_by(USUAL.slop));
}

#[test]
fn the_clearance_of_a_convex_pair_is_a_true_gap() {
    let (mut collider, mut seen) = (Collider::default(), 0);
    each_case(4, |case, _| {
        let pose = Pose { position: case.position.as_dvec3(), rotation: case.rotation };
        collider.collide(
            &crate::bodies::ShapePair { shapes: [&case.a.0, &case.b.0], bodies: None },
            &pose,
            USUAL,
            &mut ShapeCache::default(),
        );
        if let Some(separation) = collider.separation {
            let (normal, gap) = (Vec3A::from(separation.normal), separation.distance);
            let (a, b) = case.parts();
            assert!(gap <= normal.dot(b.support(-normal) - a.support(normal)) + 2e-5, "{}", case.name);
            seen += 1;
        }
    });
    assert!(seen > 1000);
}
