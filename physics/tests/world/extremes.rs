//! Random worlds from the whole of the supported range, in which nothing may panic, hang or cease to be finite.

use b3d_physics::parry3d::shape::SharedShape;
use fastrand::Rng;

use crate::kit::*;

struct Draw {
    random: Rng,
    /// Where the scene is, and roughly how large its bodies are (m).
    middle: DVec3,
    scale: f32,
}

impl Draw {
    /// Log-uniform, except that each end of the range has a probability of one in ten.
    fn between(&mut self, least: f32, most: f32) -> f32 {
        (least * (most / least).powf(1.25 * self.random.f32() - 0.125)).clamp(least, most)
    }

    fn size(&mut self) -> f32 {
        match self.random.u8(..4) {
            0 => self.between(MIN_SIZE, MAX_SIZE),
            _ => (self.scale * self.between(0.3, 3.0)).clamp(MIN_SIZE, MAX_SIZE),
        }
    }

    fn vector(&mut self, length: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.random.f32() - 0.5)) * length
    }

    fn up_to(&mut self, most: f32) -> Vec3 {
        let length = self.between(1e-6, most);
        self.vector(length)
    }

    fn point(&mut self) -> DVec3 {
        self.middle + self.vector(3.0 * self.scale).as_dvec3()
    }

    fn rotation(&mut self) -> Quat {
        if self.random.bool() { Quat::IDENTITY } else { Quat::from_scaled_axis(self.vector(6.0)) }
    }

    fn shape(&mut self, kinds: u8) -> Result<Shape> {
        let size = Vec3::new(self.size(), self.size(), self.size());
        let points = [(); 6].map(|()| self.vector(1.0) * size);
        match self.random.u8(..kinds) {
            0 => Shape::cuboid(size),
            1 => Shape::sphere(size.x / 2.0),
            2 => Shape::capsule(size.x / 2.0, size.y),
            3 => Shape::cylinder(size.x / 2.0, size.y),
            4 => Shape::hull(&points),
            5 => Shape::cone(size.x / 2.0, size.y),
            6 => {
                Shape::from_parry(&*SharedShape::round_cuboid(size.x / 4.0, size.y / 4.0, 0.0, size.z / 2.0))
            }
            7 => Shape::mesh(&points, &[[0, 1, 2], [2, 1, 3], [3, 4, 5]]),
            _ => Shape::compound([
                (self.shape(7)?, points[0], self.rotation()),
                (self.shape(7)?, points[1], self.rotation()),
            ]),
        }
    }

    fn edit(&mut self, world: &mut World) -> Result<()> {
        let ids: Vec<_> = world.bodies().map(|body| body.id()).collect();
        let [a, b] = [(); 2].map(|()| ids[self.random.usize(..ids.len())]);
        let (point, rotation, axis) = (self.point(), self.rotation(), self.vector(1.0));
        let (mass, budget) = (self.between(MIN_MASS, MAX_MASS), self.between(1e-6, MAX_LOAD));
        match self.random.u8(..16) {
            0..=2 => {
                world.add_body(dynamic(self.shape(9)?, mass).position(point).rotation(rotation)).map(drop)
            }
            3 => world.add_body(BodyDef::kinematic(self.shape(9)?).position(point)).map(drop),
            4 => {
                let (radius, height) = (self.size() / 2.0, self.size());
                let shapes =
                    [CharacterShape::Capsule { radius, height }, CharacterShape::Cuboid { radius, height }];
                let character = world.add_character(shapes[self.random.usize(..2)], point)?;
                world.character_mut(character)?.walk(self.up_to(MAX_SPEED))
            }
            5 => world.body_mut(a)?.set_velocity(self.up_to(MAX_SPEED)),
            6 => world.body_mut(a)?.apply_angular_impulse(self.up_to(MAX_LOAD)),
            7 => world.body_mut(a)?.set_constant_force(self.up_to(MAX_LOAD)),
            8 => world.body_mut(a)?.set_local_center_of_mass(Some(self.up_to(MAX_SIZE))),
            9 => world.body_mut(a)?.set_target(Target::new(point, rotation, budget, budget)),
            10 => world.body_mut(a)?.set_restitution(1.0),
            11 => world.add_joint(JointDef::cone_twist(a, b, point, axis, 0.5, 0.5)).map(drop),
            12 => {
                let hinge = world.add_joint(JointDef::hinge(a, b, point, axis))?;
                world.joint_mut(hinge)?.set_motor(Motor::new(self.between(1e-3, MAX_ANGULAR_SPEED), budget))
            }
            13 => world.add_joint(JointDef::weld(a, b)).map(drop),
            _ => self.query(world),
        }
    }

    fn query(&mut self, world: &World) -> Result<()> {
        let (shape, point, rotation, delta) =
            (self.shape(9)?, self.point(), self.rotation(), self.up_to(1e9));
        world.overlap(&shape, point, rotation, |_| true)?;
        let cast = world.shape_cast(&shape, point, rotation, delta, |_| true)?;
        for hit in world.ray_cast_all(point, delta, |_| true)?.into_iter().chain(cast) {
            assert!(hit.point.is_finite() && hit.normal.is_finite() && hit.distance.is_finite(), "{hit:?}");
        }
        Ok(())
    }
}

fn assert_sound(world: &mut World) {
    for body in world.bodies() {
        assert!(body.position().is_finite() && body.rotation().is_normalized(), "the pose of {body:?}");
        assert!(
            body.velocity().length() <= 1.001 * MAX_SPEED,
            "the velocity {} of {body:?}",
            body.velocity()
        );
        assert!(
            body.angular_velocity().length() <= 1.001 * MAX_ANGULAR_SPEED,
            "the spin {}",
            body.angular_velocity()
        );
    }
    for joint in world.joints() {
        assert!(
            joint.force().is_finite() && joint.torque().is_finite(),
            "the load of a {} joint",
            joint.kind()
        );
    }
    for event in world.take_events() {
        let numbers = event.normal + event.point.as_vec3() + event.speed + event.impulse;
        assert!(numbers.is_finite(), "{event:?}");
    }
}

fn assert_loads(world: &World, dt: f32) {
    let [exact, durable] =
        [world.to_bytes(), world.to_durable_bytes()].map(|bytes| World::from_bytes(&bytes).unwrap());
    let [original, exact, _] = [world.clone(), exact, durable].map(|mut world| {
        world.step(dt).unwrap();
        assert_sound(&mut world);
        world.checksum()
    });
    assert_eq!(exact, original);
}

fn play(seed: u64) {
    let mut draw = Draw { random: Rng::with_seed(seed), middle: DVec3::ZERO, scale: 1.0 };
    (draw.middle, draw.scale) = (draw.up_to(2e7).as_dvec3(), draw.between(1e-3, 1e4));
    let mut world = World::new();
    world.add(floor().position(draw.middle));
    // It touches nothing, so the other bodies must not affect it.
    let bystander = dynamic(cube(1.0), 1.0).layers(0, 0).gravity_scale(0.0).velocity(Vec3::X).ccd(false);
    let mut alone = World::new();
    let dt = if draw.random.bool() { DT } else { draw.between(MIN_STEP, 0.1) };
    let lone = alone.add(bystander.clone());
    for _ in 0..12 {
        for _ in 0..3 {
            // An edit may be rejected.
            _ = draw.edit(&mut world);
        }
        world.step(dt).unwrap();
        assert_sound(&mut world);
    }
    assert_loads(&world, dt);
    let bystander = world.add(bystander);
    for _ in 0..8 {
        [&mut world, &mut alone].into_iter().for_each(|world| world.step(dt).unwrap());
        assert_sound(&mut world);
    }
    assert_eq!(world.at(bystander), alone.at(lone));
}

#[test]
fn no_mix_of_sizes_masses_and_loads_within_the_limits_breaks_a_world() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    let first = setting("B3D_TEST_SEED", 0);
    let fails = |&seed: &u64| {
        let thread = std::thread::Builder::new().name(format!("seed {seed}"));
        thread.spawn(move || play(seed)).unwrap().join().is_err()
    };
    let failed: Vec<u64> = (first..first + setting("B3D_TEST_WORLDS", 60)).filter(fails).collect();
    assert_eq!(failed, [0; 0], "the seeds that failed");
}
