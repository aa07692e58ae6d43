//! Joins a file's primitives into one geometry, with as few parts as their materials allow.

use std::rc::Rc;

use b3d_render::{Color, Vertex};
use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use rustc_hash::FxHashMap;

use super::document::Document;
use super::material::{Materials, Surface};
use super::{Loaded, Result, accessor};
use crate::assets::{Geometry, Image, Part};
use crate::check::MAX_COORDINATE;

/// The most primitives in a model, counting each once for every node that shows it.
const MAX_PRIMITIVES: u64 = 1 << 20;

/// What a file claims to hold, added up before any memory is taken for it.
#[derive(Default)]
pub(super) struct Budget {
    primitives: u64,
    vertices: u64,
    triangles: u64,
}

impl Budget {
    pub fn spend(&mut self, document: &Document, primitive: &Primitive) -> Result<()> {
        let add = |total: &mut u64, more: u64, limit: u64, noun: &str| {
            *total = total.saturating_add(more);
            if *total <= limit {
                Ok(())
            } else {
                Err(format!("it has more than the limit of {limit} {noun}"))
            }
        };
        add(&mut self.primitives, 1, MAX_PRIMITIVES, "primitives")?;
        let Some(layout) = Layout::of(document, primitive)? else { return Ok(()) };
        let triangles = if layout.mode == Mode::Triangles { layout.corners / 3 } else { layout.corners };
        add(&mut self.vertices, layout.vertices, Geometry::MAX_VERTICES as u64, "vertices")?;
        add(&mut self.triangles, triangles, Geometry::MAX_TRIANGLES as u64, "triangles")
    }
}

struct Layout {
    mode: Mode,
    positions: Index<Accessor>,
    vertices: u64,
    /// The length of the list, strip or fan.
    corners: u64,
}

impl Layout {
    /// `None` for a primitive that is not made of triangles.
    fn of(document: &Document, primitive: &Primitive) -> Result<Option<Self>> {
        let Valid(mode) = primitive.mode else { return Err("a primitive has an unknown mode".into()) };
        let has_area = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
        let Some(positions) = attribute(primitive, Semantic::Positions).filter(|_| has_area) else {
            return Ok(None);
        };
        let count = |index| document.get(index, "accessor").map(|accessor: &Accessor| accessor.count.0);
        let corners = count(primitive.indices.unwrap_or(positions))?;
        Ok(Some(Self { mode, positions, vertices: count(positions)?, corners }))
    }
}

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Valid(semantic)).copied()
}

pub(super) struct Merger<'a> {
    document: &'a Document,
    materials: Materials<'a>,
    vertices: Vec<Vertex>,
    groups: Vec<(Part, Vec<[u32; 3]>)>,
    /// By image, two-sidedness and unlitness.
    group_numbers: FxHashMap<(Option<*const Image>, bool, bool), usize>,
    skipped: usize,
}

impl<'a> Merger<'a> {
    pub fn new(document: &'a Document) -> Self {
        let (materials, group_numbers) = (Materials::new(document), FxHashMap::default());
        Self { document, materials, vertices: Vec::new(), groups: Vec::new(), group_numbers, skipped: 0 }
    }

    /// Adds a primitive that the [`Budget`] has passed.
    pub fn add(&mut self, primitive: &Primitive, transform: Affine3A) -> Result<()> {
        let Some(layout) = Layout::of(self.document, primitive)? else {
            self.skipped += 1;
            return Ok(());
        };
        let surface = self.materials.surface(primitive.material)?;
        let first = self.vertices.len() as u32;
        self.add_vertices(primitive, &layout, &surface, transform)?;

        let corners = match primitive.indices {
            Some(index) => accessor::indices(self.document, index, layout.corners as usize)?,
            None => (0..layout.vertices as u32).collect(),
        };
        if let Some(corner) = corners.iter().find(|&&corner| u64::from(corner) >= layout.vertices) {
            return Err(format!(
                "a triangle uses vertex {corner} of a primitive that has {}",
                layout.vertices
            ));
        }
        let mirrored = transform.matrix3.determinant() < 0.0;
        let outward =
            |[a, b, c]: [u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] }.map(|index| first + index);
        self.group(surface.part).extend(triangles(layout.mode, &corners).map(outward));
        Ok(())
    }

    fn add_vertices(
        &mut self,
        primitive: &Primitive,
        layout: &Layout,
        surface: &Surface,
        transform: Affine3A,
    ) -> Result<()> {
        let (document, count) = (self.document, layout.vertices as usize);
        let first = self.vertices.len();
        for position in accessor::floats(document, layout.positions, count)? {
            let position = transform.transform_point3(Vec3::from(position));
            if !position.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
                return Err(format!("a vertex is at {position}, beyond the limit of {MAX_COORDINATE}"));
            }
            // With no normal the renderer shades flat, which is what the format asks for.
            let mut vertex = Vertex::new(position, Vec3::ZERO, Vec2::ZERO);
            vertex.color = surface.color;
            self.vertices.push(vertex);
        }

        let vertices = &mut self.vertices[first..];
        if let Some(index) = attribute(primitive, Semantic::Normals) {
            let to_normal = normal_matrix(transform.matrix3);
            for (vertex, normal) in vertices.iter_mut().zip(accessor::floats(document, index, count)?) {
                vertex.normal = (to_normal * Vec3::from(normal)).normalize_or_zero();
            }
        }
        if let Some(index) = attribute(primitive, Semantic::TexCoords(surface.uv_set)) {
            for (vertex, uv) in vertices.iter_mut().zip(accessor::floats(document, index, count)?) {
                vertex.uv = surface.uv_transform.transform_point2(Vec2::from(uv));
                if !vertex.uv.is_finite() {
                    return Err("a texture transform is not finite".into());
                }
            }
        }
        if let Some(index) = attribute(primitive, Semantic::Colors(0)) {
            for (vertex, color) in vertices.iter_mut().zip(accessor::floats::<4>(document, index, count)?) {
                vertex.color = vertex.color * Color::from(color.map(|channel| channel.clamp(0.0, 1.0)));
            }
        }
        Ok(())
    }

    fn group(&mut self, part: Part) -> &mut Vec<[u32; 3]> {
        let key = (part.image.as_ref().map(Rc::as_ptr), part.two_sided, part.unlit);
        let number = *self.group_numbers.entry(key).or_insert_with(|| {
            self.groups.push((part, Vec::new()));
            self.groups.len() - 1
        });
        &mut self.groups[number].1
    }

    pub fn finish(self) -> Result<Loaded> {
        let (mut parts, mut triangles) = (Vec::new(), Vec::new());
        for (part, group) in self.groups.into_iter().filter(|(_, group)| !group.is_empty()) {
            parts.push(Part { first_triangle: triangles.len() as u32, ..part });
            triangles.extend(group);
        }
        if triangles.is_empty() {
            let note = if self.skipped > 0 { ", only points or lines" } else { "" };
            return Err(format!("it has no triangles{note}"));
        }
        let mut warnings = self.materials.warnings;
        if self.skipped > 0 {
            warnings.push(format!("points and lines are left out ({} primitives)", self.skipped));
        }
        Ok(Loaded { geometry: Geometry::new(self.vertices, triangles, parts), warnings })
    }
}

/// The inverse transpose up to a positive factor, which a flattening transform has too.
fn normal_matrix(matrix: Mat3A) -> Mat3A {
    let [x, y, z]: [Vec3A; 3] = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * matrix.determinant().signum()
}

fn triangles(mode: Mode, corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let count = if mode == Mode::Triangles { corners.len() / 3 } else { corners.len().saturating_sub(2) };
    let triangle = move |n: usize| match mode {
        Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
        Mode::TriangleFan => [0, n + 1, n + 2],
        _ => [3 * n, 3 * n + 1, 3 * n + 2],
    };
    // Strips repeat a corner to jump a gap.
    let has_area = |[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
    (0..count).map(move |n| triangle(n).map(|place| corners[place])).filter(has_area)
}
