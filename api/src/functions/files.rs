//! Files in memory, and loading in the background.
//!
//! Every function that loads takes a path with either slash and in any letter case. Loads of one model or picture share their memory and
//! their draw calls, while each has its own colours and edits. A file that has changed is read again.
//!
//! ```
//! use b3d_api::*;
//!
//! // Such as `include_bytes!("ramp.obj")`, or an entry of an archive.
//! b3d_mount_file("ramp.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
//! b3d_preload_mesh("ramp.obj");
//! while b3d_loading_progress() < 1.0 {
//!     // Draw a frame of the loading screen.
//! }
//! let ramp = b3d_load_mesh("ramp.obj", 0).checked()?;
//! # Ok::<(), Error>(())
//! ```

use std::path::Path;

use super::textures::texture_flags;
use crate::assets::{Asset, AssetKind};
use crate::engine::{Engine, call};
use crate::error::{Blame, Fault, Outcome};

/// Loads a file, or shares an earlier load of it, and logs its warnings.
pub(super) fn load(engine: &mut Engine, path: &Path, kind: AssetKind) -> Outcome<Asset> {
    let (asset, warnings) = engine.assets.load(path, kind).map_err(|cause| Fault::unreadable(path, cause))?;
    for warning in warnings {
        engine.site.warn(format_args!("\"{}\": {warning}", path.display()));
    }
    Ok(asset)
}

fn preload(engine: &mut Engine, path: &Path, kind: AssetKind) -> Outcome {
    engine.assets.preload(path, kind).map_err(|cause| Fault::unreadable(path, cause))
}

/// Puts a copy of some bytes at a path, for every function that loads a model, a texture, a sound, a font or a shader.
///
/// It takes the place of any file on disk or earlier mount that has that path, until [`b3d_end`](crate::b3d_end). A mounted model looks for its buffers,
/// textures and materials among the mounted files alone, so mount those at the paths that they have beside it.
#[doc(alias = "b3dMountFile")]
#[track_caller]
pub fn b3d_mount_file(path: impl AsRef<Path>, bytes: &[u8]) {
    let path = path.as_ref();
    call("b3d_mount_file", |engine| engine.assets.files.mount(path, bytes).blame("path"))
}

/// Frees a mounted file. What was loaded from it stays. It fails if nothing is mounted there.
#[doc(alias = "b3dUnmountFile")]
#[track_caller]
pub fn b3d_unmount_file(path: impl AsRef<Path>) {
    let path = path.as_ref();
    call("b3d_unmount_file", |engine| {
        if engine.assets.files.unmount(path) {
            Ok(())
        } else {
            Err(Fault::argument("path", format!("nothing is mounted at \"{}\"", path.display())))
        }
    })
}

/// Whether bytes are [mounted](b3d_mount_file) at a path.
#[doc(alias = "b3dIsFileMounted")]
#[track_caller]
pub fn b3d_is_file_mounted(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref();
    call("b3d_is_file_mounted", |engine| Ok(engine.assets.files.find_mounted(path).is_some()))
}

/// Starts to read a model on another thread, so that a later [`b3d_load_mesh`](crate::b3d_load_mesh) of it is quick.
///
/// Files are read in the order of these calls, and each result is kept until it is loaded. Loading one early waits for that file alone. This fails at
/// once for a file that is missing. Any other error, and any warning, comes from the load.
#[doc(alias = "b3dPreloadMesh")]
#[track_caller]
pub fn b3d_preload_mesh(path: impl AsRef<Path>) {
    let path = path.as_ref();
    call("b3d_preload_mesh", |engine| preload(engine, path, AssetKind::Mesh))
}

/// Like [`b3d_preload_mesh`], for [`b3d_load_anim_mesh`](crate::b3d_load_anim_mesh).
#[doc(alias = "b3dPreloadAnimMesh")]
#[track_caller]
pub fn b3d_preload_anim_mesh(path: impl AsRef<Path>) {
    let path = path.as_ref();
    call("b3d_preload_anim_mesh", |engine| preload(engine, path, AssetKind::Rig))
}

/// Like [`b3d_preload_mesh`], for [`b3d_load_texture`](crate::b3d_load_texture) with these `flags`.
#[doc(alias = "b3dPreloadTexture")]
#[track_caller]
pub fn b3d_preload_texture(path: impl AsRef<Path>, flags: i32) {
    let path = path.as_ref();
    call("b3d_preload_texture", |engine| {
        preload(engine, path, AssetKind::Texture(texture_flags(flags)?.alpha))
    })
}

/// How much has been read of the files that were preloaded since there was last none to read, from 0 to 1. Larger files count for more.
///
/// It is exactly 1 once all have been read or have failed, and when there are none.
#[doc(alias = "b3dLoadingProgress")]
#[track_caller]
pub fn b3d_loading_progress() -> f32 {
    call("b3d_loading_progress", |engine| Ok(engine.assets.preloader.progress()))
}

/// Stops preloading, and frees the results that have not been loaded. It waits for the picture or the mesh that is being decoded.
#[doc(alias = "b3dCancelLoading")]
#[track_caller]
pub fn b3d_cancel_loading() {
    call("b3d_cancel_loading", |engine| {
        engine.assets.preloader.cancel();
        Ok(())
    })
}
