//! Generational ids for meshes, textures, shaders and instances.

use std::fmt;

use slotmap::{DefaultKey, Key};

/// The key is wrapped, so that no trait of `slotmap` is a part of the public type.
macro_rules! id {
    ($name:ident, $what:literal) => {
        #[doc = concat!($what, " in a [`Renderer`](crate::Renderer).")]
        ///
        /// It is rejected once its object has been removed. It has meaning only to the renderer that gave it:
        /// another may reject it, or take it for an object of its own.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) DefaultKey);

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(formatter, "{}({:?})", stringify!($name), self.0.data())
            }
        }
    };
}

id!(MeshId, "A mesh");
id!(TextureId, "A texture");
id!(ShaderId, "A shader");
id!(InstanceId, "An instance");
