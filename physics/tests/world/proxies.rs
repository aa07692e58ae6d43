//! Queries that see proxies in place of some bodies.

use crate::kit::*;

fn top_at(queries: Queries<'_>, x: f64) -> Option<f64> {
    let hit = queries.ray_cast([x, 9.0, 0.0], [0.0, -20.0, 0.0], |_| true).unwrap();
    assert_eq!(
        queries.ray_cast_all([x, 9.0, 0.0], [0.0, -20.0, 0.0], |_| true).unwrap(),
        Vec::from_iter(hit)
    );
    hit.map(|hit| hit.point.y)
}

#[test]
fn a_proxy_stands_in_for_its_body_while_that_is_there() {
    let mut world = World::new();
    let body = world.add(BodyDef::kinematic(cube(1.0)));
    let mut proxies = QueryProxies::default();
    let shapes = [cube(2.0).with_offset(Vec3::X).unwrap(), cube(4.0).with_offset(5.0 * Vec3::X).unwrap()];
    proxies.set(body, [10.0, 0.0, 0.0], Quat::IDENTITY, shapes).unwrap();
    let tops = |world: &World| [0.0, 11.0, 15.0].map(|x| top_at(world.with_proxies(&proxies), x));
    assert_eq!(tops(&world), [None, Some(1.0), Some(2.0)]);
    let touched =
        world.with_proxies(&proxies).overlap(&sphere(2.0), [12.5, 0.0, 0.0], Quat::IDENTITY, |_| true);
    assert_eq!(touched, Ok(vec![body]));

    world.edit(body).set_enabled(false);
    assert_eq!(tops(&world), [None; 3]);
    world.remove_body(body).unwrap();
    world.add(fixed(cube(1.0)));
    assert_eq!(tops(&world), [Some(0.5), None, None]);
}

#[test]
fn moving_a_proxy_in_each_frame_allocates_nothing() {
    let mut world = World::new();
    let shape = cube(1.0);
    let body = world.add(BodyDef::kinematic(shape.clone()));
    let mut proxies = QueryProxies::default();
    let mut frame = |x: f64| {
        proxies.clear();
        proxies.set(body, [x, 0.0, 0.0], Quat::IDENTITY, [shape.clone()]).unwrap();
        assert!(
            world
                .with_proxies(&proxies)
                .ray_cast([x, 9.0, 0.0], [0.0, -9.0, 0.0], |_| true)
                .unwrap()
                .is_some()
        );
    };
    frame(0.0);
    assert_eq!(allocation_counter::measure(|| (1..100).map(f64::from).for_each(&mut frame)).count_total, 0);
}
