//! Primitives, model files, and triangles added in code.
//!
//! A primitive is centred. All but the capsule span -1 to 1, so a scale is half of a size: a cube scaled by
//! (5, 0.5, 5) is 10 × 1 × 10 m. Equal primitives and [copies](crate::b3d_copy_entity) share their vertices and
//! are drawn together.
//!
//! An edit applies to the entity and all its shallow copies. Editing a vertex costs what it touches, so a flag or a dent can change in
//! every frame. Adding vertices or triangles, transforming the mesh, or editing one that has a skin or morph targets
//! sends all of it to the GPU again.
//!
//! It is an error to pass an entity that is not a mesh, a vertex index that the mesh lacks, or a number of segments
//! outside its range, and to give a mesh more than 2²⁴ vertices or 2²⁵ triangles.

mod attributes;
mod creation;
mod levels;
mod transforms;
mod vertices;

pub use self::attributes::*;
pub(super) use self::creation::sharing;
pub use self::creation::*;
pub use self::levels::*;
pub use self::transforms::*;
pub use self::vertices::*;
