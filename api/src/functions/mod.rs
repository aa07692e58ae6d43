//! The public functions, a file for each family. Each looks up, converts, and makes one call.

mod bodies;
mod body_state;
mod cameras;
mod entities;
mod frame;
mod input;
mod lights;
mod materials;
mod meshes;
mod physics;
mod screen;
mod spaces;
mod transforms;

pub use self::bodies::*;
pub use self::body_state::*;
pub use self::cameras::*;
pub use self::entities::*;
pub use self::frame::*;
pub use self::input::*;
pub use self::lights::*;
pub use self::materials::*;
pub use self::meshes::*;
pub use self::physics::*;
pub use self::screen::*;
pub use self::spaces::*;
pub use self::transforms::*;
