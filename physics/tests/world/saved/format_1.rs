//! A file that was saved in format 1 opens, whole. Never write it again: it stands for those that players have.

use super::scene::{self, GROUPS, find, world_of};
use super::{assert_same_lines, load, parts_of, settings};
use crate::kit::*;

const FILE: &[u8] = include_bytes!("format-1.b3dworld");

#[test]
fn it_has_every_setting_of_its_scene() {
    assert_same_lines(&settings(&load(FILE)), &settings(&world_of(&GROUPS[..9])));
}

#[test]
fn it_has_the_state_of_one_second_in_and_goes_on_from_there() {
    let mut world = load(FILE);
    for seconds in [1.0, 2.0] {
        let falling = find(&world, scene::FALLING);
        assert_near(falling.velocity().y, -10.0 * seconds, 1e-3);
        assert_near(falling.position().y, 100.0 - 5.0 * seconds * seconds, 0.05);
        let wheel = world.joints().find(|joint| joint.user_data() == scene::SPINNING).unwrap();
        assert_near(wheel.position().unwrap(), 20.0 * seconds, 0.1);
        assert!(find(&world, scene::SLEEPING).is_sleeping());
        assert_eq!(find(&world, scene::SLEEPING).contacts().count(), 2);
        assert_near(find(&world, scene::FLOATING).submerged_volume(), 0.1, 0.005);
        assert_near(find(&world, scene::HOOKED).velocity().z, 0.5, 1e-3);
        assert_eq!(world.vehicles().filter(|vehicle| vehicle.speed() > 0.5 * seconds).count(), 3);
        assert_eq!(world.joints().filter(JointRef::is_broken).count(), 1);
        world.run(1.0);
    }
    assert_eq!(world.take_isolated().count(), 0);
}

/// If the caches differ, their layout has changed, and `SOLVER_VERSION` must be raised.
#[test]
fn saving_it_again_gives_the_same_bytes() {
    let [[durable, caches], [new_durable, new_caches]] = [FILE, &load(FILE).to_bytes()].map(parts_of);
    let version = |caches: &[u8]| postcard::take_from_bytes::<String>(caches).unwrap().0;
    if version(&caches) == version(&new_caches) {
        assert!(durable == new_durable && caches == new_caches);
    } else {
        assert_eq!(load(FILE).checksum(), load(&super::sealed(&[durable, Vec::new()])).checksum());
    }
}
