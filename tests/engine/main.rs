//! The whole engine, through the public functions. It is one program, because linking takes a while.

mod bodies;
mod body_state;
mod clock;
mod copies;
mod errors;
mod gltf;
mod gltf_damage;
mod gltf_fixture;
mod hierarchy;
mod meshes;
mod pixels;
mod rotation;
mod startup;
mod support;
#[cfg(target_os = "linux")]
mod window;
