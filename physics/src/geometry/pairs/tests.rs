//! Traversals of two shapes, compared with trying every pair of parts.

use std::ops::ControlFlow;

use fastrand::Rng;
use glam::{Mat3A, Quat, Vec3, Vec3A};

use super::{PairSelection, cast, near};
use crate::base::aabb::Aabb;
use crate::base::math::{Pose, rotation_by};
use crate::geometry::shape::Shape;
use crate::geometry::{ConvexPart, PlacedShape, Tolerance, axis};

const USUAL: Tolerance = Tolerance { max_separation: 0.02, slop: 1e-3 };

fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// A square metre, bent by `wave`.
fn sheet(cells: u32, wave: Vec3, turn: Quat) -> Shape {
    let n = cells + 1;
    let flat =
        |i: u32| Vec3::new((i / n) as f32, 0.0, (i % n) as f32) / cells as f32 - Vec3::new(0.5, 0.0, 0.5);
    let vertices: Vec<_> =
        (0..n * n).map(flat).map(|it| turn * it.with_y(0.1 * it.dot(wave).sin())).collect();
    let corners = (0..cells * cells).map(|i| i / cells * n + i % cells);
    let triangles: Vec<_> = corners.flat_map(|a| [[a, a + 1, a + n], [a + n, a + 1, a + n + 1]]).collect();
    Shape::mesh(&vertices, &triangles).unwrap()
}

fn random_shape(kind: usize, rng: &mut Rng) -> Shape {
    let solids =
        [Shape::cuboid([0.1, 0.15, 0.2]), Shape::sphere(0.07), Shape::capsule(0.05, 0.2)].map(Result::unwrap);
    match kind {
        0 => sheet(rng.u32(1..7), 6.0 * vector(rng), Quat::from_scaled_axis(vector(rng))),
        1 => Shape::compound(
            (0..20).map(|i| (solids[i % 3].clone(), 0.4 * vector(rng), Quat::from_scaled_axis(vector(rng)))),
        )
        .unwrap(),
        _ => Shape::cuboid(0.2 + vector(rng).abs()).unwrap(),
    }
}

fn each_case(seed: u64, mut check: impl FnMut(&[PlacedShape; 2], &mut Rng)) {
    let rng = &mut Rng::with_seed(seed);
    for round in 0..360 {
        let [a, b] = [round % 3, round / 3 % 2].map(|kind| random_shape(kind, rng));
        let pose = Pose {
            position: 0.7 * vector(rng).as_dvec3(),
            rotation: Quat::from_scaled_axis(3.0 * vector(rng)),
        };
        check(&PlacedShape::pair([&a, &b], &pose), rng);
    }
}

fn all_pairs([a, b]: &[PlacedShape; 2]) -> impl Iterator<Item = [u32; 2]> + use<> {
    let count = b.geometry.part_count();
    (0..a.geometry.part_count()).flat_map(move |first| (0..count).map(move |second| [first, second]))
}

fn separation(a: &ConvexPart, b: &ConvexPart) -> f32 {
    axis::within(a, b, Tolerance::within(0.3)).map_or(f32::MAX, |axis| axis.separation)
}

#[test]
fn no_pair_that_touches_is_missed_and_the_closest_is_found() {
    let (mut touching, mut apart) = (0, 0);
    each_case(1, |shapes @ [a, b], _| {
        let mut found = Vec::new();
        _ = near::visit(shapes, 0.0, |indices, _| {
            found.push(indices);
            ControlFlow::Continue(())
        });
        let mut least = f32::MAX;
        for indices in all_pairs(shapes) {
            let separation = separation(&a.part(indices[0]), &b.part(indices[1]));
            assert!(separation > 0.0 || found.contains(&indices));
            least = least.min(separation);
        }
        let is_tangled = near::skin(shapes) > 0.0 && least < -0.75 * near::skin(shapes);
        assert_eq!(near::skin(shapes) > 0.0 && near::is_tangled(shapes), is_tangled);
        match near::closest(shapes, Tolerance::within(0.3)) {
            Err(_) => assert!(is_tangled),
            Ok(closest) => {
                let found = closest.map_or(f32::MAX, |closest| closest.axis.separation);
                // SAT understates the distance of a box, which the traversal may bound more tightly.
                let is_exact = near::skin(shapes) > 0.0 || least < 0.0;
                assert!(
                    found >= least - 1e-4 && (found <= least + 1e-4 || !is_exact),
                    "{found} is not {least}"
                );
            }
        }
        *(if least < 0.0 { &mut touching } else { &mut apart }) += 1;
    });
    assert!(touching > 50 && apart > 50, "{touching} touch, and {apart} do not");
}

#[test]
fn a_cast_misses_no_pair_that_collides_before_its_limit() {
    let mut hits = 0;
    each_case(2, |shapes @ [a, b], rng| {
        if near::skin(shapes) > 0.0 && near::is_tangled(shapes) {
            return;
        }
        let [translation, rotation] =
            [0.7, [0.0, 0.2, 3.0][rng.usize(..3)]].map(|size| Vec3A::from(vector(rng) * size));
        let (limit, mut found) = (0.5 + 0.5 * rng.f32(), Vec::new());
        cast(shapes, translation, rotation, 0.01, |indices| {
            found.push(indices);
            limit
        });
        for fraction in (0..12).map(|step| limit * step as f32 / 12.0) {
            let turn = Mat3A::from_quat(rotation_by(rotation * fraction));
            for indices in all_pairs(shapes) {
                let (a, b) =
                    (a.part(indices[0]), b.part(indices[1]).transformed(&turn, translation * fraction));
                if a.aabb().intersects(&b.aabb()) && separation(&a, &b) < -3e-3 {
                    assert!(found.contains(&indices), "{indices:?} at {fraction}");
                    hits += 1;
                }
            }
        }
    });
    assert!(hits > 5000, "{hits}");
}

#[test]
fn two_flat_faces_of_any_detail_select_a_few_pairs_that_reach_their_corners() {
    let turn = Quat::from_scaled_axis(Vec3::new(0.5, 0.3, 0.7));
    for cells in [10, 40, 160] {
        let shape = sheet(cells, Vec3::ZERO, turn);
        let pose = Pose { position: (turn * Vec3::new(0.2, 1e-3, 0.3)).as_dvec3(), rotation: Quat::IDENTITY };
        let shapes = PlacedShape::pair([&shape; 2], &pose);
        let mut selection = PairSelection::default();
        let pairs = selection.select(&shapes, USUAL, None, 0.0);
        assert!(pairs.len() <= 26, "{} pairs of {cells} cells", pairs.len());
        for corner in [[-0.5, -0.5], [-0.5, 0.2], [0.3, -0.5], [0.3, 0.2]] {
            let corner = Vec3A::from(turn * Vec3::new(corner[0], 0.0, corner[1]));
            let is_near = |&[_, of_b]: &[u32; 2]| {
                shapes[1].part(of_b).aabb().loosened(0.05).contains(&Aabb::from_points([corner]))
            };
            assert!(pairs.iter().any(is_near), "{corner} of {cells} cells");
        }
    }
}
