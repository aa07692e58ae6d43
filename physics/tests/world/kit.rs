//! What the scenes are built from. Unless a test says otherwise there is no damping, friction is 0.5,
//! and a body weighs 1 kg.

pub use b3d_physics::*;

pub const DT: f32 = 1.0 / 60.0;
/// The solver's sub-step at that rate.
pub const H: f32 = DT / 4.0;
pub const G: f32 = 9.81;

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: impl Into<f64>) {
    let (actual, expected, tolerance) = (actual.into(), expected.into(), tolerance.into());
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

pub fn cuboid(size: impl Into<Vec3>) -> Shape {
    Shape::cuboid(size).unwrap()
}

pub fn cube(size: f32) -> Shape {
    cuboid(Vec3::splat(size))
}

pub fn sphere(radius: f32) -> Shape {
    Shape::sphere(radius).unwrap()
}

/// A square of 1 m cells centred on the origin, at the heights that `height` gives for x and z.
pub fn grid(cells: u32, height: impl Fn(f32, f32) -> f32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (n, half) = (cells + 1, cells as f32 / 2.0);
    let vertex = |x: f32, z: f32| Vec3::new(x, height(x, z), z);
    let vertices = (0..n * n).map(|i| vertex((i / n) as f32 - half, (i % n) as f32 - half)).collect();
    let corners = (0..cells * cells).map(|i| i / cells * n + i % cells);
    (vertices, corners.flat_map(|a| [[a, a + 1, a + n], [a + n, a + 1, a + n + 1]]).collect())
}

pub fn flat_mesh(cells: u32) -> Shape {
    let (vertices, triangles) = grid(cells, |_, _| 0.0);
    Shape::mesh(&vertices, &triangles).unwrap()
}

pub fn dynamic(shape: Shape, mass: f32) -> BodyDef {
    BodyDef::dynamic(shape, mass).damping(0.0, 0.0).friction(0.5)
}

pub fn fixed(shape: Shape) -> BodyDef {
    BodyDef::fixed(shape).friction(0.5)
}

/// A slab whose top is at y = 0.
pub fn floor() -> BodyDef {
    fixed(cuboid([200.0, 2.0, 200.0])).position([0.0, -1.0, 0.0])
}

pub fn weightless() -> World {
    let mut world = World::new();
    world.set_gravity(Vec3::ZERO).unwrap();
    world
}

pub fn with_floor() -> World {
    let mut world = World::new();
    world.add(floor());
    world
}

/// The total kinetic and potential energy of the dynamic bodies (J).
pub fn energy(world: &World) -> f32 {
    let of = |body: BodyRef| {
        let spin = body.rotation().conjugate() * body.angular_velocity();
        let moving = body.mass() * body.velocity().length_squared() + spin.dot(body.inertia() * spin);
        0.5 * moving - body.mass() * world.gravity().dot(body.center_of_mass().as_vec3())
    };
    world.bodies().filter(BodyRef::is_dynamic).map(of).sum()
}

/// Shorthand for calls that must succeed.
pub trait WorldExt {
    fn add(&mut self, def: BodyDef) -> BodyId;
    fn get(&self, id: BodyId) -> BodyRef<'_>;
    fn edit(&mut self, id: BodyId) -> BodyMut<'_>;
    fn join(&mut self, def: JointDef) -> JointId;
    fn read(&self, id: JointId) -> JointRef<'_>;
    fn tune(&mut self, id: JointId) -> JointMut<'_>;
    /// Steps for `seconds`, and calls `watch` after each step.
    fn watch(&mut self, seconds: f32, watch: impl FnMut(&mut World));

    fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| ());
    }

    fn at(&self, id: BodyId) -> DVec3 {
        self.get(id).position()
    }

    fn position(&self, id: JointId) -> f32 {
        self.read(id).position().unwrap()
    }

    fn speed(&self, id: JointId) -> f32 {
        self.read(id).speed().unwrap()
    }

    /// How far its anchors are apart.
    fn gap(&self, id: JointId) -> f64 {
        let [a, b] = self.read(id).anchors();
        a.distance(b)
    }
}

impl WorldExt for World {
    fn add(&mut self, def: BodyDef) -> BodyId {
        self.add_body(def).unwrap()
    }

    fn get(&self, id: BodyId) -> BodyRef<'_> {
        self.body(id).unwrap()
    }

    fn edit(&mut self, id: BodyId) -> BodyMut<'_> {
        self.body_mut(id).unwrap()
    }

    fn join(&mut self, def: JointDef) -> JointId {
        self.add_joint(def).unwrap()
    }

    fn read(&self, id: JointId) -> JointRef<'_> {
        self.joint(id).unwrap()
    }

    fn tune(&mut self, id: JointId) -> JointMut<'_> {
        self.joint_mut(id).unwrap()
    }

    fn watch(&mut self, seconds: f32, mut watch: impl FnMut(&mut World)) {
        for _ in 0..(seconds / DT).round() as u32 {
            self.step(DT).unwrap();
            watch(self);
        }
    }
}

/// Lengths (m) and masses (kg) at which a closed form must hold.
pub const SCALES: [(f32, f32); 4] = [(1.0, 1.0), (0.05, 0.01), (5.0, 1000.0), (0.3, 5000.0)];

#[track_caller]
pub fn assert_relative(actual: impl Into<f64>, expected: impl Into<f64>, fraction: f64) {
    let expected = expected.into();
    assert_near(actual, expected, fraction * expected.abs());
}
