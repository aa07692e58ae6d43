//! Characters, each scene with all four shapes.

mod air;
mod bodies;
mod kit;
mod platforms;
mod random;
mod shapes;
mod walking;
mod weight;
