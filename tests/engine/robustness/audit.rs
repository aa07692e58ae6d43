//! The engine's invariants after any call, as far as its getters can check them.

use b3d_api::*;

use super::arguments::Handles;

/// All that was read, as bits, so that two states can be compared.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// What a snapshot must bring back.
    pub physics: Vec<u32>,
    pub entities: Vec<u32>,
}

#[track_caller]
fn finite(words: &mut Vec<u32>, what: &str, owner: i32, numbers: &[f32]) {
    for number in numbers {
        assert!(number.is_finite(), "the {what} of {owner} is {numbers:?}");
        words.push(number.to_bits());
    }
}

/// Whether an error is about what an edit or a step led to, and so does not mean that the reporting call was refused.
pub fn is_report(error: &Error) -> bool {
    ["cannot follow", "has been isolated", "cannot be put where"]
        .iter()
        .any(|words| error.reason().contains(words))
}

/// Checks the engine, and makes `live` list what is in it.
pub fn audit(live: &mut Handles) -> Reading {
    let (checksum, stats) = (b3d_physics_checksum(), b3d_physics_stats());
    let report = b3d_last_error();
    assert!(report.iter().all(is_report), "{report:?}");
    let mut reading =
        Reading { physics: vec![checksum as u32, (checksum >> 32) as u32], entities: Vec::new() };

    let mut found = Handles::default();
    let mut unvisited = vec![Entity::WORLD];
    while let Some(parent) = unvisited.pop() {
        for entity in b3d_get_children(parent) {
            assert_eq!(b3d_get_parent(entity), parent);
            read_entity(entity, &mut reading.entities);
            found.entities.push(entity);
            unvisited.push(entity);
        }
    }
    found.entities.sort_unstable();
    for entity in &live.entities {
        assert_eq!(b3d_entity_exists(*entity), found.entities.binary_search(entity).is_ok(), "{entity:?}");
    }
    for &entity in &found.entities {
        match (b3d_get_entity_body(entity), b3d_get_entity_character(entity)) {
            (Body::NULL, Character::NULL) => continue,
            (body, Character::NULL) => {
                read_body(body, entity, &mut reading.physics);
                found.bodies.push(body);
                found
                    .vehicles
                    .extend(Some(b3d_get_physics_body_vehicle(body)).filter(|vehicle| !vehicle.is_null()));
                found.joints.extend(b3d_get_physics_body_joints(body));
            }
            (Body::NULL, character) => {
                read_character(character, entity, &mut reading.physics);
                found.characters.push(character);
            }
            both => panic!("{entity:?} has {both:?}"),
        }
        finite(&mut reading.physics, "world position", entity.0, b3d_get_world_position(entity).as_ref());
    }
    found.bodies.sort_unstable();
    found.characters.sort_unstable();
    found.vehicles.sort_unstable();
    found.vehicles.iter().for_each(|&vehicle| read_vehicle(vehicle, &mut reading.physics));
    found.joints.extend(found.joints.clone().into_iter().flat_map(b3d_get_joint_couplings));
    found.joints.sort_unstable();
    found.joints.dedup();
    found.joints.iter().for_each(|&joint| read_joint(joint, &found.bodies, &mut reading.physics));

    let counts = [found.bodies.len(), found.joints.len(), found.characters.len()].map(|count| count as u64);
    assert_eq!([stats.bodies, stats.joints, stats.characters], counts, "bodies, joints and characters");
    assert!(stats.awake_bodies <= stats.bodies, "{stats:?}");
    assert_eq!(b3d_last_error(), None);

    found.textures = std::mem::take(&mut live.textures);
    found.textures.retain(|&texture| b3d_get_texture_size(texture) != (0, 0));
    b3d_last_error();
    let Handles { snapshots, fonts, sounds, channels, shaders, .. } = std::mem::take(live);
    *live = Handles { snapshots, fonts, sounds, channels, shaders, ..found };
    reading
}

fn read_entity(entity: Entity, words: &mut Vec<u32>) {
    let orientation = b3d_get_world_orientation(entity);
    assert!(orientation.is_normalized(), "the orientation of {entity:?} is {orientation}");
    words.extend([entity.0.cast_unsigned(), b3d_is_entity_hidden(entity).into()]);
    finite(words, "orientation", entity.0, orientation.as_ref());
    finite(words, "position", entity.0, b3d_get_world_position(entity).as_ref());
    finite(words, "scale", entity.0, b3d_get_scale(entity).as_ref());
}

fn read_body(body: Body, entity: Entity, words: &mut Vec<u32>) {
    assert_eq!(b3d_get_physics_body_entity(body), entity);
    let velocity = b3d_get_physics_body_velocity(body);
    assert!(velocity.length() <= 500.1, "the velocity of {body:?} is {velocity}");
    words.extend([body.0, b3d_get_physics_body_mode(body)].map(i32::cast_unsigned));
    finite(words, "mass", body.0, &[b3d_get_physics_body_mass(body), b3d_get_physics_body_friction(body)]);
    words.push(b3d_count_physics_parts(body).cast_unsigned());
    for part in 0..b3d_count_physics_parts(body).min(6) {
        words.extend([
            b3d_get_physics_part_friction(body, part).to_bits(),
            b3d_get_physics_part_sensor(body, part).into(),
        ]);
    }
    finite(words, "body position", body.0, b3d_get_physics_body_position(body).as_ref());
    finite(words, "angular velocity", body.0, b3d_get_physics_body_angular_velocity(body).as_ref());
}

fn read_character(character: Character, entity: Entity, words: &mut Vec<u32>) {
    assert_eq!(b3d_get_character_entity(character), entity);
    words.push(character.0.cast_unsigned());
    finite(words, "feet", character.0, b3d_get_character_position(character).as_ref());
    finite(words, "character velocity", character.0, b3d_get_character_velocity(character).as_ref());
    finite(words, "height", character.0, &[b3d_get_character_height(character)]);
}

fn read_joint(joint: Joint, bodies: &[Body], words: &mut Vec<u32>) {
    let (a, b) = b3d_get_joint_bodies(joint);
    assert!(
        (a == Body::WORLD || bodies.contains(&a)) && bodies.contains(&b),
        "{joint:?} joins {a:?} and {b:?}"
    );
    words.extend([joint.0.cast_unsigned(), b3d_is_joint_broken(joint).into()]);
    finite(words, "force", joint.0, b3d_get_joint_force(joint).as_ref());
    finite(words, "torque", joint.0, b3d_get_joint_torque(joint).as_ref());
}

fn read_vehicle(vehicle: Vehicle, words: &mut Vec<u32>) {
    words.extend([vehicle.0, b3d_get_vehicle_gear(vehicle)].map(i32::cast_unsigned));
    finite(words, "speeds", vehicle.0, &[b3d_get_vehicle_speed(vehicle), b3d_get_vehicle_rpm(vehicle)]);
    for wheel in (0..b3d_count_vehicle_wheels(vehicle)).map(|wheel| b3d_get_vehicle_wheel(vehicle, wheel)) {
        finite(words, "wheel", vehicle.0, &[wheel.spin, wheel.compression, wheel.load, wheel.slip]);
        if !wheel.entity.is_null() {
            finite(words, "wheel's position", vehicle.0, b3d_get_world_position(wheel.entity).as_ref());
        }
    }
}
