//! The tolerances that determine how a world behaves, each with its unit and its reason. A constant that matters
//! to only one algorithm is defined with that algorithm.

/// The gravity that stands for a typical acceleration, whatever the world's own (m/s²).
pub(crate) const STANDARD_GRAVITY: f32 = 9.81;

// Collision

/// Shapes closer than this get a speculative contact, so that they land without penetrating (m).
pub(crate) const SPECULATIVE_GAP: f32 = 0.02;
/// Caps [`SPECULATIVE_GAP`] at this fraction of the bounding radius, so that a bead has as few contacts as a boulder.
pub(crate) const SPECULATIVE_FRACTION: f32 = 0.25;
/// The gap is at least this fraction of the inner radius, so that an impact passes through boulders that nearly touch.
pub(crate) const MIN_SPECULATIVE_FRACTION: f32 = 0.025;
/// A difference in penetration that is too small to choose a contact normal by (m).
pub(crate) const SLOP: f32 = 0.005;
/// Caps [`SLOP`] at this fraction of the smaller shape's inner radius, so that small shapes stay accurate.
pub(crate) const SLOP_FRACTION: f32 = 0.05;
/// The least weight, in the centre of friction, of a point that may push. It keeps that centre defined.
pub(crate) const MIN_FRICTION_WEIGHT: f32 = 1e-3;
/// A manifold is reused while no point of the pair has moved further than this fraction of the smaller inner radius,
/// nor than the speculative gap. So a vertex that is not in the manifold cannot reach the surface meanwhile.
pub(crate) const RECYCLE_FRACTION: f32 = 0.1;
/// The same fraction for a manifold on a curved surface, whose contact point moves as the shape rolls.
pub(crate) const ROLLING_RECYCLE_FRACTION: f32 = 2e-3;
/// A rolling contact is generated at this fraction of the step: the middle of the contact point's path.
pub(crate) const ROLLING_LEAD: f32 = 0.5;
/// A round shape's speculative contact is generated again if its normal can rotate by this much before it touches (rad).
pub(crate) const EDGE_NORMAL_ERROR: f32 = 0.02;
/// The maximum number of such iterations in a step. Each at least halves the error in the normal.
pub(crate) const MAX_EDGE_ITERATIONS: u32 = 4;
/// Contacts of one pair share a manifold when the cosine between their normals is above this (2°).
pub(crate) const SAME_NORMAL: f32 = 0.9994;
/// Two planes count as one when the cosine between their normals is above this (0.1°).
pub(crate) const SAME_PLANE: f32 = 0.999_998;
/// [`SAME_NORMAL`] for a round shape, which would roll down the false slope of a shared normal (0.25°).
pub(crate) const SAME_ROLLING_NORMAL: f32 = 0.99999;
/// Two normals are taken for the same contact's at different times when their cosine is above this (25°).
pub(crate) const SIMILAR_NORMAL: f32 = 0.9;

// Continuous collision

/// A pair is swept when it moves more than this in a step. A slower one penetrates by 2 cm at most before it has a contact (m).
pub(crate) const SWEEP_DISTANCE: f32 = 2.0 * SPECULATIVE_GAP;
/// Caps [`SWEEP_DISTANCE`] at this fraction of the smaller shape's inner radius.
pub(crate) const SWEEP_FRACTION: f32 = 0.25;
/// A body that moves less than this fraction of its inner radius cannot tunnel, so its path is not swept again.
/// Nor is a pair of polyhedra swept that has a manifold and moves less than this.
pub(crate) const RESWEEP_FRACTION: f32 = 0.5;
/// A body that penetrates by this fraction of its inner radius is being crushed, and is swept however slowly it moves.
pub(crate) const CRUSH_FRACTION: f32 = 0.25;
/// How many times a body may rebound in one step, after the impact that the solver handled.
pub(crate) const MAX_REBOUNDS: u32 = 24;
/// An island takes enough collision steps that the rotation in each puts no contact point off by more than this
/// fraction of the smaller inner radius.
pub(crate) const ROTATION_ERROR_FRACTION: f32 = 0.25;
/// The same for gears, and other concave shapes on joints.
pub(crate) const INTERLOCK_ERROR_FRACTION: f32 = 0.02;
/// A body that leaves its support takes enough of them that it could fall in each by this fraction of its bounding radius.
pub(crate) const FALL_ERROR_FRACTION: f32 = 0.002;
/// The most that a body which precesses, or has a joint, turns in each. The gyroscopic rule is singular at π (rad).
pub(crate) const MAX_SPIN_ANGLE: f32 = 2.0;
/// The most collision steps in a step.
pub(crate) const MAX_COLLISION_STEPS: u32 = 64;
/// An island with more bodies than this takes collision steps only for a mechanism or a top.
pub(crate) const MAX_DIVIDED_BODIES: usize = 32;
/// A path relative to a rotating body is a curve. It is swept as straight segments of at most this angle each (rad).
pub(crate) const SEGMENT_ANGLE: f32 = 0.25;
/// The maximum number of segments in a path, which bounds the cost of a very fast spin.
pub(crate) const MAX_SEGMENTS: f32 = 16.0;

// Broad phase

/// The margin of a fat AABB: how far a body may move before its leaf in the BVH must be updated (m).
pub(crate) const AABB_MARGIN: f32 = 0.05;
/// Caps [`AABB_MARGIN`] at this fraction of the bounding radius, so that a heap of small bodies has few false pairs.
pub(crate) const AABB_MARGIN_FRACTION: f32 = 0.2;

// Solver

/// The fewest sub-steps in a step.
pub(crate) const MIN_SUBSTEPS: u32 = 4;
/// The fewest sub-steps in a second: long steps take more, so that stacks are as stiff at any rate (Hz).
pub(crate) const MIN_SUBSTEP_RATE: f32 = 240.0;
/// A contact between dynamic bodies is a spring of this many cycles a sub-step. Stiffer ones oscillate in tall
/// stacks.
pub(crate) const CONTACT_FREQUENCY: f32 = 1.0 / 8.0;
/// Its damping ratio. Far above 1, so that penetration is resolved with no rebound.
pub(crate) const CONTACT_DAMPING: f32 = 10.0;
/// Contacts with static and kinematic bodies are stiffer, so that a load does not press a body through the floor.
pub(crate) const STATIC_CONTACT_FREQUENCY: f32 = 1.0 / 4.0;
/// Their damping ratio.
pub(crate) const STATIC_CONTACT_DAMPING: f32 = 5.0;
/// Below this inner radius (m), their compliance falls in proportion, so that a small body does not sink at each facet.
pub(crate) const SOFT_RADIUS: f32 = 0.1;
/// It falls no further than to this fraction. With less, a body rocks for longer.
pub(crate) const MIN_COMPLIANCE: f32 = 0.4;
/// Overlapping bodies are pushed apart no faster than this (m/s).
pub(crate) const MAX_DEPENETRATION_SPEED: f32 = 3.0;
/// A point within this separation counts as touching. Without it, rounding would decide whether its contact is soft
/// or rigid (m).
pub(crate) const TOUCHING_SEPARATION: f32 = 2e-6;
/// A soft contact closes no faster than this, however hard the impact (m/s).
pub(crate) const MAX_CLOSING_SPEED: f32 = 0.5;
/// The points of a manifold are solved again while an iteration over them changes the pair's speed by more than this
/// (m/s).
pub(crate) const MANIFOLD_TOLERANCE: f32 = 0.1;
/// The most such iterations in one pass.
pub(crate) const MAX_MANIFOLD_ITERATIONS: u32 = 8;
/// Restitution passes over an island. They spread the impulse to the neighbours of the bodies that collided.
pub(crate) const RESTITUTION_PASSES: u32 = 3;
/// Iterations over the points of a manifold in each such pass, so that a box that lands flat rebounds without spin.
pub(crate) const RESTITUTION_ITERATIONS: u32 = 3;

// Joints

/// A joint is a spring of this many cycles a sub-step. Stiffer ones oscillate in long chains.
pub(crate) const JOINT_FREQUENCY: f32 = 1.0 / 4.0;
/// Its damping ratio.
pub(crate) const JOINT_DAMPING: f32 = 2.0;
/// A joint's linear error is clamped to this fraction of its extent, within which the linearisation holds.
pub(crate) const MAX_ERROR_FRACTION: f32 = 0.25;
/// The largest bias velocity of a locked row: linear (m/s) and angular (rad/s).
pub(crate) const MAX_JOINT_BIAS_SPEEDS: [f32; 2] = [20.0, 60.0];
/// Iterations in each pass over the limits of a 6DOF joint, since solving one can violate another.
pub(crate) const LIMIT_ITERATIONS: usize = 4;
/// The time constant of a target drive for small errors, in sub-steps.
pub(crate) const TARGET_SUBSTEPS: f32 = 4.0;
/// The mass scale of a target drive. If it were rigid, a load that is joined to the body would oscillate.
pub(crate) const TARGET_MASS_SCALE: f32 = 0.8;
/// The fraction of its force limit that a target drive plans to brake with. The rest is a margin for unknown loads.
pub(crate) const BRAKING_FRACTION: f32 = 0.7;
/// The least such fraction, for when the weight takes all of the force.
pub(crate) const MIN_BRAKING_FRACTION: f32 = 0.05;
/// The most joined bodies whose mass a target drive allows for.
pub(crate) const MAX_CARRIED_BODIES: usize = 64;
/// A moving target that is not set again is extrapolated for this long: enough for a slow frame, and too little to
/// drift far (s).
pub(crate) const TARGET_EXTRAPOLATION_TIME: f32 = 0.1;

// Characters

/// A cast hits a surface only if it would penetrate the padding by this much. Less is rounding, or an internal edge (m).
pub(crate) const CHARACTER_SLOP: f32 = 2e-4;
/// The minimum padding, which must be well above [`CHARACTER_SLOP`] (m).
pub(crate) const MIN_PADDING: f32 = 1e-3;
/// A character touches a surface that is within this of its padding (m).
pub(crate) const CHARACTER_TOUCH_DISTANCE: f32 = 3e-3;
/// The edge of a stair may be rounded or bevelled by this much (m).
pub(crate) const MAX_STAIR_BEVEL: f32 = 0.05;
/// The maximum number of segments that the walk of one step is split into.
pub(crate) const MAX_WALK_SEGMENTS: f32 = 8.0;
/// The decay rate of the external velocity on the ground: a knockback of 5 m/s moves a character 0.5 m (1/s).
pub(crate) const GROUND_DRAG: f32 = 10.0;
/// A body with no joints and less than this fraction of a character's mass is pushed aside, and does not carry it.
pub(crate) const LIGHT_BODY_MASS_FRACTION: f32 = 0.2;

// The direct solver

/// A manifold's own load deflects it by about this fraction of the smaller inner radius. A tower of n bodies buckles
/// when n² times this nears 10. With much less, Newton's method needs many more iterations.
pub(crate) const CONTACT_STRAIN: f64 = 1e-3;
/// The weight of a whole cluster stretches a joint by this fraction of its size. Much less would be near the rounding
/// of its error, which would then decide how redundant joints share their load.
pub(crate) const JOINT_STRAIN: f64 = 1e-5;
/// An island is solved directly if soft contacts would sag by more than this fraction of its smallest inner radius.
pub(crate) const MAX_ITERATIVE_SAG: f32 = 0.025;
/// The most bodies of an island that is solved whole, besides one for each joint; also of a tower, or of the load paths.
pub(crate) const MAX_CLUSTER_BODIES: usize = 128;
/// The most products of 6 × 6 blocks that the loops of a cluster may add to a factorisation.
pub(crate) const MAX_FILL_COST: usize = 4000;

// Sleep

/// A body rests while none of its points moves faster than this (m/s).
pub(crate) const SLEEP_SPEED: f32 = 0.05;
/// The most that [`SLEEP_SPEED`] may be of a shape's bounding radius, since a speed that is negligible for a large
/// body is not for a small one (1/s).
pub(crate) const SLEEP_SPEED_FRACTION: f32 = 1.0;
/// A slower body is still coasting, and stays awake, while its velocity takes longer than this to change by its own
/// size. Twice this is less than [`SLEEP_TIME`], so a ball that turns back on a slope does not fall asleep (s).
pub(crate) const COASTING_TIME: f32 = 0.15;
/// Below this fraction of its sleep speed, a body is not coasting.
pub(crate) const COASTING_SPEED_FRACTION: f32 = 0.04;
/// The same for a body that touches nothing.
pub(crate) const DRIFT_SPEED_FRACTION: f32 = 0.002;
/// A body that is solved directly does not rest while it moves by this many inner radii in a second (1/s).
pub(crate) const EMERGING_RATE: f32 = 0.1;
/// A servo keeps its bodies awake while it moves faster than this (m/s or rad/s).
pub(crate) const DRIVE_REST_SPEED: f32 = 2e-3;
/// An island falls asleep when all its bodies have rested this long (s).
pub(crate) const SLEEP_TIME: f32 = 0.5;

// Multithreading and SIMD. None of these changes a result.

/// Small islands are packed into groups of about this many manifolds and bodies, which fit in the L2 cache.
pub(crate) const GROUP_SIZE: usize = 512;
/// A group is solved on four lanes if that takes no more than this many times the bundles.
pub(crate) const MAX_NARROW_BUNDLE_RATIO: f32 = 1.3;
/// An island needs this many manifolds and bodies before its colours are worth sharing between threads.
pub(crate) const SHARED_ISLAND_SIZE: usize = 1024;
/// Manifolds in a block of a shared colour: enough to outweigh the cost of claiming the block.
pub(crate) const BLOCK_MANIFOLDS: usize = 64;
/// Likewise for joints.
pub(crate) const BLOCK_JOINTS: usize = 32;
/// Bodies in a block of a shared pass.
pub(crate) const BLOCK_BODIES: usize = 512;
/// The bodies or pairs that justify the cost of waking one more thread.
pub(crate) const ITEMS_PER_THREAD: usize = 192;
