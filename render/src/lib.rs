//! The instanced Vulkan renderer of the b3d game engine.
