//! Hulls and inertia, on awkward and random input.

use fastrand::Rng;
use glam::{Mat3, Quat, Vec3};

use super::{ConvexHull, Geometry, Shape, UnitInertia};

fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

fn hull_of(shape: &Shape) -> &ConvexHull {
    let Geometry::Hull(hull) = shape.geometry() else { panic!("not a hull") };
    hull
}

fn prism(sides: u32) -> Vec<Vec3> {
    let corner = |i: u32| Quat::from_rotation_y(std::f32::consts::TAU * i as f32 / sides as f32) * Vec3::X;
    (0..sides).flat_map(|i| [corner(i) - Vec3::Y, corner(i) + Vec3::Y]).chain([Vec3::Y, -Vec3::Y]).collect()
}

fn lattice(n: u32) -> Vec<Vec3> {
    let point = |i: u32| Vec3::new((i % n) as f32, (i / n % n) as f32, (i / n / n) as f32);
    (0..n * n * n).map(|i| point(i) / (n - 1) as f32 * 2.0 - 1.0).collect()
}

#[test]
fn points_in_one_plane_make_one_face_however_they_are_turned() {
    let rng = &mut Rng::with_seed(1);
    for round in 0..40 {
        let turn = if round == 0 { Quat::IDENTITY } else { Quat::from_scaled_axis(3.0 * vector(rng)) };
        for (points, faces, vertices) in [(lattice(5), 6, 8), (prism(6), 8, 12), (prism(100), 102, 200)] {
            let shape = Shape::hull(&points.iter().map(|&point| turn * point).collect::<Vec<_>>()).unwrap();
            assert_eq!(
                (hull_of(&shape).faces.len(), hull_of(&shape).vertices.len()),
                (faces, vertices),
                "{round}"
            );
        }
    }
}

#[test]
fn a_hull_reaches_as_far_as_its_points_in_every_direction() {
    let rng = &mut Rng::with_seed(2);
    for round in 0..400 {
        let count = [5, 32, 100, 1000][round / 5 % 4];
        let cloud: Vec<_> = match round % 5 {
            0 => (0..count).map(|_| vector(rng)).collect(),
            1 => (0..count).map(|_| vector(rng).normalize()).collect(),
            2 => {
                lattice(6).into_iter().map(|point| point + vector(rng) * 0.1f32.powi(rng.i32(3..7))).collect()
            }
            3 => (0..count + 20).map(|_| (vector(rng) * 3.0).round() / 3.0).collect(),
            _ => prism(rng.u32(3..70)).repeat(2),
        };
        let scale = vector(rng).map(|x| 10f32.powf(1.5 * x));
        let turn = Quat::from_scaled_axis(3.0 * vector(rng));
        let points: Vec<_> = cloud.iter().map(|&point| turn * (point * scale)).collect();
        let shape = Shape::hull(&points).unwrap_or_else(|error| panic!("{round}: {error}"));
        let hull = hull_of(&shape);
        for direction in (0..50).map(|_| vector(rng).normalize()) {
            let reach = points.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max);
            let short = reach - hull.vertices[hull.support_vertex(direction.into())].dot(direction.into());
            assert!(short < 2e-3 * scale.max_element(), "{round}: short by {short} of {scale}");
        }
    }
}

/// Checks that the hull reaches as far as the points, that no face cuts into them, and that every direction has a
/// face. Errors are fractions of the cloud's own width that way.
#[track_caller]
fn checked_hull(points: &[Vec3], rng: &mut Rng, name: &str) -> Shape {
    let shape = Shape::hull(points).unwrap_or_else(|error| panic!("{name}: {error}"));
    let hull = hull_of(&shape);
    let rounding = 1e-6 * points.iter().map(|point| point.length()).fold(0.0, f32::max);
    let check = |direction: Vec3, height: f32| {
        let heights = || points.iter().map(|point| point.dot(direction));
        let (low, high) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
        let error = (high - height).abs();
        assert!(error < 1e-3 * (high - low) + rounding, "{name}: off by {error} of {}", high - low);
    };
    for _ in 0..20 {
        let direction = vector(rng).normalize();
        check(direction, hull.vertices[hull.support_vertex(direction.into())].dot(direction.into()));
        let face = hull.facing(direction.into());
        check(face.normal.into(), face.height);
    }
    shape
}

fn rings(sides: u32, count: u32) -> Vec<Vec3> {
    let point = |i: u32| {
        let (sine, cosine) = (std::f32::consts::TAU * (i % sides) as f32 / sides as f32).sin_cos();
        Vec3::new(cosine, (i / sides) as f32, sine)
    };
    (0..sides * count).map(point).collect()
}

#[test]
fn a_prism_of_any_sides_and_rings_has_its_faces_and_its_volume() {
    let rng = &mut Rng::with_seed(4);
    for (sides, count) in (3..129).flat_map(|sides| (2..7).map(move |count| (sides, count))) {
        let name = format!("{sides} sides, {count} rings");
        let shape = checked_hull(&rings(sides, count), rng, &name);
        let (hull, n) = (hull_of(&shape), sides as usize);
        assert_eq!((hull.faces.len(), hull.vertices.len()), (n + 2, 2 * n), "{name}");
        let area = 0.5 * sides as f32 * (std::f32::consts::TAU / sides as f32).sin();
        assert!((shape.volume() / (area * (count - 1) as f32) - 1.0).abs() < 1e-4, "{name}");
    }
}

#[test]
fn degenerate_clouds_have_hulls_as_needles_and_plates_of_any_size() {
    let rng = &mut Rng::with_seed(5);
    for round in 0..3000 {
        let mut cloud = match round % 4 {
            0 => lattice(rng.u32(2..8)),
            1 => rings(rng.u32(3..200), rng.u32(2..5)),
            2 => rings(rng.u32(3..200), 1).into_iter().chain([Vec3::Y]).collect(),
            _ => (0..200).map(|_| vector(rng)).map(|point| point / point.abs().max_element()).collect(),
        }
        .repeat(rng.usize(1..4));
        rng.shuffle(&mut cloud);
        let noise = if rng.bool() { 0.0 } else { 0.1f32.powi(rng.i32(3..9)) };
        let form = [Vec3::ONE, Vec3::new(1.0, 1e-3, 1.0), Vec3::new(1e-3, 1.0, 1e-3)][rng.usize(..3)];
        let scale = form * 10f32.powf(3.0 * rng.f32());
        let turn = if rng.bool() { Quat::IDENTITY } else { Quat::from_scaled_axis(3.0 * vector(rng)) };
        let points: Vec<_> =
            cloud.iter().map(|&point| turn * ((point + noise * vector(rng)) * scale)).collect();
        checked_hull(&points, rng, &format!("round {round}"));
    }
}

#[test]
fn clouds_of_a_hundred_thousand_points_have_hulls() {
    use std::f32::consts::PI;
    let rng = &mut Rng::with_seed(6);
    let cone = rings(100_000, 1).into_iter().chain([Vec3::Y]).collect();
    let sphere = (0..100_000).map(|_| vector(rng).normalize()).collect();
    let clouds = [(sphere, 4.0 / 3.0 * PI), (rings(50_000, 2), PI), (cone, PI / 3.0), (lattice(47), 8.0)];
    for (points, volume) in clouds {
        let shape = checked_hull(&points, rng, &format!("volume {volume}"));
        assert!((shape.volume() / volume - 1.0).abs() < 1e-3, "{} is not {volume}", shape.volume());
    }
}

#[test]
fn a_turned_box_has_the_same_inertia_as_a_hull_and_as_a_compound() {
    let rng = &mut Rng::with_seed(3);
    let tensor = |UnitInertia { axes, radii, .. }: UnitInertia, turn: Quat| {
        let axes = Mat3::from_quat(turn * axes);
        axes * Mat3::from_diagonal(radii * radii) * axes.transpose()
    };
    for round in 0..300 {
        let half = if round % 3 == 0 { Vec3::new(0.5, 0.5, 1.0) } else { 0.2 + vector(rng).abs() };
        let (turn, shift) =
            (Quat::from_scaled_axis(vector(rng) * 0.1f32.powi(round % 8 - 1)), 3.0 * vector(rng));
        let block = Shape::cuboid(2.0 * half).unwrap();
        let corners: Vec<_> = lattice(2).into_iter().map(|corner| turn * (corner * half) + shift).collect();
        let slice = Shape::cuboid(half * Vec3::new(1.0, 2.0, 2.0)).unwrap();
        let slices = [-0.5, 0.5].map(|side| (slice.clone(), shift + turn * Vec3::X * side * half.x, turn));
        for shape in [Shape::hull(&corners).unwrap(), Shape::compound(slices).unwrap()] {
            let inertia = UnitInertia::of(&shape);
            assert!(
                inertia.center.abs_diff_eq(shift, 1e-5) && (shape.volume() - block.volume()).abs() < 1e-4
            );
            assert!(
                tensor(inertia, Quat::IDENTITY).abs_diff_eq(tensor(UnitInertia::of(&block), turn), 1e-5),
                "{round}"
            );
        }
    }
}
