//! The whole engine, through the public functions. It is one program, because linking takes a while.

mod bodies;
mod body_state;
mod clock;
mod collision_edits;
mod collisions;
mod copies;
mod errors;
mod events;
mod filters;
mod forces;
mod gltf;
mod gltf_damage;
mod gltf_fixture;
mod hands;
mod hierarchy;
mod ik;
mod joint_drives;
mod joints;
mod kinematic;
mod looks;
mod meshes;
mod modes;
mod obj;
mod obj_damage;
mod picking;
mod pixels;
mod queries;
mod resaved;
mod rotation;
mod shapes;
mod startup;
mod support;
#[cfg(target_os = "linux")]
mod window;
