//! The triangles around each vertex of a mesh.

use super::MeshData;

/// In compressed sparse rows.
pub(super) struct Adjacency {
    /// By vertex, where its triangles start, and then the end.
    starts: Vec<u32>,
    triangles: Vec<u32>,
}

impl Adjacency {
    fn new(vertex_count: usize, corners: &[u32]) -> Self {
        let mut starts = vec![0; vertex_count + 1];
        corners.iter().for_each(|&vertex| starts[vertex as usize] += 1);
        (1..=vertex_count).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut triangles = vec![0; corners.len()];
        for (corner, &vertex) in corners.iter().enumerate().rev() {
            starts[vertex as usize] -= 1;
            triangles[starts[vertex as usize] as usize] = corner as u32 / 3;
        }
        Self { starts, triangles }
    }
}

impl MeshData {
    pub(super) fn triangles_at(&self, vertex: u32) -> &[u32] {
        let Adjacency { starts, triangles } = self
            .cache
            .adjacency
            .get_or_init(|| Adjacency::new(self.vertices.len(), self.triangles.as_flattened()));
        &triangles[starts[vertex as usize] as usize..starts[vertex as usize + 1] as usize]
    }

    /// The triangles that have any of some vertices, in order.
    pub fn triangles_around(&self, vertices: &[u32]) -> Vec<u32> {
        distinct(
            vertices.iter().flat_map(|&vertex| self.triangles_at(vertex)).copied().collect(),
            self.triangles.len(),
        )
    }
}

/// Sorts indices that are below `limit`, and drops the repeats.
pub(super) fn distinct(mut indices: Vec<u32>, limit: usize) -> Vec<u32> {
    // Marking takes the time of the limit, and sorting some ten times that of the indices.
    if indices.len() > limit / 10 {
        let mut is_listed = vec![false; limit];
        indices.drain(..).for_each(|index| is_listed[index as usize] = true);
        indices.extend((0..limit as u32).filter(|&index| is_listed[index as usize]));
    } else {
        indices.sort_unstable();
        indices.dedup();
    }
    indices
}
