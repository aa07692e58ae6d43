//! Characters, each scene with all four shapes.

mod air;
mod bodies;
mod kit;
mod random;
mod shapes;
mod walking;
