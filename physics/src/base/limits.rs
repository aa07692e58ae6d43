//! The range of input that the solver accepts. Anything beyond it is refused with an error.
//!
//! Widening a limit is not a breaking change, and a limit is never narrowed.

/// The smallest size or diameter of a shape, in metres.
pub const MIN_SIZE: f32 = 1e-4;
/// The largest size or diameter of a shape, and the furthest it may lie from its body's origin, in metres.
pub const MAX_SIZE: f32 = 1e5;
/// The largest magnitude of a world coordinate, in metres. A body that travels this far is [isolated](crate::World::take_isolated).
pub const MAX_COORDINATE: f64 = 1e7;
/// The highest speed of a body, in metres a second.
pub const MAX_SPEED: f32 = 500.0;
/// The highest angular speed of a body, in radians a second.
pub const MAX_ANGULAR_SPEED: f32 = 1000.0;
/// The smallest mass of a dynamic body, in kilograms.
pub const MIN_MASS: f32 = 1e-6;
/// The largest mass of a dynamic body, in kilograms.
pub const MAX_MASS: f32 = 1e12;
/// The largest component of an impulse (N·s), a force (N) or a torque (N·m): enough to bring the heaviest body to [`MAX_SPEED`].
pub const MAX_LOAD: f32 = 1e18;
/// The largest magnitude of a joint's limit, unless it is infinite, or of its servo's target, in metres or radians.
pub const MAX_JOINT_POSITION: f32 = 1e6;
/// The shortest step other than 0, in seconds.
pub const MIN_STEP: f32 = 1e-6;
/// The longest step, in seconds.
pub const MAX_STEP: f32 = 1.0;
/// The most contact events, and the most joint breaks, that are kept unread. Past it, the oldest are dropped.
pub const MAX_EVENTS: usize = 100_000;
/// The most bodies in a world, characters included.
pub const MAX_BODIES: usize = 1 << 24;
/// The most joints in a world.
pub const MAX_JOINTS: usize = 1 << 24;
/// The most vertices of a mesh, and the most points that a hull is made from.
pub const MAX_VERTICES: usize = 1 << 24;
/// The most triangles of a mesh.
pub const MAX_TRIANGLES: usize = 1 << 25;
/// The most cells along each side of a height field.
pub const MAX_FIELD_CELLS: u32 = 1 << 14;

/// How many materials the cells of a height field can have.
pub const MAX_FIELD_MATERIALS: u8 = 16;

/// The most parts of a compound, counting those of the compounds within it.
pub const MAX_PARTS: usize = 1 << 17;
/// The most hulls that a mesh is [decomposed](crate::Shape::decomposed) into.
pub const MAX_HULLS: usize = 256;
/// The most combinations of layers, mask and sensor flag that the parts of one body have of their own.
pub const MAX_PART_FILTERS: usize = 63;
/// The largest magnitude of a gear's or a pulley's ratio.
pub const MAX_RATIO: f32 = 1e6;
/// The highest density of a fluid, in kilograms a cubic metre.
pub const MAX_DENSITY: f32 = 1e6;

/// The most wheels of a vehicle.
pub const MAX_WHEELS: usize = 64;

/// The most forward gears of a vehicle.
pub const MAX_GEARS: usize = 32;

/// The most threads that a world can use.
pub const MAX_THREADS: usize = 256;

/// The limit on gravity (m/s²), damping (1/s) and the ratios that have no natural limit.
pub(crate) const MAX_SETTING: f32 = 1e4;
