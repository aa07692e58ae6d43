//! Characters, each scene with all four shapes.

mod air;
mod bodies;
mod crushing;
mod kit;
mod overlaps;
mod platforms;
mod random;
mod shapes;
mod up;
mod walking;
mod weight;
