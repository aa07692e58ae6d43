//! Height fields: their data, collision, queries and edits.

use fastrand::Rng;

use crate::kit::*;

fn hills(columns: u32, rows: u32) -> HeightField {
    HeightField::from_fn(columns, rows, |x, z| (0.31 * x as f32).sin() * (0.23 * z as f32).cos()).unwrap()
}

fn ground(field: &HeightField, scale: impl Into<Vec3>) -> (World, BodyId) {
    let mut world = World::new();
    let id = world.add(fixed(Shape::height_field(field.clone(), scale).unwrap()));
    (world, id)
}

fn cells(columns: std::ops::Range<u32>, rows: std::ops::Range<u32>) -> impl Iterator<Item = (u32, u32)> {
    rows.flat_map(move |z| columns.clone().map(move |x| (x, z)))
}

#[test]
fn a_field_keeps_what_it_is_given_and_a_clone_does_not_follow() {
    let rng = &mut Rng::with_seed(1);
    for (columns, rows) in [(1, 1), (3, 70), (64, 64), (129, 65), (600, 9)] {
        let mut heights: Vec<f32> = cells(0..columns + 1, 0..rows + 1).map(|_| rng.f32()).collect();
        let mut given = heights.iter();
        let mut field = HeightField::from_fn(columns, rows, |_, _| *given.next().unwrap()).unwrap();
        let (before, mut edited) = (field.clone(), Vec::new());
        for _ in 0..60 {
            let (x, z) = (rng.u32(0..=columns), rng.u32(0..=rows));
            let (x, height) = (if rng.bool() { x / 64 * 64 } else { x }, 4.0 * rng.f32() - 2.0);
            field.set_height(x, z, height).unwrap();
            heights[(z * (columns + 1) + x) as usize] = height;
            edited
                .extend(cells(x.saturating_sub(1)..columns.min(x + 1), z.saturating_sub(1)..rows.min(z + 1)));
        }
        let (x, z) = (rng.u32(0..columns), rng.u32(0..rows));
        field.set_material(x, z, 15).unwrap();
        field.set_hole(x, z, true).unwrap();
        edited.push((x, z));
        for cell in cells(0..columns, 0..rows) {
            let expected = if cell == (x, z) { (15, true) } else { (0, false) };
            assert_eq!(
                (field.material(cell.0, cell.1).unwrap(), field.is_hole(cell.0, cell.1).unwrap()),
                expected
            );
        }
        assert_eq!(before.is_hole(x, z), Ok(false));
        assert!(cells(0..columns + 1, 0..rows + 1).map(|(x, z)| field.height(x, z).unwrap()).eq(heights));

        let differences = field.differences(&before);
        assert!(
            edited.iter().all(|(x, z)| differences.iter().any(|it| it[0].contains(x) && it[1].contains(z)))
        );
        assert!(field.differences(&field.clone()).is_empty());
        for _ in 0..30 {
            let (left, top) = (rng.u32(0..columns), rng.u32(0..rows));
            let (right, bottom) = (rng.u32(left + 1..=columns), rng.u32(top + 1..=rows));
            let all = || cells(left..right + 1, top..bottom + 1).map(|(x, z)| field.height(x, z).unwrap());
            assert_eq!(
                field.height_range(left..right, top..bottom),
                [all().fold(9.0, f32::min), all().fold(-9.0, f32::max)]
            );
        }
    }
}

#[test]
fn bad_input_is_refused() {
    assert!(HeightField::new(0, 4).is_err() && HeightField::new(4, MAX_FIELD_CELLS + 1).is_err());
    assert!(HeightField::from_fn(4, 4, |_, _| f32::NAN).is_err());
    let mut field = hills(4, 4);
    assert_eq!(
        field.set_height(5, 0, 0.0).unwrap_err().to_string(),
        "the column is 5.0, but must be from 0.0 to 4.0"
    );
    assert!(field.set_height(0, 0, f32::INFINITY).is_err() && field.set_hole(0, 4, true).is_err());
    assert!(field.set_material(0, 0, MAX_FIELD_MATERIALS).is_err());
    assert!(field.differences(&hills(4, 4)).is_empty());
    assert_eq!([field.height_at(-0.1, 1.0), field.height_at(1.0, f32::NAN)], [None; 2]);
    for scale in [[0.0, 1.0, 1.0], [1.0, f32::NAN, 1.0], [1.0, 1.0, MAX_SIZE]] {
        assert!(Shape::height_field(field.clone(), scale).is_err());
    }
    let (mut world, id) = ground(&field, [1.0, 100.0, 1.0]);
    field.set_height(1, 1, MAX_SIZE).unwrap();
    assert!(world.edit(id).set_height_field(field.clone()).is_err());
    let ball = world.add(fixed(sphere(1.0)));
    assert_eq!(world.edit(ball).set_height_field(field), Err(Error::NotAHeightField));
}

#[test]
fn a_field_takes_under_five_bytes_a_cell_and_an_edit_copies_one_tile() {
    let mut made = None;
    let rough = || HeightField::from_fn(4096, 4096, |x, z| (x ^ z) as f32).unwrap();
    let memory = allocation_counter::measure(|| made = Some(ground(&rough(), Vec3::ONE)));
    assert!(memory.bytes_current < 5 << 24, "{memory:?}");

    let mut field = HeightField::new(4096, 4096).unwrap();
    let (mut world, id) = ground(&field, Vec3::ONE);
    let snapshot = world.save();
    let memory = allocation_counter::measure(|| {
        field.set_height(1000, 1000, -1.0).unwrap();
        world.edit(id).set_height_field(field.clone()).unwrap();
    });
    assert!(memory.bytes_total < 32 << 10, "{memory:?}");
    let depth = |world: &World| {
        world.ray_cast([1000.0, 5.0, 1000.0], [0.0, -9.0, 0.0], |_| true).unwrap().unwrap().point.y
    };
    assert_near(depth(&world), -1.0, 1e-6);
    world.restore(&snapshot);
    assert_near(depth(&world), 0.0, 1e-6);
}

#[test]
fn queries_agree_with_a_mesh_of_the_same_triangles() {
    let rng = &mut Rng::with_seed(2);
    for scale in
        [Vec3::ONE, Vec3::new(0.02, 0.05, 0.03), Vec3::new(-3.0, -4.0, 2.0), Vec3::new(1.0, 0.0, -1.0)]
    {
        let mut field = hills(70, 37);
        (0..200).for_each(|_| field.set_hole(rng.u32(0..70), rng.u32(0..37), true).unwrap());
        let shape = Shape::height_field(field, scale).unwrap();
        let mesh = Shape::from_parry(&*shape.to_parry().unwrap()).unwrap();
        assert!(matches!(mesh.kind(), ShapeKind::Mesh { .. }));
        let turn = Quat::from_rotation_x(0.3);
        let [(ours, id), (theirs, _)] = [shape, mesh].map(|shape| {
            let mut world = World::new();
            let id = world.add(fixed(shape).rotation(turn));
            (world, id)
        });
        let (size, mut hits) = (scale.x.abs(), 0);
        let probe =
            Shape::compound([-1.0, 1.0].map(|side| (cube(size), Vec3::X * side * size, Quat::IDENTITY)))
                .unwrap();
        for _ in 0..200 {
            let [from, to] = [3.0, -3.0].map(|y: f32| {
                turn * (Vec3::new(80.0 * rng.f32() - 5.0, 0.0, 47.0 * rng.f32() - 5.0) * scale
                    + Vec3::Y * y * size)
            });
            let from = from.as_dvec3();
            let delta = if rng.bool() { to - from.as_vec3() } else { turn * Vec3::NEG_Y * 9.0 * size };
            let ask = |world: &World| {
                [
                    world.ray_cast(from, delta, |_| true).unwrap(),
                    world.shape_cast(&sphere(0.6 * size), from, Quat::IDENTITY, delta, |_| true).unwrap(),
                    world.shape_cast(&probe, from, Quat::IDENTITY, delta, |_| true).unwrap(),
                    world.queries().closest_point(id, from).unwrap(),
                ]
            };
            for (ours, theirs) in ask(&ours).into_iter().zip(ask(&theirs)) {
                let [ours, theirs] = [ours, theirs].map(|hit| hit.map_or(-size, |hit| hit.distance));
                assert_near(ours, theirs, 2e-3 * size);
                hits += usize::from(ours > 0.0);
            }
            let middle = from + (0.5 * delta).as_dvec3();
            let overlaps = |world: &World| world.overlap(&probe, middle, Quat::IDENTITY, |_| true).unwrap();
            assert_eq!(overlaps(&ours), overlaps(&theirs));
        }
        assert!(hits > 500);
    }
}

#[test]
fn shapes_slide_over_the_cells_without_a_bump_and_none_tunnels() {
    for (size, mass) in SCALES {
        let flat = HeightField::new(256, 16).unwrap();
        let table = Shape::compound(
            [-0.5, 0.5]
                .map(|x| (cuboid(Vec3::new(0.4, 1.0, 1.0) * size), Vec3::X * x * size, Quat::IDENTITY)),
        );
        for shape in
            [cube(size), sphere(0.5 * size), Shape::cylinder(0.7 * size, size).unwrap(), table.unwrap()]
        {
            let (mut world, _) = ground(&flat, Vec3::splat(0.7 * size));
            let start = Vec3::new(3.0, 0.5, 4.0) * size;
            let velocity = Vec3::new(6.0, 0.0, 0.2) * size.sqrt();
            let slider =
                world.add(dynamic(shape.clone(), mass).position(start).velocity(velocity).friction(0.0));
            world.watch(size.sqrt(), |world| assert_near(world.at(slider).y, 0.5 * size, 0.01 * size));
            assert_near(world.get(slider).velocity().distance(velocity), 0.0, 0.01 * size.sqrt());

            let (mut world, _) = ground(&hills(64, 64), Vec3::splat(4.0 * size));
            let shot = world
                .add(dynamic(shape, mass).position(Vec3::splat(128.0 * size)).velocity([3.0, -300.0, 0.0]));
            world.watch(0.1 + 0.5 * size, |world| assert!(world.at(shot).y > f64::from(-4.0 * size)));
        }
    }
}

#[test]
fn a_hole_lets_bodies_through_and_each_material_has_its_settings() {
    let mut field = HeightField::new(16, 16).unwrap();
    cells(2..4, 2..4).for_each(|(x, z)| field.set_hole(x, z, true).unwrap());
    cells(0..16, 6..9).for_each(|(x, z)| field.set_material(x, z, 3).unwrap());
    cells(0..16, 12..16).for_each(|(x, z)| field.set_material(x, z, 7).unwrap());
    let (mut world, id) = ground(&field, Vec3::ONE);
    let [mut ice, mut ghost] = [PartSettings::default(); 2];
    (ice.friction, ghost.layers) = (Some(0.0), Some((0, 0)));
    world.edit(id).set_parts(3..4, ice).unwrap();
    world.edit(id).set_parts(7..8, ghost).unwrap();
    let [in_hole, on_ice, on_earth, on_ghost] =
        [(3.0, 0.0), (7.5, 2.0), (10.5, 2.0), (14.0, 0.0)].map(|(z, speed)| {
            world.add(dynamic(cube(0.5), 1.0).position([3.0, 0.25, z]).velocity([speed, 0.0, 0.0]))
        });
    world.run(1.0);
    assert!(world.at(in_hole).y < -4.0 && world.at(on_ghost).y < -4.0);
    assert_near(world.get(on_ice).velocity().x, 2.0, 1e-3);
    assert_near(world.at(on_earth).x, 3.0 + 4.0 / f64::from(G), 0.02);
    assert_eq!(world.ray_cast([12.0, 1.0, 7.0], [0.0, -2.0, 0.0], |_| true).unwrap().unwrap().part, 3);
}

#[test]
fn an_edit_wakes_only_what_lies_there_and_rising_ground_lifts_it() {
    for (size, mass) in SCALES {
        let mut field = HeightField::new(200, 200).unwrap();
        let (mut world, id) = ground(&field, Vec3::splat(size));
        let at = |x: f32, y: f32| (Vec3::new(x, y, 64.0) * size).as_dvec3();
        let [sunk, lifted, upper, far, under] =
            [at(20.0, 0.5), at(64.0, 0.5), at(64.0, 1.5), at(120.0, 0.5), at(66.0, -3.0)]
                .map(|position| world.add(dynamic(cube(size), mass).position(position)));
        world.edit(under).set_gravity_scale(0.0).unwrap();
        let hero = world
            .add_character(CharacterShape::Capsule { radius: 0.4 * size, height: 1.8 * size }, at(62.0, 0.1))
            .unwrap();
        world.run(2.0);
        assert!(world.get(sunk).is_sleeping() && world.get(upper).is_sleeping());

        cells(17..24, 60..68).for_each(|(x, z)| field.set_height(x, z, -1.0).unwrap());
        cells(60..68, 60..68).for_each(|(x, z)| field.set_height(x, z, 1.2).unwrap());
        world.edit(id).set_height_field(field.clone()).unwrap();
        world.watch(2.5, |world| {
            assert!(world.get(far).is_sleeping() && world.get(upper).velocity().length() < 0.3)
        });
        for (body, y) in [(sunk, -0.5), (lifted, 1.7), (upper, 2.7), (hero, 1.2), (under, -3.0)] {
            assert_near(world.at(body).y, y * size, 0.03 * size);
        }
    }
}

#[test]
fn a_character_walks_over_hills() {
    let field = hills(64, 64);
    let (mut world, _) = ground(&field, Vec3::ONE);
    let hero =
        world.add_character(CharacterShape::Capsule { radius: 0.4, height: 1.8 }, [5.0, 1.5, 5.0]).unwrap();
    world.run(1.0);
    world.character_mut(hero).unwrap().walk([4.0, 0.0, 3.0]).unwrap();
    world.watch(8.0, |world| {
        let feet = world.at(hero).as_vec3();
        assert!(world.character(hero).unwrap().is_grounded());
        assert_near(feet.y, field.height_at(feet.x, feet.z).unwrap(), 0.05);
    });
    assert!(world.at(hero).x > 35.0);
}

#[test]
fn an_edit_leaves_a_body_in_the_mouth_of_a_cave() {
    let mut field = HeightField::new(8, 8).unwrap();
    cells(2..4, 2..6).for_each(|(x, z)| field.set_hole(x, z, true).unwrap());
    let (mut world, id) = ground(&field, Vec3::ONE);
    let body = world.add(dynamic(cube(1.0), 1.0).position([3.9, -0.6, 4.0]).gravity_scale(0.0));
    field.set_material(4, 4, 1).unwrap();
    field.set_height(4, 4, -0.09).unwrap();
    field.set_height(5, 4, 0.2).unwrap();
    world.edit(id).set_height_field(field).unwrap();
    assert_near(world.at(body).y, -0.6, 1e-6);
}
