//! Tests of a whole `World`, through its public API. They are one program, since each costs link time.

mod bad_input;
mod bounce;
mod edits;
mod friction;
mod kit;
mod meshes;
mod motion;
mod resting;
