//! The passes of a frame. Each reads the stores and the plan, and records commands. Those that filter an image do so through
//! `full_screen`, and otherwise none calls another.

mod cull;
mod depth_tiles;
mod environment;
mod full_screen;
mod lights;
mod lines;
mod occlusion;
mod overlay;
mod post;
mod surface_pipelines;
mod surfaces;
mod vertex_layouts;

pub use self::cull::{CullOutput, CullPass, CullTest};
pub use self::depth_tiles::DepthTilePass;
pub use self::environment::EnvironmentPass;
pub use self::full_screen::{FullScreenCall, FullScreenDraw, FullScreenPass};
pub use self::lights::{LightImages, LightPass};
pub use self::lines::LinePass;
pub use self::occlusion::OcclusionPass;
pub use self::overlay::OverlayPass;
pub use self::post::{PostSettings, compose};
pub use self::surface_pipelines::PassKind;
pub use self::surfaces::{DrawCall, SurfacePass};
