//! A hash of the world's state, for telling whether two runs agree.

use super::World;

impl World {
    /// A hash of every body's and character's pose, velocity and sleep state, of every joint's load, and of every wheel. Two worlds
    /// given the same calls have the same checksum, whatever their thread counts, SIMD widths and user data.
    /// Compare it only between programs built from one version of this crate.
    pub fn checksum(&self) -> u64 {
        let mut hash = 0u64;
        // One round of SplitMix64 for each word. A library's hasher could change between its versions.
        let mut add = |word: u64| {
            hash = (hash ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
            hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            hash ^= hash >> 31;
        };
        let bodies = &self.state.stores.bodies;
        for (index, body) in bodies.all.iter() {
            body.pose.position.to_array().into_iter().for_each(|number| add(number.to_bits()));
            let vectors = [
                body.pose.rotation.into(),
                body.velocity.extend(0.0),
                body.angular_velocity.extend(body.rest_time),
            ];
            vectors.iter().flat_map(glam::Vec4::to_array).for_each(|number| add(number.to_bits().into()));
            add(bodies.awake.contains(index).into());
        }
        for (_, character) in self.state.characters.all.iter() {
            let vectors = [character.external_velocity, character.velocity];
            vectors.iter().flat_map(glam::Vec3::to_array).for_each(|number| add(number.to_bits().into()));
            add(character.is_grounded().into());
        }
        for (_, joint) in self.state.stores.joints.all.iter() {
            joint.load.iter().flat_map(glam::Vec3::to_array).for_each(|number| add(number.to_bits().into()));
            add(joint.broken.into());
        }
        for (_, vehicle) in self.state.stores.vehicles.all.iter() {
            let numbers =
                vehicle.wheels.iter().flat_map(|wheel| [wheel.spin, wheel.angle, wheel.compression]);
            numbers
                .chain([vehicle.steering, vehicle.drivetrain.gear as f32])
                .for_each(|number| add(number.to_bits().into()));
        }
        hash
    }
}
