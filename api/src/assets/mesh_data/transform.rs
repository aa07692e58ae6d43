//! Moving all the vertices of a mesh: by a matrix, inside out, or into a pose.

use std::rc::Rc;

use b3d_render::{Influence, Vertex};
use glam::{Affine3A, Mat3A, Vec3A, Vec4};

use super::MeshData;

impl MeshData {
    /// A mirror reverses the winding too, so that triangles still face outwards. Its levels of detail follow.
    pub fn transform(&mut self, matrix: &Affine3A) {
        let axes = matrix.matrix3;
        let stretch = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
        self.edit_all_levels(stretch, &|mesh| {
            let to_normal = normal_matrix(axes);
            for delta in &mut mesh.morph_deltas {
                // The vertex's normal is about to be scaled to unit length.
                let length = (to_normal * mesh.vertices[delta.vertex as usize].normal).length();
                delta.position = axes * delta.position;
                delta.normal = Some(to_normal * delta.normal / length)
                    .filter(|normal| normal.is_finite())
                    .unwrap_or_default();
            }
            mesh.vertices.iter_mut().for_each(|vertex| transform_vertex(vertex, matrix));
            if is_mirror(matrix) {
                mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
            }
        });
    }

    /// Turns it inside out. Its levels of detail follow.
    pub fn flip(&mut self) {
        self.edit_all_levels(1.0, &|mesh| {
            mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
            mesh.vertices
                .iter_mut()
                .for_each(|vertex| (vertex.normal, vertex.tangent.w) = (-vertex.normal, -vertex.tangent.w));
            mesh.morph_deltas.iter_mut().for_each(|delta| delta.normal = -delta.normal);
        });
    }

    /// `stretch` multiplies the errors of the levels.
    fn edit_all_levels(&mut self, stretch: f32, edit: &impl Fn(&mut Self)) {
        let mut levels = std::mem::take(&mut self.levels);
        self.invalidate();
        edit(self);
        for level in &mut levels {
            Rc::make_mut(&mut level.geometry).edit_all_levels(stretch, edit);
            level.error = (level.error * stretch).min(f32::MAX);
        }
        self.levels = levels;
    }

    /// A rigid copy, with changes to its morph weights and then any skinning matrices applied.
    pub fn posed(&self, joints: &[Affine3A], weights: &[f32]) -> Self {
        let mut vertices = self.vertices.clone();
        for delta in &self.morph_deltas {
            let (vertex, weight) = (&mut vertices[delta.vertex as usize], weights[usize::from(delta.target)]);
            vertex.position += delta.position * weight;
            vertex.normal += delta.normal * weight;
        }
        if !joints.is_empty() {
            vertices
                .iter_mut()
                .zip(&self.influences)
                .for_each(|(vertex, influence)| skin_vertex(vertex, influence, joints));
        }
        Self::new(vertices, self.triangles.clone(), self.parts.clone())
    }
}

pub(super) fn is_mirror(matrix: &Affine3A) -> bool {
    matrix.matrix3.as_dmat3().determinant() < 0.0
}

pub(super) fn transform_vertex(vertex: &mut Vertex, matrix: &Affine3A) {
    vertex.position = matrix.transform_point3(vertex.position);
    vertex.normal = (normal_matrix(matrix.matrix3) * vertex.normal).normalize_or_zero();
    vertex.tangent = transform_tangent(matrix.matrix3, vertex.tangent);
}

/// `joints` are skinning matrices.
pub(in crate::assets) fn skin_vertex(vertex: &mut Vertex, influence: &Influence, joints: &[Affine3A]) {
    let mut blended = Affine3A::ZERO;
    for (joint, weight) in
        influence.joints.into_iter().zip(influence.weights).filter(|&(_, weight)| weight > 0.0)
    {
        let Affine3A { matrix3, translation } = joints[usize::from(joint)];
        blended.matrix3 += matrix3 * weight;
        blended.translation += translation * weight;
    }
    transform_vertex(vertex, &blended);
}

/// The inverse transpose up to a positive factor, which is defined even for a singular matrix.
pub(in crate::assets) fn normal_matrix(matrix: Mat3A) -> Mat3A {
    let [x, y, z]: [Vec3A; 3] = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * matrix.determinant().signum()
}

/// A mirror reverses the side of the bitangent. A tangent with no direction becomes zero, which stands for none.
pub(in crate::assets) fn transform_tangent(matrix: Mat3A, tangent: Vec4) -> Vec4 {
    let side = tangent.w.signum() * matrix.determinant().signum();
    (matrix * tangent.truncate())
        .try_normalize()
        .filter(|_| side.is_finite())
        .map_or(Vec4::ZERO, |along| along.extend(side))
}
