//! The meshes below an entity, taken as one in its space: a level's shape, its bounds, or what is merged into another mesh.

use std::rc::Rc;

use b3d_render::{AlphaMode, Blend};
use glam::{Affine2, Affine3A, Vec3};

use super::{MapKind, Model, NodeId, Scene, WorldTransform};
use crate::assets::{Image, MeshData, ModelMaterial, Surface, TerrainData, TextureMap};
use crate::check;
use crate::error::{Fault, Outcome};

/// One mesh in its present pose.
pub(crate) struct Piece {
    pub node: NodeId,
    pub geometry: Rc<MeshData>,
    /// To the space of the entity that was asked about.
    pub matrix: Affine3A,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PieceFilter {
    All,
    /// Leaves out each descendant that has a body or a character of its own, with all below it.
    WithoutActors,
}

impl Piece {
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.geometry.vertices().iter().map(|vertex| self.matrix.transform_point3(vertex.position))
    }
}

impl Scene {
    /// A node's own triangles or, if it has none, those of each mesh below it, hidden or not.
    pub fn pieces(&mut self, root: NodeId, filter: PieceFilter) -> Vec<Piece> {
        let is_mesh = self.models.triangles(&self[root]).is_some();
        // Local transforms are composed, so that the result does not depend on where the root is.
        let (mut pieces, mut waiting) = (Vec::new(), vec![(root, WorldTransform::IDENTITY)]);
        while let Some((node, transform)) = waiting.pop() {
            if let Some(geometry) = self.models.triangles(&self[node]).cloned() {
                let geometry = self.deformation(node).map_or_else(
                    || geometry.clone(),
                    |pose| Rc::new(geometry.posed(&pose.joints, &pose.weights)),
                );
                let matrix = match self.posed_space(node) {
                    space if space == node => transform.matrix.into(),
                    space => self.relative_matrix(space, root),
                };
                pieces.push(Piece { node, geometry, matrix });
            }
            if is_mesh {
                break;
            }
            let children = Vec::from_iter(
                self.graph
                    .children(node)
                    .filter(|&child| filter == PieceFilter::All || self[child].actor.is_none()),
            );
            waiting
                .extend(children.into_iter().rev().map(|child| (child, transform.child(self.local(child)))));
        }
        pieces
    }

    /// From one node's space to another's. It is not finite if that has a scale of zero.
    pub fn relative_matrix(&mut self, from: NodeId, to: NodeId) -> Affine3A {
        if from == to {
            return Affine3A::IDENTITY;
        }
        let [from, to] = [from, to].map(|node| self.world_transform(node).matrix.as_daffine3());
        (to.inverse() * from).as_affine3().into()
    }

    /// The triangles that a body takes its shape from: the node's own, or else one mesh of those below it.
    pub fn collision_geometry(&mut self, argument: &'static str, node: NodeId) -> Outcome<Rc<MeshData>> {
        if let Some(own) = self.models.triangles(&self[node]) {
            return Ok(own.clone());
        }
        if let Some(terrain) = self.models.terrain(&self[node]) {
            let (entity, most) = (self[node].handle.0, TerrainData::MAX_MESH_CELLS);
            let too_large = || {
                Fault::argument(
                    argument,
                    format!(
                        "terrain {entity} has over {most} cells, which is too many for any shape but BODY_TERRAIN or a solid"
                    ),
                )
            };
            return terrain.to_mesh().map(Rc::new).ok_or_else(too_large);
        }
        let pieces = self.pieces(node, PieceFilter::WithoutActors);
        match &pieces[..] {
            [] => Err(Fault::argument(
                argument,
                format!("entity {} has no triangles to take a shape or a size from", self[node].handle.0),
            )),
            [only] if only.matrix == Affine3A::IDENTITY => Ok(only.geometry.clone()),
            _ => {
                let mut merged = MeshData::default();
                check_merge(&merged, &pieces)?;
                pieces.iter().for_each(|piece| merged.append(&piece.geometry, &piece.matrix, None));
                Ok(Rc::new(merged))
            }
        }
    }
}

fn check_merge(target: &MeshData, pieces: &[Piece]) -> Outcome {
    let total = |count: fn(&MeshData) -> usize| {
        count(target) + pieces.iter().map(|piece| count(&piece.geometry)).sum::<usize>()
    };
    let (vertices, triangles) = (total(|mesh| mesh.vertices().len()), total(|mesh| mesh.triangles().len()));
    if vertices > MeshData::MAX_VERTICES || triangles > MeshData::MAX_TRIANGLES {
        let (most_vertices, most_triangles) = (MeshData::MAX_VERTICES, MeshData::MAX_TRIANGLES);
        return Err(Fault::new(format!(
            "{vertices} vertices and {triangles} triangles are over one mesh's limits of {most_vertices} and {most_triangles}"
        )));
    }
    pieces.iter().flat_map(Piece::positions).try_for_each(|position| check::in_range(position).map(drop))
}

/// Adds pieces to a mesh, as their entities show them.
pub(crate) fn merge_into(scene: &mut Scene, target: NodeId, pieces: &[Piece]) -> Outcome {
    check_merge(scene.models.geometry(&scene[target]), pieces)?;
    for piece in pieces {
        let model = scene[piece.node].model();
        // The mesh's upload will name these textures for good, so a later edit must not move them.
        let material = model.material();
        let has_moved =
            material.maps.iter().chain([&material.image]).flatten().filter(|image| image.unshare()).count()
                > 0;
        drop(material);
        let surface = surface_of(model, &piece.geometry);
        if has_moved {
            scene.models.restyle_all();
        }
        scene.models.edit_geometry(&scene.graph, target).append(
            &piece.geometry,
            &piece.matrix,
            Some(&surface),
        );
    }
    Ok(())
}

fn surface_of(model: &Model, geometry: &MeshData) -> Surface {
    let (overrides, color) = (model.material(), model.color());
    let replace = |own: &mut Option<TextureMap>, image: &Option<Rc<Image>>, second_uv| {
        if let Some(image) = image {
            *own = Some(TextureMap { image: image.clone(), transform: Affine2::IDENTITY, second_uv });
        }
    };
    let overridden = |own: &ModelMaterial| {
        let mut material = own.clone();
        replace(&mut material.color_map, &overrides.image, false);
        replace(&mut material.finish_map, &overrides.maps[MapKind::Finish as usize], false);
        replace(&mut material.normal_map, &overrides.maps[MapKind::Normal as usize], false);
        replace(&mut material.occlusion_map, &overrides.maps[MapKind::Occlusion as usize], false);
        replace(&mut material.emissive_map, &overrides.maps[MapKind::Emissive as usize], false);
        replace(&mut material.light_map, &overrides.maps[MapKind::Light as usize], true);
        let factors = &mut material.factors;
        factors.finish = overrides.effective_finish().unwrap_or(factors.finish);
        factors.emissive = overrides.effective_emissive().unwrap_or(factors.emissive);
        factors.alpha_mode = overrides.alpha_mode().unwrap_or(factors.alpha_mode);
        if color.a < 1.0 && !matches!(factors.alpha_mode, AlphaMode::Blend(_)) {
            factors.alpha_mode = AlphaMode::Blend(Blend::Alpha);
        }
        factors.glass = overrides.glass.or(factors.glass);
        factors.light_map_intensity *= overrides.light_map_intensity;
        factors.unlit |= overrides.effects.full_bright;
        factors.no_fog |= overrides.effects.no_fog;
        factors.two_sided |= overrides.effects.two_sided;
        Rc::new(material)
    };
    Surface {
        color,
        uv_transform: Affine2::from_scale_angle_translation(overrides.uv_scale, 0.0, overrides.uv_offset),
        materials: geometry.parts().map(|(part, _)| overridden(&part.material)).collect(),
    }
}
