//! The heights of a terrain's corners, and the holes and materials of its cells.

use b3d_physics::{HeightField, MAX_FIELD_MATERIALS, MAX_SIZE};
use glam::DVec2;

use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::handle::Entity;
use crate::{check, collide};

fn index(name: &'static str, value: i32, last: u32) -> Outcome<u32> {
    check::within(name, value, 0..=last as i32).map(i32::unsigned_abs)
}

fn corner(field: &HeightField, column: i32, row: i32) -> Outcome<(u32, u32)> {
    Ok((index("column", column, field.columns())?, index("row", row, field.rows())?))
}

fn cell(field: &HeightField, column: i32, row: i32) -> Outcome<(u32, u32)> {
    Ok((index("column", column, field.columns() - 1)?, index("row", row, field.rows() - 1)?))
}

fn check_height(name: &'static str, height: f32) -> Outcome<f32> {
    check::within(name, check::finite(name, height)?, -MAX_SIZE..=MAX_SIZE)
}

/// Sets the height of a corner, in the terrain's own space, within ±100,000. `column` and `row` run from 0 to the numbers of cells.
///
/// Its body follows at once: what lies there wakes, and what the ground rises into is lifted. With a body, the scaled height must be within
/// 100 km too.
#[doc(alias("b3dSetTerrainHeight", "ModifyTerrain"))]
#[track_caller]
pub fn b3d_set_terrain_height(terrain: Entity, column: i32, row: i32, height: f32) {
    call("b3d_set_terrain_height", |Engine { scene, simulation, site, .. }| {
        let (node, data) = scene.find_terrain(terrain)?;
        let (column, row) = corner(&data.field, column, row)?;
        let height = check_height("height", height)?;
        simulation.edit_terrain(scene, node, height, *site, |field| field.set_height(column, row, height))
    })
}

/// Sets the heights of a rectangle of corners that starts at `column` and `row`, and updates the body once for all of them.
///
/// `heights` has `width` for each row in turn. It fails unless they are whole rows that fit in the terrain.
#[doc(alias = "b3dSetTerrainHeights")]
#[track_caller]
pub fn b3d_set_terrain_heights(terrain: Entity, column: i32, row: i32, width: i32, heights: &[f32]) {
    call("b3d_set_terrain_heights", |Engine { scene, simulation, site, .. }| {
        let (node, data) = scene.find_terrain(terrain)?;
        let (column, row) = corner(&data.field, column, row)?;
        let width = check::within("width", width, 1..=(data.field.columns() + 1 - column) as i32)? as usize;
        let (count, room) = (heights.len(), (data.field.rows() + 1 - row) as usize);
        if count % width != 0 || count / width > room {
            return Err(Fault::argument(
                "heights",
                format!("has {count} numbers, and must have up to {room} whole rows of {width}"),
            ));
        }
        let peak = heights
            .iter()
            .try_fold(0.0, |peak, &height| check_height("heights", height).map(|it| it.abs().max(peak)))?;
        simulation.edit_terrain(scene, node, peak, *site, |field| {
            for (row, heights) in (row..).zip(heights.chunks(width)) {
                (column..)
                    .zip(heights)
                    .try_for_each(|(column, &height)| field.set_height(column, row, height))?;
            }
            Ok(())
        })
    })
}

/// The height of a corner, in the terrain's own space.
#[doc(alias("b3dGetTerrainHeight", "TerrainHeight"))]
#[track_caller]
pub fn b3d_get_terrain_height(terrain: Entity, column: i32, row: i32) -> f32 {
    call("b3d_get_terrain_height", |Engine { scene, .. }| {
        let field = &scene.find_terrain(terrain)?.1.field;
        let (column, row) = corner(field, column, row)?;
        Ok(field.height(column, row)?)
    })
}

/// The world's Y of a terrain's surface at the world's `x` and `z`, however the terrain is placed, turned and scaled.
///
/// It is on the triangles that bodies collide with, and needs no body. It ignores holes. Beside the terrain it is the height of the
/// edge, and where a tilted terrain overhangs it is the highest.
#[doc(alias("b3dTerrainY", "TerrainY"))]
#[track_caller]
pub fn b3d_terrain_y(terrain: Entity, x: f32, z: f32) -> f32 {
    call("b3d_terrain_y", |Engine { scene, .. }| {
        let point = DVec2::new(check::coordinate("x", x)?.into(), check::coordinate("z", z)?.into());
        let matrix = scene.world_transform(scene.find_terrain(terrain)?.0).matrix.as_daffine3();
        let y = collide::terrain_y(scene.find_terrain(terrain)?.1, matrix, point);
        Ok(y.clamp(f32::MIN.into(), f32::MAX.into()) as f32)
    })
}

/// Makes a cell a hole, which is neither drawn nor hit, or fills it again. Cell (column, row) lies between that corner and the next along X and Z.
#[doc(alias = "b3dSetTerrainHole")]
#[track_caller]
pub fn b3d_set_terrain_hole(terrain: Entity, column: i32, row: i32, hole: bool) {
    call("b3d_set_terrain_hole", |Engine { scene, simulation, site, .. }| {
        let (node, data) = scene.find_terrain(terrain)?;
        let (column, row) = cell(&data.field, column, row)?;
        simulation.edit_terrain(scene, node, 0.0, *site, |field| field.set_hole(column, row, hole))
    })
}

/// Whether a cell is a hole.
#[doc(alias = "b3dGetTerrainHole")]
#[track_caller]
pub fn b3d_get_terrain_hole(terrain: Entity, column: i32, row: i32) -> bool {
    call("b3d_get_terrain_hole", |Engine { scene, .. }| {
        let field = &scene.find_terrain(terrain)?.1.field;
        let (column, row) = cell(field, column, row)?;
        Ok(field.is_hole(column, row)?)
    })
}

/// Sets the physics material of a cell, from 0, where it starts, to 15. It does not change how the cell looks.
///
/// A material is a part of the terrain's body: it is the [`Hit::part`](crate::Hit::part) of its cells, and
/// [`b3d_set_physics_part_friction`](crate::b3d_set_physics_part_friction) and the like apply to them all.
#[doc(alias = "b3dSetTerrainMaterial")]
#[track_caller]
pub fn b3d_set_terrain_material(terrain: Entity, column: i32, row: i32, material: i32) {
    call("b3d_set_terrain_material", |Engine { scene, simulation, site, .. }| {
        let (node, data) = scene.find_terrain(terrain)?;
        let (column, row) = cell(&data.field, column, row)?;
        let material = index("material", material, u32::from(MAX_FIELD_MATERIALS) - 1)? as u8;
        simulation.edit_terrain(scene, node, 0.0, *site, |field| field.set_material(column, row, material))
    })
}

/// The physics material of a cell.
#[doc(alias = "b3dGetTerrainMaterial")]
#[track_caller]
pub fn b3d_get_terrain_material(terrain: Entity, column: i32, row: i32) -> i32 {
    call("b3d_get_terrain_material", |Engine { scene, .. }| {
        let field = &scene.find_terrain(terrain)?.1.field;
        let (column, row) = cell(field, column, row)?;
        Ok(field.material(column, row)?.into())
    })
}
