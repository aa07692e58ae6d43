//! A terrain's heights and layers.

use std::cell::RefCell;
use std::rc::Rc;

use b3d_physics::{HeightField, MAX_SIZE};
use b3d_render::{Band, MAX_TERRAIN_LAYERS, MeshId, Vertex};
use glam::{Vec2, Vec3};

use super::decode::{decode_brightness, detect_format};
use super::file::MAX_FILE_BYTES;
use super::{FileRef, GpuHandle, Image, MeshData, Result};

/// In multiples of a camera's tolerance, which starts at one pixel. Shading does not depend on the level, so only outlines show it.
const DEFAULT_TOLERANCE: f32 = 2.0;

/// A [`b3d_render::TerrainLayer`], with images in place of ids.
#[derive(Clone)]
pub(crate) struct LayerSettings {
    pub image: Rc<Image>,
    pub size: f32,
    pub normal_map: Option<Rc<Image>>,
    pub splat_channel: Option<u8>,
    pub heights: Band,
    /// In degrees.
    pub slopes: Band,
}

/// A clone shares the heights until either is edited, and has no upload.
#[derive(Clone)]
pub(crate) struct TerrainData {
    pub field: HeightField,
    pub layers: [Option<LayerSettings>; MAX_TERRAIN_LAYERS],
    pub splat_map: Option<Rc<Image>>,
    pub tolerance: f32,
    pub gpu_handle: GpuHandle<MeshId>,
    /// The field as its upload has it, if there is one.
    pub uploaded: RefCell<Option<HeightField>>,
}

impl LayerSettings {
    /// A layer that shows everywhere.
    pub fn new(image: Rc<Image>, size: f32) -> Self {
        let (heights, slopes) = (Band::new(-MAX_SIZE, MAX_SIZE, 0.0), Band::new(0.0, 90.0, 0.0));
        Self { image, size, normal_map: None, splat_channel: None, heights, slopes }
    }
}

impl TerrainData {
    /// The most cells that are turned into a mesh.
    pub const MAX_MESH_CELLS: u32 = 1 << 18;

    pub fn new(field: HeightField) -> Self {
        Self {
            field,
            layers: Default::default(),
            splat_map: None,
            tolerance: DEFAULT_TOLERANCE,
            gpu_handle: GpuHandle::default(),
            uploaded: RefCell::default(),
        }
    }

    /// The minimum and maximum corners, in its own space.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let (columns, rows) = (self.field.columns(), self.field.rows());
        let [low, high] = self.field.height_range(0..columns, 0..rows);
        (Vec3::new(0.0, low, 0.0), Vec3::new(columns as f32, high, rows as f32))
    }

    /// Its corners and its triangles, for a collision shape. `None` if it has over [`Self::MAX_MESH_CELLS`].
    pub fn to_mesh(&self) -> Option<MeshData> {
        let (field, columns, rows) = (&self.field, self.field.columns(), self.field.rows());
        if columns * rows > Self::MAX_MESH_CELLS {
            return None;
        }
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for (column, row) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row))) {
            vertices.push(Vertex::new(corner(field, column, row), Vec3::Y, Vec2::ZERO));
            if column < columns && row < rows && matches!(field.is_hole(column, row), Ok(false)) {
                let (near, far) = (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
                triangles.extend([[near, far, near + 1], [near + 1, far, far + 1]]);
            }
        }
        Some(MeshData::new(vertices, triangles, Vec::new()))
    }
}

fn corner(field: &HeightField, column: u32, row: u32) -> Vec3 {
    Vec3::new(column as f32, field.height(column, row).unwrap_or_default(), row as f32)
}

/// The triangles of a cell that exists, hole or not.
pub(crate) fn cell_triangles(field: &HeightField, column: u32, row: u32) -> [[Vec3; 3]; 2] {
    let [first, along_x, along_z, last] =
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| corner(field, column + x, row + z));
    [[first, along_z, along_x], [along_x, along_z, last]]
}

/// Heights from 0 to 1, one for each pixel of an image file. Its top row is the last.
pub(crate) fn load_heights(file: &FileRef) -> Result<HeightField> {
    let bytes = file.read(MAX_FILE_BYTES)?;
    let image = decode_brightness(&bytes, detect_format(&bytes, Some(&file.path))?)?;
    let (width, height) = image.dimensions();
    if width.min(height) < 2 {
        return Err(format!("it is {width} × {height}, and a terrain needs at least 2 pixels a side"));
    }
    let levels: &[u16] = image.as_raw();
    let height_at = |column: u32, row: u32| {
        f32::from(levels[((height - 1 - row) * width + column) as usize]) / f32::from(u16::MAX)
    };
    HeightField::from_fn(width - 1, height - 1, height_at).map_err(|error| error.to_string())
}
