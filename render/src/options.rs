//! Choices made once, when a renderer starts.

/// How to start a [`Renderer`](crate::Renderer).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Runs the Vulkan validation layer, with its synchronisation checks, and collects what it reports in
    /// the [`ValidationLog`](crate::ValidationLog). Starting fails if the layer is missing. Off by default.
    pub validation: bool,
    /// Whether presenting to a window keeps pace with the display. On by default.
    pub vsync: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { validation: false, vsync: true }
    }
}
