//! What is shared is stored once, and is shared again when it is loaded.

use super::load;
use crate::kit::*;

fn memory_to_load(bytes: &[u8]) -> i64 {
    let mut world = None;
    allocation_counter::measure(|| world = Some(load(bytes))).bytes_current
}

#[test]
fn a_shape_is_stored_once_however_many_bodies_and_compounds_have_it() {
    let (vertices, _) = grid(20, |x, z| 0.02 * (x * x + z * z));
    let field = HeightField::from_fn(100, 100, |x, z| (x * z % 7) as f32).unwrap();
    let hull = Shape::hull(&vertices).unwrap();
    let kinds: [&dyn Fn(f32) -> Shape; 4] = [
        &|nth| Shape::compound([(hull.clone(), Vec3::X * nth, Quat::IDENTITY)]).unwrap(),
        &|nth| hull.clone().with_offset(Vec3::X * nth).unwrap(),
        &|nth| Shape::height_field(field.clone(), Vec3::splat(1.0 + nth)).unwrap(),
        &{
            let mesh = flat_mesh(30);
            move |_| mesh.clone()
        },
    ];
    for shape in kinds {
        let [one, many] = [1, 101].map(|count: u8| {
            let mut world = World::new();
            (0..count).for_each(|nth| _ = world.add(fixed(shape(nth.into()))));
            world.to_durable_bytes()
        });
        assert!(one.len() > 4000 && many.len() - one.len() < 100 * 220, "{} and {}", one.len(), many.len());
        assert!(memory_to_load(&many) - memory_to_load(&one) < 100 * 3000);
    }
}

#[test]
fn the_largest_flat_field_with_one_crater_is_small() {
    let mut field = HeightField::new(MAX_FIELD_CELLS, MAX_FIELD_CELLS).unwrap();
    field.set_height(6400, 100, -2.0).unwrap();
    let mut world = World::new();
    world.add(fixed(Shape::height_field(field, Vec3::ONE).unwrap()));
    let bytes = world.to_bytes();
    assert!(bytes.len() < 150_000 && memory_to_load(&bytes) < 3 << 20);
    let hit = load(&bytes).ray_cast([6400.0, 1.0, 100.0], [0.0, -9.0, 0.0], |_| true).unwrap().unwrap();
    assert_near(hit.point.y, -2.0, 1e-3);
}

#[test]
fn a_hull_of_a_large_cloud_stores_only_its_corners_and_is_the_same_hull() {
    let mut random = fastrand::Rng::with_seed(1);
    let cloud = Vec::from_iter((0..20_000).map(|_| Vec3::from_array([(); 3].map(|()| random.f32()))));
    let mut world = with_floor();
    world.add(
        dynamic(Shape::hull(&cloud).unwrap(), 1.0)
            .position([0.0, 1.0, 0.0])
            .angular_velocity([1.0, 2.0, 3.0]),
    );
    assert!(world.to_bytes().len() < 5000);
    let mut loaded = load(&world.to_bytes());
    [&mut world, &mut loaded].into_iter().for_each(|world| world.run(2.0));
    assert_eq!(loaded.checksum(), world.checksum());
}
