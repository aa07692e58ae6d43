//! The shaders of the b3d game engine, compiled to SPIR-V.
