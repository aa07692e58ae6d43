//! Animated models, their clips, layers and morph targets, inverse kinematics and ragdolls.
//!
//! [`b3d_load_anim_mesh`] gives a pivot with an entity below it for each node and bone. That pivot is the model: move it,
//! scale it, and pass it to the functions here. A bone is an ordinary entity, which can carry children or a body.
//!
//! It is an error to pass any other entity for a model, to name a clip that the model lacks, and to set or read the
//! strength of a ragdoll that it does not have.

mod animation;
mod blends;
mod events;
mod ik;
mod layers;
mod morphs;
mod ragdolls;
mod root_motion;

pub use self::animation::*;
pub use self::blends::*;
pub use self::events::*;
pub use self::ik::*;
pub use self::layers::*;
pub use self::morphs::*;
pub use self::ragdolls::*;
pub use self::root_motion::*;
