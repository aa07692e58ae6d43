//! The rigid-body solver of the b3d game engine.
