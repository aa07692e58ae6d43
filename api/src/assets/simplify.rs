//! Makes the levels of detail of a mesh.
//!
//! The tolerated error grows by √2 from one step to the next, and a step that saves enough becomes a level. Each connected component is
//! simplified by itself, by meshoptimizer's quadric edge collapse. Components that are too small for that, such as leaves, are thinned
//! out, and those that remain are enlarged to cover the same area (Cook, Halstead, Planck and Ryu, "Stochastic simplification of
//! aggregate detail", 2007).

use std::f32::consts::SQRT_2;
use std::rc::Rc;

use b3d_render::{MAX_LEVELS, MorphDelta, Vertex};
use glam::Vec3;
use meshoptimizer_rs::{
    Attributes, Limits, Positions, SimplifyOptions, SimplifySettings, VertexFlags, Workspace,
    simplify_with_attributes,
};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{MeshData, MeshLevel, Result, Submesh};

/// The errors of the first step and the last are the mesh's diagonal over √2 to these powers.
const FINEST: i32 = 22;
const COARSEST: i32 = 4;
/// A level has at most this fraction of the triangles of the one before. Each costs a draw call.
const MAX_KEPT_FRACTION: f32 = 0.65;
/// A component is thinned out once it is fewer than this many errors across.
const MIN_ERRORS_ACROSS: f32 = 4.0;
/// Errors add up from one simplification to the next, so each starts from one that used at most this share of its tolerance. Starting
/// from the full mesh would be several times slower.
const MAX_INHERITED_ERROR: f32 = 0.2;
/// A component keeps at least this fraction of its area, so that a trunk or a pole does not collapse into a line.
const MIN_AREA_FRACTION: f32 = 0.5;
/// How much a change of the normal and of the colour count, beside a move by the component's size.
const ATTRIBUTE_WEIGHTS: [f32; 7] = [0.1, 0.1, 0.1, 0.5, 0.5, 0.5, 0.5];

/// Triangles that are joined by their corners' positions.
#[derive(Default)]
struct Component {
    /// For each of its own vertices: the mesh's vertex, and the part.
    origins: Vec<(u32, u32)>,
    positions: Vec<[f32; 3]>,
    attributes: Vec<[f32; 7]>,
    flags: Vec<VertexFlags>,
    /// As far as it has been simplified.
    indices: Vec<u32>,
    error: f32,
    /// The indices and the errors that it had before, oldest first.
    earlier: Vec<(Vec<u32>, f32)>,
    center: Vec3,
    /// The diagonal of its AABB.
    size: f32,
    /// Before any simplification.
    area: f32,
    /// From 0 to 1. Those of the highest ranks are the first to go.
    rank: f32,
}

pub(crate) fn make_levels(mesh: &MeshData) -> Result<Vec<MeshLevel>> {
    let mut components = components(mesh);
    let (min, max) = mesh.bounds();
    let largest = components.iter().map(|component| component.size).fold(0.0, f32::max);
    let mut workspace = Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let (mut levels, mut previous_triangles) = (Vec::new(), mesh.triangles().len());
    for tolerance in
        (COARSEST..=FINEST).rev().map(|power| min.distance(max) / SQRT_2.powi(power)).filter(|&it| it > 0.0)
    {
        let (mut kept, mut error) = (Vec::new(), 0f32);
        for component in &mut components {
            let mut enlargement = (MIN_ERRORS_ACROSS * tolerance / component.size).max(1.0);
            // The main body of a mesh always stays, at its own size.
            if component.size == largest && largest >= min.distance(max) / 4.0 {
                enlargement = 1.0;
            }
            if enlargement > 1.0 {
                error = tolerance;
            }
            if component.rank * enlargement * enlargement < 1.0 {
                component.simplify(tolerance / enlargement, &mut workspace)?;
                error = error.max(component.error * enlargement);
                kept.push((&*component, enlargement * component.area_compensation()));
            }
        }
        let triangles: usize = kept.iter().map(|(component, _)| component.indices.len() / 3).sum();
        if triangles > 0 && triangles as f32 <= MAX_KEPT_FRACTION * previous_triangles as f32 {
            previous_triangles = triangles;
            // Even a flat mesh loses its vertices, which a program's shader may move, so no level is free of error.
            levels.push(MeshLevel {
                geometry: Rc::new(assemble(mesh, &kept)),
                error: error.max(tolerance / 2.0),
                distance: 0.0,
            });
        }
    }
    // The finest save the least.
    Ok(levels.split_off(levels.len().saturating_sub(MAX_LEVELS)))
}

fn components(mesh: &MeshData) -> Vec<Component> {
    // A union-find forest, in which vertices at one position start joined.
    let mut first_at = FxHashMap::default();
    let first = |(index, vertex): (u32, &Vertex)| {
        *first_at.entry((vertex.position + 0.0).to_array().map(f32::to_bits)).or_insert(index)
    };
    let welded: Vec<u32> = (0..).zip(mesh.vertices()).map(first).collect();
    let mut parents = welded.clone();
    for &[a, b, c] in mesh.triangles() {
        for other in [b, c] {
            let [one, other] = [a, other].map(|vertex| find_root(&mut parents, vertex));
            parents[one.max(other) as usize] = one.min(other);
        }
    }

    let mut components: Vec<Component> = Vec::new();
    let (mut numbers, mut local_indices, mut first_copies) =
        (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
    for (part, (submesh, end)) in (0..).zip(mesh.parts()) {
        for &index in mesh.triangles()[submesh.first_triangle as usize..end as usize].as_flattened() {
            let number = *numbers.entry(find_root(&mut parents, index)).or_insert(components.len());
            if number == components.len() {
                components.push(Component::default());
            }
            let component = &mut components[number];
            let local = *local_indices.entry((index, part)).or_insert_with(|| {
                let first_copy =
                    *first_copies.entry(welded[index as usize]).or_insert(component.origins.len());
                component.add_vertex(mesh, (index, part), first_copy)
            });
            component.indices.push(local);
        }
    }
    for (number, component) in (0_u32..).zip(&mut components) {
        let points = component.positions.iter().map(|&point| Vec3::from(point));
        let (min, max) =
            points.fold((Vec3::MAX, Vec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
        component.center = min.midpoint(max);
        component.size = min.distance(max);
        component.area = component.area_of(&component.indices);
        component.rank = (xxh3_64(&number.to_le_bytes()) >> 40) as f32 / (1 << 24) as f32;
    }
    components.retain(|component| component.area > 0.0);
    components
}

fn find_root(parents: &mut [u32], mut vertex: u32) -> u32 {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}

impl Component {
    /// `first_copy` is the first of its vertices at the same position, which may be this one.
    fn add_vertex(&mut self, mesh: &MeshData, origin: (u32, u32), first_copy: usize) -> u32 {
        let Vertex { position, normal, color, .. } = mesh.vertices()[origin.0 as usize];
        let Vec3 { x, y, z } = normal.normalize_or_zero();
        self.origins.push(origin);
        self.positions.push(position.into());
        self.attributes.push([x, y, z, color.r, color.g, color.b, color.a]);
        self.flags.push(VertexFlags::EMPTY);
        // An edge may collapse across a crease, but not across a seam of a texture, a colour or a material.
        let look = |(index, part): (u32, u32)| {
            let vertex = &mesh.vertices()[index as usize];
            (vertex.uv, vertex.second_uv, vertex.color, part)
        };
        let local = self.origins.len() - 1;
        if look(origin) != look(self.origins[first_copy]) {
            self.flags[local] = VertexFlags::PROTECT;
            self.flags[first_copy] = VertexFlags::PROTECT;
        }
        local as u32
    }

    fn area_of(&self, indices: &[u32]) -> f32 {
        let corners = indices
            .as_chunks::<3>()
            .0
            .iter()
            .map(|corners| corners.map(|index| Vec3::from(self.positions[index as usize]).as_dvec3()));
        corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum::<f64>() as f32
    }

    /// Simplifies it as far as an error of `tolerance` in all allows.
    fn simplify(&mut self, tolerance: f32, workspace: &mut Workspace) -> Result<()> {
        if self.indices.len() <= 6 || tolerance <= self.error {
            return Ok(());
        }
        self.earlier.push((self.indices.clone(), self.error));
        self.earlier.drain(
            ..self
                .earlier
                .iter()
                .rposition(|&(_, error)| error <= MAX_INHERITED_ERROR * tolerance)
                .unwrap_or(0),
        );
        let (source, inherited) = &self.earlier[0];
        let width = ATTRIBUTE_WEIGHTS.len();
        let options = SimplifyOptions::ERROR_ABSOLUTE | SimplifyOptions::PERMISSIVE;
        // A collapse to nothing is within the tolerance of anything thin, so the triangles are also bounded from below.
        let mut floor = 0;
        while floor < self.indices.len() {
            let settings =
                SimplifySettings { target_index_count: floor, target_error: tolerance - inherited, options };
            let simplified = Attributes::from_interleaved(
                self.attributes.as_flattened(),
                self.positions.len(),
                width,
                width,
                0,
            )
            .and_then(|attributes| {
                simplify_with_attributes(
                    source,
                    Positions::from_packed(&self.positions),
                    attributes,
                    &ATTRIBUTE_WEIGHTS,
                    Some(&self.flags),
                    settings,
                    workspace,
                )
            })
            .map_err(|error| format!("it cannot be simplified: {error}"))?;
            if self.area_of(&simplified.indices) >= MIN_AREA_FRACTION * self.area {
                if simplified.indices.len() < self.indices.len() {
                    self.indices = simplified.indices;
                    self.error = inherited + simplified.error;
                }
                break;
            }
            floor = 2 * floor.max(simplified.indices.len()).max(6);
        }
        Ok(())
    }

    /// Collapses shrink what is convex. This scale gives it back its area, as far as its error allows.
    fn area_compensation(&self) -> f32 {
        (self.area / self.area_of(&self.indices)).sqrt().clamp(1.0, 1.0 + 2.0 * self.error / self.size)
    }
}

/// A mesh of components, each scaled about its centre, with only the vertices that they still use.
fn assemble(mesh: &MeshData, kept: &[(&Component, f32)]) -> MeshData {
    let (mut vertices, mut influences) = (Vec::new(), Vec::new());
    let mut by_part = vec![Vec::new(); mesh.parts().count()];
    let mut copies = FxHashMap::<u32, Vec<u32>>::default();
    for &(component, scale) in kept {
        let mut placed = vec![None; component.origins.len()];
        for corners in component.indices.as_chunks::<3>().0 {
            let triangle = corners.map(|local| {
                *placed[local as usize].get_or_insert_with(|| {
                    let (origin, _) = component.origins[local as usize];
                    let mut vertex = mesh.vertices()[origin as usize];
                    vertex.position += (vertex.position - component.center) * (scale - 1.0);
                    if !mesh.morph_deltas().is_empty() {
                        copies.entry(origin).or_default().push(vertices.len() as u32);
                    }
                    influences.extend(mesh.influences().get(origin as usize));
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                })
            });
            by_part[component.origins[corners[0] as usize].1 as usize].push(triangle);
        }
    }
    let (mut triangles, mut parts) = (Vec::new(), Vec::new());
    for ((part, _), own) in mesh.parts().zip(by_part).filter(|(_, own)| !own.is_empty()) {
        parts.push(Submesh { first_triangle: triangles.len() as u32, material: part.material.clone() });
        triangles.extend(own);
    }
    let deltas = mesh.morph_deltas().iter().flat_map(|delta| {
        copies
            .get(&delta.vertex)
            .into_iter()
            .flatten()
            .map(|&vertex| MorphDelta::new(vertex, delta.target, delta.position, delta.normal))
    });
    MeshData::new(vertices, triangles, parts).deformable(influences, deltas.collect())
}
