//! Smooth normals, which after the first time are found only around the vertices that have moved.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::adjacency::distinct;
use super::{MeshData, MeshRevision};

/// The vertices that had the same position and normal, and so count as one.
pub(super) struct SmoothGroups {
    /// By vertex: the next in its group. Each group is a cycle.
    next: Vec<u32>,
    /// When the normals were last found.
    revision: MeshRevision,
}

impl SmoothGroups {
    fn members(&self, first: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(first), move |&member| {
            Some(self.next[member as usize]).filter(|&next| next != first)
        })
    }
}

impl MeshData {
    /// Gives each vertex the mean normal of its triangles, weighted by their angles there.
    ///
    /// Vertices that had the same position and normal count as one, so the seam of a sphere stays
    /// smooth and the edges of a cube stay sharp.
    pub fn update_normals(&mut self) {
        let count = self.vertices.len();
        let known = self
            .cache
            .smooth_groups
            .take()
            .and_then(|groups| Some((self.moved_since(groups.revision)?, groups)));
        let is_first = known.is_none();
        let (affected, mut groups) = match known {
            Some((moved, groups)) => {
                let neighbours = self
                    .triangles_around(&moved)
                    .into_iter()
                    .flat_map(|triangle| self.triangles[triangle as usize]);
                let neighbours = distinct(neighbours.chain(moved).collect(), count);
                (
                    distinct(
                        neighbours.into_iter().flat_map(|vertex| groups.members(vertex)).collect(),
                        count,
                    ),
                    groups,
                )
            }
            None => (
                (0..count as u32).collect(),
                SmoothGroups { next: (0..count as u32).collect(), revision: MeshRevision::default() },
            ),
        };
        self.regroup(&mut groups, &affected, is_first);

        let mut normals = Vec::with_capacity(affected.len());
        // Each group is summed once, at its lowest member, which is the only one whose successor is not below it.
        for &first in affected.iter().filter(|&&vertex| groups.next[vertex as usize] >= vertex) {
            let normal = groups
                .members(first)
                .map(|member| self.weighted_normal(member))
                .sum::<Vec3>()
                .normalize_or_zero();
            normals.extend(groups.members(first).map(|member| (member, normal)));
        }
        for (index, normal) in normals {
            let old = self.vertices[index as usize];
            let vertex = &mut self.vertices[index as usize];
            (vertex.normal, vertex.tangent) = (normal, Vec4::ZERO);
            let new = *vertex;
            self.log_edit(index, old, new);
        }
        if is_first {
            // Most meshes never need it again.
            self.cache.adjacency.take();
        }
        groups.revision = self.revision();
        self.cache.smooth_groups = Some(groups);
    }

    /// Groups ascending vertices afresh, so that each cycle descends. After the first time, groups only split.
    fn regroup(&self, groups: &mut SmoothGroups, vertices: &[u32], is_first: bool) {
        let mut lowest_alike = FxHashMap::default();
        for &index in vertices {
            let vertex = &self.vertices[index as usize];
            let next = &mut groups.next;
            if std::mem::replace(&mut next[index as usize], index) == index && !is_first
                || vertex.normal == Vec3::ZERO
            {
                continue;
            }
            let key =
                [vertex.position, vertex.normal].map(|vector| (vector + 0.0).to_array().map(f32::to_bits));
            let lowest = *lowest_alike.entry(key).or_insert(index);
            next.swap(index as usize, lowest as usize);
        }
    }

    /// The sum of the normals of a vertex's triangles, each times its angle there.
    fn weighted_normal(&self, vertex: u32) -> Vec3 {
        let weighted = |&triangle: &u32| {
            let mut corners = self.corners(triangle);
            corners.rotate_left(
                self.triangles[triangle as usize].iter().position(|&index| index == vertex).unwrap_or(0),
            );
            let [one, other] = [1, 2].map(|corner| (corners[corner] - corners[0]).normalize_or_zero());
            one.cross(other).normalize_or_zero() * one.dot(other).clamp(-1.0, 1.0).acos()
        };
        self.triangles_at(vertex).iter().map(weighted).sum()
    }
}
