//! Making terrains, and their size and level of detail.

use std::path::Path;

use b3d_physics::HeightField;
use b3d_render::MAX_TERRAIN_CELLS;

use crate::assets::load_heights;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Fault;
use crate::handle::Entity;

/// Makes a flat terrain at height 0, with 1 to 16,383 cells along X and along Z. It has one more height than that along each.
#[doc(alias("b3dCreateTerrain", "CreateTerrain"))]
#[track_caller]
pub fn b3d_create_terrain(columns: i32, rows: i32) -> Entity {
    call("b3d_create_terrain", |Engine { scene, .. }| {
        let side =
            |name, cells| check::within(name, cells, 1..=MAX_TERRAIN_CELLS as i32).map(i32::unsigned_abs);
        let field = HeightField::new(side("columns", columns)?, side("rows", rows)?)?;
        let node = scene.models.add_terrain(&mut scene.graph, field)?;
        Ok(scene[node].handle)
    })
}

/// Makes a terrain from a picture, with a height from 0 for black to 1 for white at each pixel. So w × h pixels give (w − 1) × (h − 1) cells.
///
/// The picture is a map, with +X to the right and +Z up: its bottom row is row 0. A 16-bit PNG keeps all its precision, and a colour counts as
/// the mean of its channels. It fails as [`b3d_load_texture`](crate::b3d_load_texture) does, and for a picture that is one pixel wide or high.
#[doc(alias("b3dLoadTerrain", "LoadTerrain"))]
#[track_caller]
pub fn b3d_load_terrain(path: impl AsRef<Path>) -> Entity {
    let path = path.as_ref();
    call("b3d_load_terrain", |Engine { scene, assets, .. }| {
        let field =
            load_heights(&assets.files.locate(path)).map_err(|cause| Fault::unreadable(path, cause))?;
        let node = scene.models.add_terrain(&mut scene.graph, field)?;
        Ok(scene[node].handle)
    })
}

/// A terrain's columns and rows of cells.
#[doc(alias("b3dGetTerrainSize", "TerrainSize"))]
#[track_caller]
pub fn b3d_get_terrain_size(terrain: Entity) -> (i32, i32) {
    call("b3d_get_terrain_size", |Engine { scene, .. }| {
        let field = &scene.find_terrain(terrain)?.1.field;
        Ok((field.columns() as i32, field.rows() as i32))
    })
}

/// Sets how far from its true shape a terrain may be drawn, in pixels, from 0 to 1,000. It starts at 2, and more is quicker.
///
/// It is multiplied by [each camera's tolerance](crate::b3d_set_camera_level_tolerance). Shading, bodies and picks always use the full terrain.
#[doc(alias("b3dSetTerrainTolerance", "TerrainDetail"))]
#[track_caller]
pub fn b3d_set_terrain_tolerance(terrain: Entity, pixels: f32) {
    call("b3d_set_terrain_tolerance", |Engine { scene, .. }| {
        let pixels = check::within("pixels", pixels, 0.0..=1000.0)?;
        let (node, _) = scene.find_terrain(terrain)?;
        scene.models.edit_terrain(&scene.graph, node).tolerance = pixels;
        Ok(())
    })
}

/// A terrain's tolerance, in pixels.
#[doc(alias = "b3dGetTerrainTolerance")]
#[track_caller]
pub fn b3d_get_terrain_tolerance(terrain: Entity) -> f32 {
    call("b3d_get_terrain_tolerance", |Engine { scene, .. }| Ok(scene.find_terrain(terrain)?.1.tolerance))
}
