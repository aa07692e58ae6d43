//! The whole engine, through the public functions. It is one program, because linking takes a while.

mod bodies;
mod body_state;
mod clock;
mod copies;
mod errors;
mod events;
mod filters;
mod forces;
mod gltf;
mod gltf_damage;
mod gltf_fixture;
mod hierarchy;
mod kinematic;
mod meshes;
mod modes;
mod pixels;
mod queries;
mod rotation;
mod shapes;
mod startup;
mod support;
#[cfg(target_os = "linux")]
mod window;
