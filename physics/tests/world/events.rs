//! Contact events, sensors and filters.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::kit::*;

fn beginnings(events: &[ContactEvent], with: BodyId) -> Vec<bool> {
    events.iter().filter(|event| event.a == with || event.b == with).map(|event| event.began).collect()
}

#[test]
fn sleep_ends_no_touch_and_removal_ends_all() {
    let mut world = World::new();
    let floor = world.add(floor());
    let zone = world.add(fixed(cuboid([3.0, 0.3, 3.0])).sensor(true).position([0.0, 0.15, 0.0]));
    let block = world.add(dynamic(cube(1.0), 1.0).position([0.0, 1.0, 0.0]));
    world.run(5.0);
    assert!(world.get(block).is_sleeping());
    world.edit(block).wake();
    world.run(5.0);
    assert_eq!(world.get(block).contacts().count(), 2);
    let before: Vec<_> = world.take_events().collect();
    world.remove_body(block).unwrap();
    let after: Vec<_> = world.take_events().collect();
    for other in [floor, zone] {
        assert_eq!((beginnings(&before, other), beginnings(&after, other)), (vec![true], vec![false]));
    }
    assert!(before.iter().all(|event| event.sensor == (event.a == zone)));
}

#[test]
fn an_event_tells_where_how_fast_and_how_hard() {
    let mut world = weightless();
    let def =
        dynamic(sphere(0.5), 2.0).restitution(0.5).position([3.0, 2.0, 1.0]).velocity([0.0, -10.0, 0.0]);
    let ball = world.add(def.user_data(11));
    let floor = world.add(floor().user_data(22));
    world.run(1.0);
    let [began, ended] = world.take_events().collect::<Vec<_>>()[..] else { panic!("not two events") };
    assert_eq!(
        (began.began, began.a, began.b, began.user_data, ended.began),
        (true, ball, floor, [11, 22], false)
    );
    assert_near(began.point.distance([3.0, 0.0, 1.0].into()), 0.0, 0.02);
    assert_near(began.normal.distance(Vec3::NEG_Y), 0.0, 1e-4);
    assert_near(began.speed, 10.0, 0.01);
    assert_near(began.impulse, 30.0, 0.1);
}

#[test]
fn a_fast_body_skips_no_sensor() {
    let mut world = weightless();
    let zone = world.add(fixed(cube(1.0)).sensor(true));
    for start in 0..100 {
        let from = [-5.0 - f64::from(start) / 30.0, 0.0, 0.0];
        let shot = world.add(dynamic(sphere(0.05), 1.0).position(from).velocity([200.0, 0.0, 0.0]));
        world.run(0.1);
        assert_eq!(world.get(shot).velocity(), Vec3::X * 200.0);
        assert_eq!(
            beginnings(&world.take_events().collect::<Vec<_>>(), zone),
            [true, false],
            "start {start}"
        );
        world.remove_body(shot).unwrap();
    }
}

#[test]
fn a_bullet_trips_the_sensor_before_a_wall_and_not_the_one_behind_it() {
    for start in 0..30 {
        let mut world = weightless();
        world.add(fixed(cuboid([0.02, 5.0, 5.0])).restitution(0.8));
        let [near, far] = [-0.3, 0.3]
            .map(|x| world.add(fixed(cuboid([0.02, 5.0, 5.0])).sensor(true).position([x, 0.0, 0.0])));
        world.add(
            dynamic(sphere(0.02), 0.01)
                .position([-7.0 - 0.22 * f64::from(start), 0.0, 0.0])
                .velocity([400.0, 0.0, 0.0]),
        );
        world.run(0.2);
        let events: Vec<_> = world.take_events().collect();
        assert!(events[0].sensor && (events[0].speed - 400.0).abs() < 0.1, "start {start}: {events:?}");
        assert!(
            beginnings(&events, near).starts_with(&[true, false]) && beginnings(&events, far).is_empty(),
            "start {start}"
        );
    }
}

#[test]
fn gates_crossed_in_one_step_begin_in_their_order() {
    let mut world = weightless();
    let gates = [3.0, 1.0, 4.0, 2.0]
        .map(|x| world.add(fixed(cuboid([0.02, 1.0, 1.0])).sensor(true).position([x, 0.0, 0.0])));
    world.add(dynamic(sphere(0.02), 0.01).velocity([400.0, 0.0, 0.0]));
    world.run(DT);
    let begun: Vec<_> = world.take_events().filter(|event| event.began).map(|event| event.a).collect();
    assert_eq!(begun, [1, 3, 0, 2].map(|i| gates[i]));
}

#[test]
fn a_fast_turning_sensor_reports_what_it_sweeps() {
    for start in 0..20u8 {
        let mut world = weightless();
        let sword =
            BodyDef::kinematic(cuboid([2.0, 0.05, 0.05])).sensor(true).angular_velocity([0.0, 0.0, 30.0]);
        let sword = world.add(sword.rotation(Quat::from_rotation_z(-0.3 - 0.025 * f32::from(start))));
        world.add(dynamic(sphere(0.02), 1.0).position([0.8, 0.0, 0.0]));
        world.run(4.0 * DT);
        assert_eq!(
            beginnings(&world.take_events().collect::<Vec<_>>(), sword),
            [true, false],
            "start {start}"
        );
    }
}

#[test]
fn both_sides_must_accept_and_an_ignored_pair_passes() {
    let mut world = World::new();
    let floor = world.add(floor().layers(0b01, 0b011));
    let mut drop = |x: f64, layers, mask| {
        world.add(dynamic(cube(1.0), 1.0).layers(layers, mask).position([x, 1.0, 0.0]))
    };
    let bodies = [drop(0.0, 0b010, 0b01), drop(2.0, 0b100, 0b01), drop(4.0, 0b010, 0b10), drop(6.0, 1, 1)];
    world.set_ignored(bodies[3], floor, true).unwrap();
    world.run(1.5);
    assert_eq!(bodies.map(|body| world.at(body).y > 0.0), [true, false, false, false]);
    world.set_ignored(floor, bodies[3], false).unwrap();
    world.edit(bodies[3]).set_position([6.0, 1.0, 0.0]).unwrap();
    world.run(1.0);
    assert_near(world.at(bodies[3]).y, 0.5, 0.005);
}

/// One edit, chosen by `action`, with `number` for its argument.
fn meddle(world: &mut World, [body, other]: [BodyId; 2], action: u8, number: f32) -> Result<()> {
    let (flag, spot) = (number > 0.0, Vec3::new(number, 1.0 + number.abs(), 0.3 * number));
    let mut edit = world.body_mut(body)?;
    match action {
        0 => edit.set_position(spot)?,
        1 => edit.set_velocity(spot * Vec3::new(40.0, -30.0, 10.0))?,
        2 => {
            edit.set_mode([BodyMode::Static, BodyMode::Kinematic, BodyMode::Dynamic][(number + 1.5) as usize])
        }
        3 => edit.set_sensor(flag),
        4 => edit.set_enabled(flag),
        5 => edit.set_layers(1 + u32::from(flag), 1),
        6 => edit.set_shape(if flag { sphere(0.3 + number) } else { cube(0.5 - number) }),
        7 => edit.move_to(spot, Quat::from_rotation_y(number))?,
        8 => edit.set_local_center_of_mass(flag.then_some(0.1 * spot))?,
        9 => edit.set_mass(100f32.powf(number))?,
        10 => world.set_ignored(body, other, flag)?,
        11 => world.remove_body(body)?,
        _ => world.run(if flag { 0.7 } else { DT }),
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn events_pair_up_whatever_is_done(edits in prop::collection::vec((0..9usize, 0..9usize, 0..18u8, -1.49..1.49f32), 60)) {
        let mut world = World::new();
        let mut ids = vec![world.add(floor())];
        ids.extend((0..8).map(|i| world.add(dynamic(cube(1.0), 1.0).position([f64::from(i % 3), 0.5 + f64::from(i / 3), 0.0]))));
        let mut open = HashSet::new();
        let removals = (0..9).map(|body| (body, body, 11, 0.0));
        for (body, other, action, number) in edits.into_iter().chain(removals) {
            _ = meddle(&mut world, [ids[body], ids[other]], action, number);
            for event in world.take_events() {
                let key = (event.a, event.b, event.sensor);
                let in_turn = if event.began { open.insert(key) } else { open.remove(&key) };
                prop_assert!(in_turn && event.point.is_finite() && event.impulse.is_finite(), "{:?}", event);
            }
            prop_assert_eq!(world.bodies().map(|body| body.contacts().count()).sum::<usize>(), 2 * open.len());
        }
        prop_assert!(open.is_empty());
    }
}
