//! The pipelines that draw meshes. One is built on first use for each combination of features, so that a shader has no code for
//! features that it does not use.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use ash::vk;
use b3d_shaders::{
    CUTOUT_FRAGMENT, CustomStages, DEPTH_VERTEX, MESH_VERTEX, SURFACE_FRAGMENT, Stage, SurfaceKind,
    TERRAIN_CUTOUT_FRAGMENT, TERRAIN_DEPTH_VERTEX, TERRAIN_FRAGMENT, TERRAIN_VERTEX, WATER_FRAGMENT,
};

use super::vertex_layouts::{PATCH_LAYOUT, VERTEX_LAYOUTS};
use crate::Blend;
use crate::error::Result;
use crate::features::*;
use crate::gpu::{AttachmentFormats, GpuQueue, Owned, PipelineDesc, Views};
use crate::plan::{LightPlan, PartDraw};
use crate::target::ShadowMaps;
use crate::terrain::TERRAIN_HOLES;

/// The slope-scaled depth bias of shadow casters, in texels. It prevents shadow acne, and takes as much from the thickness of a wall.
const SLOPE_BIAS: f32 = 0.25;

/// What a pass draws meshes for.
#[derive(Clone, Copy)]
pub enum PassKind<'a> {
    Shaded {
        light: &'a LightPlan,
        attachments: AttachmentFormats,
        wireframe: bool,
    },
    /// The depth of a camera's view, for ambient occlusion.
    Depth(Views),
    Shadow {
        of_point_light: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub variant: u32,
    /// The code of a program's own shader.
    pub code_id: Option<u64>,
    surface: SurfaceKind,
    terrain_variant: u32,
    attachments: AttachmentFormats,
    blend: Option<Blend>,
    wireframe: bool,
    is_biased: bool,
}

impl PipelineKey {
    pub fn new(draw: &PartDraw<'_>, kind: PassKind<'_>) -> Self {
        let (shader, is_cutout) = (draw.shader.map(|(shader, _)| shader), draw.features & CUTOUT != 0);
        if let PassKind::Shaded { light, attachments, wireframe } = kind {
            // It needs derivatives, which a `discard` leaves undefined.
            let alpha_to_coverage = is_cutout
                && draw.blend.is_none()
                && !shader.is_some_and(|it| it.discards())
                && attachments.samples != vk::SampleCountFlags::TYPE_1;
            let variant =
                light.with_light_features(draw.features) | when(alpha_to_coverage, ALPHA_TO_COVERAGE);
            return Self {
                variant,
                code_id: shader.map(|it| it.code_id),
                surface: draw.kind,
                terrain_variant: draw.terrain_variant,
                attachments,
                blend: draw.blend,
                wireframe,
                is_biased: false,
            };
        }
        let code_id =
            shader.filter(|it| is_cutout || it.moves_vertices() || it.discards()).map(|it| it.code_id);
        let kept = FACING
            | UPRIGHT
            | SKINNED
            | when(is_cutout, CUTOUT | COLOR_MAP)
            | when(code_id.is_some(), u32::MAX);
        let views = if let PassKind::Depth(views) = kind { views } else { Views::Mono };
        let is_biased = matches!(kind, PassKind::Shadow { .. });
        Self {
            variant: draw.features & kept,
            code_id,
            surface: draw.kind,
            terrain_variant: draw.terrain_variant & (TERRAIN_HOLES | when(code_id.is_some(), u32::MAX)),
            attachments: AttachmentFormats { views, ..ShadowMaps::ATTACHMENTS },
            blend: None,
            wireframe: false,
            is_biased,
        }
    }

    pub fn is_shaded(&self) -> bool {
        self.attachments.color != vk::Format::UNDEFINED
    }

    pub fn with_variant(self, variant: u32) -> Self {
        Self { variant, ..self }
    }

    fn stages<'a>(&self, draw: &PartDraw<'a>) -> (Stage<'a>, Option<Stage<'a>>) {
        let [skinned, tangents, is_cutout] =
            [SKINNED, HAS_TANGENTS, CUTOUT].map(|feature| usize::from(self.variant & feature != 0));
        let (is_shaded, excess) = (self.is_shaded(), usize::from(self.attachments.has_excess()));
        let cuts = is_cutout == 1 || self.terrain_variant & TERRAIN_HOLES != 0;
        let is_terrain = self.surface == SurfaceKind::Terrain;
        match self.code_id.and(draw.shader).and_then(|(shader, _)| shader.code.stages_for(self.surface)) {
            Some(CustomStages::Surface { vertex, fragment, .. }) if is_shaded => {
                (&vertex[skinned], Some(&fragment[excess]))
            }
            Some(CustomStages::Surface { vertex, cutout, discards, .. }) => {
                (&vertex[skinned], (cuts || *discards).then_some(cutout))
            }
            _ if is_terrain && is_shaded => (TERRAIN_VERTEX, Some(TERRAIN_FRAGMENT[excess])),
            _ if is_terrain && cuts => (TERRAIN_VERTEX, Some(TERRAIN_CUTOUT_FRAGMENT)),
            _ if is_terrain => (TERRAIN_DEPTH_VERTEX, None),
            _ if self.surface == SurfaceKind::Water => {
                (MESH_VERTEX[2 * skinned], Some(WATER_FRAGMENT[excess]))
            }
            _ if is_shaded => {
                (MESH_VERTEX[tangents + 2 * skinned], Some(SURFACE_FRAGMENT[tangents + 2 * excess]))
            }
            _ if cuts => (MESH_VERTEX[2 * skinned], Some(CUTOUT_FRAGMENT)),
            _ => (DEPTH_VERTEX[skinned], None),
        }
    }
}

pub struct SurfacePipelines {
    built: HashMap<PipelineKey, Owned<vk::Pipeline>>,
    layout: Owned<vk::PipelineLayout>,
    /// If the adapter can draw terrain.
    terrain_layout: Option<Owned<vk::PipelineLayout>>,
}

impl SurfacePipelines {
    pub fn new(layout: Owned<vk::PipelineLayout>, terrain_layout: Option<Owned<vk::PipelineLayout>>) -> Self {
        Self { built: HashMap::new(), layout, terrain_layout }
    }

    pub fn layout(&self, kind: SurfaceKind) -> vk::PipelineLayout {
        **self.terrain_layout.as_ref().filter(|_| kind == SurfaceKind::Terrain).unwrap_or(&self.layout)
    }

    /// Frees the pipelines of a program's own shaders, but for those of this code.
    pub fn retain(&mut self, queue: &mut GpuQueue, live: &HashSet<u64>) {
        let is_retired = |key: &PipelineKey| key.code_id.is_some_and(|id| !live.contains(&id));
        self.built
            .extract_if(|key, _| is_retired(key))
            .for_each(|(_, pipeline)| queue.defer_delete(pipeline));
    }

    /// The pipeline for a key of this draw, and whether it is new.
    pub fn get(&mut self, key: PipelineKey, draw: &PartDraw<'_>) -> Result<(vk::Pipeline, bool)> {
        let layout = self.layout(key.surface);
        let vacant = match self.built.entry(key) {
            Entry::Occupied(built) => return Ok((**built.get(), false)),
            Entry::Vacant(vacant) => vacant,
        };
        let is_read = [
            true,
            true,
            key.variant & SKINNED != 0,
            key.variant & HAS_TANGENTS != 0 || key.code_id.is_some(),
        ];
        let mut vertex_layouts =
            Vec::from_iter(VERTEX_LAYOUTS.into_iter().filter(|layout| is_read[layout.binding as usize]));
        if key.surface == SurfaceKind::Terrain {
            vertex_layouts.push(PATCH_LAYOUT);
        }
        let (vertex, fragment) = key.stages(draw);
        let desc = PipelineDesc {
            fragment,
            variant: key.variant,
            terrain_variant: key.terrain_variant,
            vertex_layouts: &vertex_layouts,
            slope_bias: if key.is_biased { SLOPE_BIAS } else { 0.0 },
            blend: key.blend,
            alpha_to_coverage: key.variant & ALPHA_TO_COVERAGE != 0,
            wireframe: key.wireframe,
            ..PipelineDesc::new(layout, vertex, key.attachments)
        };
        Ok((**vacant.insert(desc.build(self.layout.device())?), true))
    }
}
