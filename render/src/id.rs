//! Names for what a renderer stores. An id belongs to the renderer that made it, and is refused once
//! its object has been removed.

slotmap::new_key_type! {
    /// A mesh in a [`Renderer`](crate::Renderer).
    pub struct MeshId;
    /// A texture in a [`Renderer`](crate::Renderer).
    pub struct TextureId;
    /// An instance in a [`Renderer`](crate::Renderer).
    pub struct InstanceId;
}
