//! Choices made once, when a renderer starts.

use std::path::PathBuf;

/// How to start a [`Renderer`](crate::Renderer).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Runs the Vulkan validation layer, with its synchronisation checks, and collects what it reports in
    /// the [`ValidationLog`](crate::ValidationLog). Starting fails if the layer is missing. Off by default.
    pub validation: bool,
    /// Whether presenting to a window waits for the display's refresh. On by default.
    pub vsync: bool,
    /// Whether 4× MSAA is used. On by default.
    pub multisampling: bool,
    /// The GPU to use: a part of its name in any case, or one digit for its rank, where 0 is the most
    /// powerful. If none matches, the error lists them. The default, `None`, is the most powerful.
    pub adapter: Option<String>,
    /// The most bytes that buffers and images may take, past which a call fails with
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory). The default, `None`, leaves that to the driver.
    pub memory_limit: Option<u64>,
    /// A file in which the driver's compiled pipelines are kept from run to run. It is written by [`warm_up`](crate::Renderer::warm_up)
    /// and when the renderer is dropped. One that is missing, damaged or from another driver is started afresh. The default is none.
    pub pipeline_cache: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            validation: false,
            vsync: true,
            multisampling: true,
            adapter: None,
            memory_limit: None,
            pipeline_cache: None,
        }
    }
}
