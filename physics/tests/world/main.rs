//! Tests of a whole `World`, through its public API. They are one program, since each costs link time.

mod allocation;
mod bad_input;
mod bounce;
mod ccd;
mod characters;
mod crowding;
mod edits;
mod events;
mod forces;
mod friction;
mod isolation;
mod joint_edits;
mod joint_kinds;
mod joint_loads;
mod kinematic;
mod kit;
mod loads;
mod meshes;
mod motion;
mod motors;
mod queries;
mod resting;
mod seams;
mod shapes;
mod snapshots;
mod targets;
