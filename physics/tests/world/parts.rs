//! Parts and triangles with settings of their own, editing a compound, decomposition, and reading shapes and contacts back.

use crate::kit::*;

fn settings(change: impl FnOnce(&mut PartSettings)) -> PartSettings {
    let mut settings = PartSettings::default();
    change(&mut settings);
    settings
}

fn row_of_boxes(size: Vec3, centers: &[Vec3]) -> Shape {
    Shape::compound(centers.iter().map(|&center| (cuboid(size), center, Quat::IDENTITY))).unwrap()
}

/// Floors with their tops at y = 0, each with the range of its parts that lie where x is positive.
fn halved_floors() -> [(Shape, std::ops::Range<u32>); 2] {
    let halves = [-15.0, 15.0].map(|x| Vec3::new(x, -1.0, 0.0));
    [(row_of_boxes(Vec3::new(30.0, 2.0, 60.0), &halves), 1..2), (flat_mesh(60), 3600..7200)]
}

#[test]
fn each_part_or_triangle_has_its_own_friction_and_restitution() {
    for (size, mass) in SCALES {
        for (shape, right) in halved_floors() {
            let mut world = World::new();
            let ground = world.add(fixed(shape));
            let own = settings(|part| (part.friction, part.restitution) = (Some(0.08), Some(0.6)));
            world.edit(ground).set_parts(right, own).unwrap();
            let [slabs, balls] = [true, false].map(|is_slab| {
                [-10.0, 10.0]
                    .map(|x| match is_slab {
                        true => dynamic(cuboid([size, 0.2 * size, size]), mass)
                            .position(Vec3::new(x, 0.1 * size, 0.0))
                            .velocity(Vec3::Z * 4.0),
                        false => dynamic(sphere(size), mass)
                            .position(Vec3::new(x, size + 1.0, -15.0))
                            .velocity(Vec3::Y * -5.0)
                            .gravity_scale(0.0),
                    })
                    .map(|def| world.add(def))
            });
            world.run(3.0);
            for (side, (friction, restitution)) in [(0.5, 0.0), (0.2, 0.6)].into_iter().enumerate() {
                assert_relative(world.at(slabs[side]).z, 8.0 / (friction * G), 0.02);
                assert_near(world.get(balls[side]).velocity().y, 5.0 * restitution, 0.06);
            }
        }
    }
}

#[test]
fn a_body_on_two_materials_slows_by_the_mean_of_their_frictions() {
    for (shape, right) in halved_floors() {
        let mut world = World::new();
        let ground = world.add(fixed(shape));
        world.edit(ground).set_parts(right, settings(|part| part.friction = Some(0.02))).unwrap();
        let locks = Locks { rotation: BVec3::new(false, true, false), ..Locks::default() };
        let slab = dynamic(cuboid([2.0, 0.1, 2.0]), 4.0).position([0.0, 0.05, 0.0]).locks(locks);
        let slab = world.add(slab.velocity(Vec3::Z * 6.0));
        world.run(3.0);
        assert_relative(world.at(slab).z, 18.0 / (0.3 * G), 0.05);
    }
}

#[test]
fn the_layers_of_a_part_decide_what_it_holds_and_what_queries_find() {
    for (shape, right) in halved_floors() {
        let mut world = World::new();
        let ground = world.add(fixed(shape));
        let [left, held, dropped] = [(-3.3, 1), (3.3, 4), (6.3, 1)]
            .map(|(x, layer)| world.add(dynamic(cube(1.0), 1.0).position([x, 0.5, 0.0]).layers(layer, !0)));
        world.run(1.5);
        assert!(world.get(dropped).is_sleeping());
        world.edit(ground).set_parts(right.clone(), settings(|part| part.layers = Some((2, 4)))).unwrap();
        let bullet =
            world.add(dynamic(sphere(0.02), 1.0).position([9.3, 6.0, 0.0]).velocity(Vec3::Y * -300.0));
        world.run(1.0);
        assert_eq!(
            [left, held, dropped, bullet].map(|body| world.at(body).y > 0.0),
            [true, true, false, false]
        );

        let hit = |x: f32, mask| {
            world
                .queries()
                .in_layers(mask)
                .ray_cast(Vec3::new(x, 1.0, 9.3), Vec3::Y * -2.0, |_| true)
                .unwrap()
        };
        assert!(hit(3.4, 1).is_none() && hit(-3.4, 2).is_none());
        assert!(right.contains(&hit(3.4, 2).unwrap().part));
        assert_eq!((hit(3.4, 2), hit(-3.4, 1)), (hit(3.4, !0), hit(-3.4, !0)));
    }
}

#[test]
fn an_event_names_the_parts_that_touch() {
    for (shape, _) in halved_floors() {
        let mut world = World::new();
        world.add(fixed(shape));
        let dumbbell = row_of_boxes(Vec3::splat(0.1), &[Vec3::Y, Vec3::ZERO]);
        let body = world.add(dynamic(dumbbell, 1.0).position([3.25, 0.2, 0.25]));
        let under = world.ray_cast([3.25, 0.05, 0.25], Vec3::NEG_Y, |_| true).unwrap().unwrap().part;
        world.run(0.5);
        world.remove_body(body).unwrap();
        let events: Vec<_> = world.take_events().map(|event| (event.began, event.parts)).collect();
        assert_eq!(events, [(true, [under, 1]), (false, [under, 1])]);
    }
}

#[test]
fn sensor_parts_report_what_passes_at_any_speed_while_the_solid_part_stops_it() {
    for speed in [2.0, 30.0, 400.0] {
        let mut world = weightless();
        let gates =
            world.add(fixed(row_of_boxes(Vec3::new(0.2, 2.0, 2.0), &[1.0, 3.0, 5.0].map(|x| Vec3::X * x))));
        world.edit(gates).set_parts(0..2, settings(|part| part.sensor = true)).unwrap();
        let ball = world.add(dynamic(sphere(0.1), 1.0).velocity(Vec3::X * speed));
        world.run(3.0);
        assert_near(world.at(ball).x, 4.8, 0.01);
        let events: Vec<_> =
            world.take_events().map(|event| (event.parts[0], event.sensor, event.began)).collect();
        let of = |part| {
            events.iter().filter(|event| event.0 == part).map(|event| (event.1, event.2)).collect::<Vec<_>>()
        };
        assert_eq!([of(0), of(1)], [[(true, true), (true, false)]; 2], "{speed}");
        assert_eq!(of(2).first(), Some(&(false, true)));
        let solid = world.queries().without_sensors().ray_cast([0.0, 0.5, 0.0], Vec3::X * 9.0, |_| true);
        assert_eq!(solid.unwrap().unwrap().part, 2);
    }
}

#[test]
fn a_blade_that_is_a_sensor_part_reports_a_thin_pole_once_in_each_swing() {
    for ((size, _), spin) in SCALES.into_iter().zip([30.0, 90.0, 12.0, 55.0]) {
        let mut world = weightless();
        let parts = [
            (cube(0.1 * size), Vec3::ZERO),
            (cuboid(Vec3::new(1.0, 0.05, 0.01) * size), Vec3::X * 0.6 * size),
        ];
        let sword = Shape::compound(parts.map(|(shape, at)| (shape, at, Quat::IDENTITY))).unwrap();
        let sword = world.add(BodyDef::kinematic(sword).angular_velocity(Vec3::Y * spin));
        world.edit(sword).set_parts(1..2, settings(|part| part.sensor = true)).unwrap();
        for reach in [0.9, 1.2] {
            world
                .add(fixed(Shape::cylinder(0.02 * size, size).unwrap()).position(Vec3::NEG_X * reach * size));
        }
        world.run(2.0);
        let swings = (2.0 * spin / std::f32::consts::TAU).round() as usize;
        assert_eq!(world.take_events().filter(|event| event.began).count(), swings, "{size} m");
    }
}

#[test]
fn a_sensor_part_of_a_dynamic_body_has_no_mass_and_feels_the_floor() {
    let mut world = with_floor();
    let parts = [(cube(1.0), Vec3::ZERO, Quat::IDENTITY), (sphere(2.0), Vec3::X, Quat::IDENTITY)];
    let body = world.add(dynamic(Shape::compound(parts).unwrap(), 6.0).position([0.0, 3.0, 0.0]));
    world.edit(body).set_parts(1..2, settings(|part| part.sensor = true)).unwrap();
    assert_eq!(world.get(body).local_center_of_mass(), Vec3::ZERO);
    assert!(world.get(body).inertia().abs_diff_eq(Mat3::IDENTITY, 1e-5));
    world.run(3.0);
    assert_near(world.at(body).y, 0.5, 0.005);
    assert!(world.get(body).is_sleeping());
    world.remove_body(body).unwrap();
    let events: Vec<_> =
        world.take_events().map(|event| (event.began, event.sensor, event.parts[1])).collect();
    assert_eq!(events[..2], [(true, true, 1), (true, false, 0)]);
    assert!(events.len() == 4 && events.contains(&(false, true, 1)) && events.contains(&(false, false, 0)));
}

#[test]
fn moving_or_removing_a_part_drops_what_slept_on_it_and_later_parts_keep_their_settings() {
    let mut world = World::new();
    let centers = [0.0, 3.0, 6.0].map(|x| Vec3::X * x);
    let shelf = world.add(fixed(row_of_boxes(Vec3::ONE, &centers)));
    let tagged = settings(|part| part.tag = Some(7));
    world.edit(shelf).set_parts(2..3, tagged).unwrap();
    let loads = centers.map(|center| world.add(dynamic(cube(0.5), 1.0).position(center + Vec3::Y * 0.75)));
    world.run(1.5);
    world.edit(shelf).move_part(1, [3.0, -2.0, 0.0], Quat::IDENTITY).unwrap();
    world.edit(shelf).remove_part(0).unwrap();
    world.edit(shelf).add_part(cube(1.0), [0.0, -4.0, 0.0], Quat::IDENTITY).unwrap();
    world.run(2.0);
    for (load, height) in loads.into_iter().zip([-3.25, -1.25, 0.75]) {
        assert_near(world.at(load).y, height, 0.005);
    }
    assert_eq!(world.get(shelf).part(1), Ok(tagged));
    assert_eq!(world.get(shelf).part(2), Ok(PartSettings::default()));
}

#[test]
fn a_bad_edit_of_parts_changes_nothing() {
    let mut world = World::new();
    let centers: Vec<_> = (0..100).map(|x| Vec3::X * x as f32).collect();
    let [row, ball] = [row_of_boxes(Vec3::ONE, &centers), sphere(1.0)].map(|shape| world.add(fixed(shape)));
    let layered = |layers| settings(|part| part.layers = Some((layers, 1)));
    for part in 0..MAX_PART_FILTERS as u32 {
        world.edit(row).set_parts(part..part + 1, layered(part)).unwrap();
    }
    let checksum = world.checksum();
    assert!(world.edit(row).set_parts(99..100, layered(999)).is_err());
    assert!(world.edit(row).set_parts(99..100, settings(|part| part.friction = Some(f32::NAN))).is_err());
    assert!(world.edit(row).move_part(0, Vec3::NAN, Quat::IDENTITY).is_err());
    assert!(matches!(world.edit(row).set_parts(99..101, layered(0)), Err(Error::UnknownPart { .. })));
    assert!(matches!(world.edit(row).remove_part(100), Err(Error::UnknownPart { .. })));
    assert_eq!(world.edit(ball).remove_part(0), Err(Error::NotACompound));
    assert_eq!((world.checksum(), world.get(row).part(99)), (checksum, Ok(PartSettings::default())));
}

/// A U along Z, 3 wide and 2 high, with walls 1 thick and a floor 0.5 thick.
fn trough(size: f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let profile =
        [[-1.5, 0.0], [1.5, 0.0], [1.5, 2.0], [0.5, 2.0], [0.5, 0.5], [-0.5, 0.5], [-0.5, 2.0], [-1.5, 2.0]];
    let vertices =
        [-1.0, 1.0].iter().flat_map(|&z| profile.map(|[x, y]| Vec3::new(x, y, z) * size)).collect();
    let cap = [[0, 1, 4], [1, 2, 4], [2, 3, 4], [0, 4, 5], [0, 5, 7], [5, 6, 7]];
    let caps = cap.into_iter().flat_map(|[a, b, c]| [[a, c, b], [a + 8, b + 8, c + 8]]);
    let sides = (0..8).map(|a| (a, (a + 1) % 8)).flat_map(|(a, b)| [[a, b, b + 8], [a, b + 8, a + 8]]);
    (vertices, caps.chain(sides).collect())
}

#[test]
fn a_decomposed_mesh_keeps_its_hollow_and_its_volume() {
    for size in [0.05, 5.0] {
        let (vertices, triangles) = trough(size);
        let shape = Shape::decomposed(&vertices, &triangles, 8).unwrap();
        assert!((3..=8).contains(&shape.part_count()), "{}", shape.part_count());
        assert_relative(shape.volume(), 9.0 * size.powi(3), 0.08);
        let mut world = with_floor();
        world.add(dynamic(shape, 10.0));
        let ball = world.add(dynamic(sphere(0.3 * size), 1.0).position(Vec3::new(0.0, 3.0 * size, 0.0)));
        world.run(2.5);
        assert_near(world.at(ball).y, 0.8 * size, 0.1 * size);
    }
    let (vertices, triangles) = trough(1.0);
    assert_relative(Shape::decomposed(&vertices, &triangles, 1).unwrap().volume(), 12.0, 1e-4);
    assert!([0, MAX_HULLS + 1].iter().all(|&hulls| Shape::decomposed(&vertices, &triangles, hulls).is_err()));
}

/// No single cut shrinks the hull of either, so a purely greedy search would slice them like a loaf.
#[test]
fn a_ring_and_a_pipe_are_cut_across_their_hollows() {
    for length in [0.1, 0.3, 3.0, 6.0, 12.0, 40.0] {
        let outline = [(1.0, 0.0), (1.0, length), (0.7, length), (0.7, 0.0)];
        let vertex = |index: u32| {
            let (radius, y) = outline[index as usize % 4];
            Quat::from_rotation_y((index / 4) as f32 * 15f32.to_radians()) * Vec3::new(radius, y, 0.0)
        };
        let sides = (0..96).map(|a| [a, a / 4 * 4 + (a + 1) % 4]);
        let triangles = sides.flat_map(|[a, b]| [[a, (a + 4) % 96, b], [b, (a + 4) % 96, (b + 4) % 96]]);
        let (vertices, triangles) = (Vec::from_iter((0..96).map(vertex)), Vec::from_iter(triangles));
        let shape = Shape::decomposed(&vertices, &triangles, 8).unwrap();
        assert_relative(shape.volume(), Shape::mesh(&vertices, &triangles).unwrap().volume(), 0.2);
        let mut world = World::new();
        world.add(fixed(shape));
        assert!(world.ray_cast([0.0, 49.0, 0.0], [0.0, -50.0, 0.0], |_| true).unwrap().is_none());
    }
}

#[test]
fn a_shape_that_is_read_back_can_be_made_again() {
    fn remade(shape: &Shape) -> Shape {
        match shape.kind() {
            ShapeKind::Sphere { radius } => Shape::sphere(radius),
            ShapeKind::Cuboid { size } => Shape::cuboid(size),
            ShapeKind::Capsule { radius, ends } => {
                Shape::capsule(radius, ends[0].distance(ends[1]) + 2.0 * radius)
            }
            ShapeKind::Cylinder { radius, height } => Shape::cylinder(radius, height),
            ShapeKind::Cone { radius, height } => Shape::cone(radius, height),
            ShapeKind::Hull { vertices, triangles } | ShapeKind::Mesh { vertices, triangles } => {
                Shape::mesh(&vertices, &triangles)
            }
            ShapeKind::Compound { parts } => {
                Shape::compound(parts.iter().map(|(part, at, turn)| (remade(part), *at, *turn)))
            }
            kind => panic!("{kind:?}"),
        }
        .unwrap()
    }
    let (vertices, triangles) = trough(1.0);
    let round = [Shape::capsule, Shape::cylinder, Shape::cone].map(|make| make(0.3, 2.0).unwrap());
    let others = [sphere(0.4), cuboid([1.0, 2.0, 3.0]), row_of_boxes(Vec3::ONE, &[Vec3::X, Vec3::Y * 3.0])];
    let meshes = [Shape::hull(&vertices).unwrap(), Shape::mesh(&vertices, &triangles).unwrap()];
    for shape in round.iter().chain(&others).chain(&meshes) {
        assert_relative(remade(shape).volume(), shape.volume(), 1e-4);
        assert!(remade(shape).center_of_mass().abs_diff_eq(shape.center_of_mass(), 1e-4), "{shape:?}");
    }
}

#[test]
fn the_points_of_a_contact_are_its_corners_and_carry_its_weight() {
    for (size, mass) in SCALES {
        let mut world = World::new();
        let ground = world.add(floor());
        let body =
            world.add(dynamic(cube(size), mass).position(Vec3::new(0.0, 0.5 * size, 0.0)).can_sleep(false));
        world.run(1.0);
        for (own, other, normal) in [(body, ground, Vec3::Y), (ground, body, Vec3::NEG_Y)] {
            let points = world.get(own).contact_points();
            assert_eq!(points.len(), 4);
            for point in &points {
                assert!(point.other == other && point.normal.abs_diff_eq(normal, 1e-4));
                assert!(
                    point.point.abs().as_vec3().abs_diff_eq(Vec3::new(0.5, 0.0, 0.5) * size, 0.01 * size)
                );
            }
            assert_relative(points.iter().map(|point| point.impulse).sum::<f32>(), mass * G * DT, 0.01);
        }
    }
}

#[test]
fn debug_lines_show_each_body_in_its_state_and_its_contacts_and_joints() {
    let mut world = with_floor();
    let sensor = world.add(fixed(cube(1.0)).position([5.0, 3.0, 0.0]).sensor(true));
    let resting = world.add(dynamic(cube(1.0), 1.0).position([0.0, 0.5, 0.0]));
    world.join(JointDef::pin(None, resting, Vec3::Y));
    world.run(2.0);
    let lines_of = |world: &World, wanted| {
        let mut ends = Vec::new();
        world.debug_lines(|start, end, kind| ends.extend((kind == wanted).then_some([start, end])));
        ends
    };
    let kinds =
        [DebugLine::Static, DebugLine::Sensor, DebugLine::Asleep, DebugLine::Awake, DebugLine::Contact];
    assert_eq!(kinds.map(|kind| lines_of(&world, kind).len()), [12, 12, 12, 0, 1]);
    assert!(!lines_of(&world, DebugLine::Joint).is_empty());
    let is_corner = |end: &DVec3| (end - world.at(sensor)).abs() == DVec3::splat(0.5);
    assert!(lines_of(&world, DebugLine::Sensor).as_flattened().iter().all(is_corner));
}
