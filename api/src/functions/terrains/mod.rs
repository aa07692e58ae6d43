//! Ground that is a grid of heights: its shape, its holes, and the textures that are blended over it.
//!
//! A terrain has columns × rows cells, and a height at each corner. Height (column, row) is at (column, height, row) in the entity's
//! own space, so scale it to give the cells their size. It takes the [material](super::materials) calls as a mesh does, and is
//! drawn at the level of detail that each camera needs. Shallow copies share their heights and layers, and
//! [`b3d_copy_mesh`](crate::b3d_copy_mesh) makes one that does not.
//!
//! It is an error to pass any other kind of entity, or a column or a row that the terrain lacks.
//!
//! ```
//! use b3d_api::*;
//!
//! b3d_init_physics();
//! let ground = b3d_create_terrain(64, 64);
//! b3d_set_scale(ground, 2.0, 10.0, 2.0);
//! b3d_create_physics_body(ground, BODY_TERRAIN, 0.0, 0.0, 0.0, 0.0);
//!
//! b3d_set_terrain_height(ground, 10, 20, 0.5);
//! assert_eq!(b3d_terrain_y(ground, 21.0, 40.0), 2.5);
//! ```

mod cells;
mod creation;
mod layers;

pub use self::cells::*;
pub use self::creation::*;
pub use self::layers::*;
