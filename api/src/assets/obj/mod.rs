//! Reads a Wavefront OBJ file, with its MTL files, into one geometry.
//!
//! The parser is our own, because those of the crates refuse much that old exporters write.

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

use self::parse::{Contents, Corner, Face};
use super::builder::{Builder, check_count};
use super::folder::Folder;
use super::{Geometry, Result, Surface};

pub(super) fn load(text: &str, path: &Path, folder: &Folder, warnings: &mut Vec<String>) -> Result<Geometry> {
    let mut contents = parse::parse(text)?;
    let known = contents.positions.len();
    if let Some(corner) = contents.corners.iter().find(|corner| corner.position as usize >= known) {
        return Err(format!("a face uses vertex {}, and it has {known}", u64::from(corner.position) + 1));
    }
    if drop_lost_attributes(&mut contents) {
        warnings.push("faces name normals or texture coordinates that it lacks, and do without".into());
    }
    if contents.has_patches {
        warnings.push("curved patches are left out".into());
    }
    let surfaces = library::surfaces(&contents, path, folder, warnings);
    build(&contents, &surfaces)?.finish(warnings)
}

/// Says whether there were any.
fn drop_lost_attributes(Contents { corners, uvs, normals, .. }: &mut Contents) -> bool {
    let mut any = false;
    for Corner { uv, normal, .. } in corners {
        any |= uv.take_if(|index| *index as usize >= uvs.len()).is_some();
        any |= normal.take_if(|index| *index as usize >= normals.len()).is_some();
    }
    any
}

impl Contents {
    /// A face's corners and their positions, turned about so that it faces outwards in the mirror.
    fn outline(&self, face: &Face, corners: &mut Vec<Corner>, positions: &mut Vec<Vec3>) {
        self.corners[face.corners.start as usize..face.corners.end as usize].clone_into(corners);
        corners[1..].reverse();
        positions.clear();
        positions.extend(corners.iter().map(|corner| self.positions[corner.position as usize]));
    }

    /// By position and smoothing group: the normals of the faces there, weighted by their angles.
    fn smooth_normals(&self) -> FxHashMap<(u32, u32), Vec3> {
        let (mut sums, mut corners, mut positions) = (FxHashMap::default(), Vec::new(), Vec::new());
        for face in self.faces.iter().filter(|face| face.smoothing != 0) {
            self.outline(face, &mut corners, &mut positions);
            let (normal, count) = (polygon::normal(&positions).as_vec3(), corners.len());
            for (place, corner) in corners.iter().enumerate().filter(|(_, corner)| corner.normal.is_none()) {
                let way =
                    |step: usize| (positions[(place + step) % count] - positions[place]).normalize_or_zero();
                let angle = libm::acosf(way(1).dot(way(count - 1)).clamp(-1.0, 1.0));
                *sums.entry((corner.position, face.smoothing)).or_default() += normal * angle;
            }
        }
        sums
    }
}

fn build(contents: &Contents, surfaces: &[Surface]) -> Result<Builder> {
    let (mut builder, smooth_normals) = (Builder::default(), contents.smooth_normals());
    builder.skipped = contents.skipped;
    let groups: Vec<usize> = surfaces.iter().map(|surface| builder.group(surface)).collect();

    // Corners that agree in everything are one vertex.
    let mut numbers = FxHashMap::default();
    let (mut corners, mut positions, mut vertices, mut triangles) = Default::default();
    for face @ &Face { material, smoothing, .. } in &contents.faces {
        contents.outline(face, &mut corners, &mut positions);
        Vec::clear(&mut vertices);
        for &Corner { position, uv, normal } in &corners {
            let key = (position, uv, normal.ok_or(smoothing), material);
            vertices.push(*numbers.entry(key).or_insert_with(|| {
                // With no normal the renderer shades flat.
                let smooth = || {
                    smooth_normals
                        .get(&(position, smoothing))
                        .map_or(Vec3::ZERO, |sum| sum.normalize_or_zero())
                };
                let mut vertex = Vertex::new(
                    contents.positions[position as usize],
                    normal.map_or_else(smooth, |index| contents.normals[index as usize]),
                    uv.map(|index| contents.uvs[index as usize]).unwrap_or_default(),
                );
                vertex.color = surfaces[material as usize]
                    .paint(*contents.colors.get(position as usize).unwrap_or(&Color::WHITE));
                builder.vertices.push(vertex);
                builder.vertices.len() as u32 - 1
            }));
            check_count(builder.vertices.len() as u64, Geometry::MAX_VERTICES, "vertices")?;
        }
        polygon::cut(&positions, &mut triangles)?;
        builder.add_triangles(
            groups[material as usize],
            triangles.iter().map(|triangle| triangle.map(|place| vertices[place])),
        );
    }
    Ok(builder)
}
