//! Data structures, arithmetic and constants that do not depend on bodies.

pub(crate) mod aabb;
pub(crate) mod arena;
pub(crate) mod bvh;
pub(crate) mod clock;
pub(crate) mod error;
pub(crate) mod events;
pub(crate) mod kinds;
pub(crate) mod limits;
pub(crate) mod math;
pub(crate) mod parallel;
pub(crate) mod portable;
pub(crate) mod simd;
pub(crate) mod sparse_map;
pub(crate) mod step;
pub(crate) mod stored;
pub(crate) mod tuning;
pub(crate) mod union_find;
pub(crate) mod validate;
