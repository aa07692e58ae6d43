//! Reads a Wavefront OBJ file, with its MTL files, into one geometry.
//!
//! The parser is our own, because `tobj` rejects much that exporters write, and cannot triangulate concave
//! polygons.

mod census;
mod library;
mod lines;
mod maps;
mod mtl;
mod parse;
mod polygon;

use std::path::Path;

use b3d_render::{Color, Vertex};
use glam::Vec3;
use rustc_hash::FxHashMap;

use self::parse::{FaceVertex, ObjFace, ObjFile};
use super::builder::{MeshBuilder, check_count, require_mesh_memory};
use super::folder::ModelFolder;
use super::progress::{IMAGES, MESHES};
use super::warnings::Warnings;
use super::{MeshData, ModelMaterial, Result};

pub(super) fn load(
    text: &str,
    path: &Path,
    folder: &ModelFolder,
    warnings: &mut Warnings,
) -> Result<MeshData> {
    census::check_size(text)?;
    let mut obj = parse::parse(text)?;
    folder.progress.advance(IMAGES, 0, 1)?;
    let known = obj.positions.len();
    if let Some(corner) = obj.corners.iter().find(|corner| corner.position as usize >= known) {
        return Err(format!("a face uses vertex {}, and it has {known}", u64::from(corner.position) + 1));
    }
    if drop_invalid_attributes(&mut obj) {
        warnings
            .faults
            .push("faces name normals or texture coordinates that it lacks, and do without".into());
    }
    if obj.has_patches {
        warnings.leave_out("curved patches");
    }
    let materials = library::materials(&obj, path, folder, warnings)?;
    folder.progress.advance(MESHES, 0, 1)?;
    build(&obj, &materials)?.finish(warnings)
}

/// Drops UV and normal indices that are out of range, and returns whether there were any.
fn drop_invalid_attributes(ObjFile { corners, uvs, normals, .. }: &mut ObjFile) -> bool {
    let mut any = false;
    for FaceVertex { uv, normal, .. } in corners {
        any |= uv.take_if(|index| *index as usize >= uvs.len()).is_some();
        any |= normal.take_if(|index| *index as usize >= normals.len()).is_some();
    }
    any
}

impl ObjFile {
    /// A face's corners and their positions, in reverse order, so that it faces outwards after mirroring.
    fn outline(&self, face: &ObjFace, corners: &mut Vec<FaceVertex>, positions: &mut Vec<Vec3>) {
        self.corners[face.corners.start as usize..face.corners.end as usize].clone_into(corners);
        corners[1..].reverse();
        positions.clear();
        positions.extend(corners.iter().map(|corner| self.positions[corner.position as usize]));
    }

    /// By position and smoothing group: the normals of the faces there, weighted by their angles.
    fn smooth_normals(&self) -> FxHashMap<(u32, u32), Vec3> {
        let mut sums = FxHashMap::default();
        let mut corners = Vec::new();
        let mut positions = Vec::new();
        for face in self.faces.iter().filter(|face| face.smoothing != 0) {
            self.outline(face, &mut corners, &mut positions);
            let normal = polygon::normal(&positions).as_vec3();
            let count = corners.len();
            for (index, corner) in corners.iter().enumerate().filter(|(_, corner)| corner.normal.is_none()) {
                let direction =
                    |step: usize| (positions[(index + step) % count] - positions[index]).normalize_or_zero();
                let angle = libm::acosf(direction(1).dot(direction(count - 1)).clamp(-1.0, 1.0));
                *sums.entry((corner.position, face.smoothing)).or_default() += normal * angle;
            }
        }
        sums
    }
}

fn build(obj: &ObjFile, materials: &[ModelMaterial]) -> Result<MeshBuilder> {
    let mut builder = MeshBuilder::default();
    let smooth_normals = obj.smooth_normals();
    builder.skipped = obj.skipped;
    let groups: Vec<usize> = materials.iter().map(|material| builder.group(material)).collect();

    // Corners that agree in everything are one vertex.
    let mut numbers = FxHashMap::default();
    let mut corners = Vec::new();
    let mut positions = Vec::new();
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for face @ &ObjFace { material, smoothing, .. } in &obj.faces {
        obj.outline(face, &mut corners, &mut positions);
        vertices.clear();
        // Few positions may still make many vertices, which the census cannot know.
        if builder.vertices.len() + corners.len() > builder.vertices.capacity() {
            require_mesh_memory((builder.vertices.len() + corners.len()) as u64, 0)?;
        }
        for &FaceVertex { position, uv, normal } in &corners {
            let key = (position, uv, normal.ok_or(smoothing), material);
            vertices.push(*numbers.entry(key).or_insert_with(|| {
                // With no normal the renderer shades flat.
                let smooth = || {
                    smooth_normals
                        .get(&(position, smoothing))
                        .map_or(Vec3::ZERO, |sum| sum.normalize_or_zero())
                };
                let mut vertex = Vertex::new(
                    obj.positions[position as usize],
                    normal.map_or_else(smooth, |index| obj.normals[index as usize]),
                    uv.map(|index| obj.uvs[index as usize]).unwrap_or_default(),
                );
                vertex.color = materials[material as usize]
                    .bake_color(*obj.colors.get(position as usize).unwrap_or(&Color::WHITE));
                builder.vertices.push(vertex);
                builder.vertices.len() as u32 - 1
            }));
            check_count(builder.vertices.len() as u64, MeshData::MAX_VERTICES, "vertices")?;
        }
        polygon::triangulate(&positions, &mut triangles)?;
        builder.add_triangles(
            groups[material as usize],
            triangles.iter().map(|triangle| triangle.map(|index| vertices[index])),
        );
    }
    Ok(builder)
}
