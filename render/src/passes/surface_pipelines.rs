//! The pipelines that draw meshes. One is built on first use for each combination of features, so that a shader has no code for
//! features that it does not use.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use ash::vk;
use b3d_shaders::{CUTOUT_FRAGMENT, CustomStages, DEPTH_VERTEX, MESH_VERTEX, SURFACE_FRAGMENT, Stage};

use super::vertex_layouts::VERTEX_LAYOUTS;
use crate::Blend;
use crate::error::Result;
use crate::features::*;
use crate::gpu::{AttachmentFormats, GpuQueue, Owned, PipelineDesc};
use crate::plan::{LightPlan, PartDraw};
use crate::target::ShadowMaps;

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
    Depth,
    Shadow {
        of_point_light: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub variant: u32,
    /// The code of a program's own shader.
    pub code_id: Option<u64>,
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
        let is_biased = matches!(kind, PassKind::Shadow { .. });
        Self {
            variant: draw.features & kept,
            code_id,
            attachments: ShadowMaps::ATTACHMENTS,
            blend: None,
            wireframe: false,
            is_biased,
        }
    }

    pub fn is_shaded(&self) -> bool {
        self.attachments != ShadowMaps::ATTACHMENTS
    }

    pub fn with_variant(self, variant: u32) -> Self {
        Self { variant, ..self }
    }

    fn stages<'a>(&self, draw: &PartDraw<'a>) -> (Stage<'a>, Option<Stage<'a>>) {
        let [skinned, tangents, is_cutout] =
            [SKINNED, HAS_TANGENTS, CUTOUT].map(|feature| usize::from(self.variant & feature != 0));
        let (is_shaded, excess) = (self.is_shaded(), usize::from(self.attachments.has_excess()));
        match self.code_id.and(draw.shader).map(|(shader, _)| &shader.code.stages) {
            Some(CustomStages::Surface { vertex, fragment, .. }) if is_shaded => {
                (&vertex[skinned], Some(&fragment[excess]))
            }
            Some(CustomStages::Surface { vertex, cutout, discards, .. }) => {
                (&vertex[skinned], (is_cutout == 1 || *discards).then_some(cutout))
            }
            _ if is_shaded => {
                (MESH_VERTEX[tangents + 2 * skinned], Some(SURFACE_FRAGMENT[tangents + 2 * excess]))
            }
            _ if is_cutout == 1 => (MESH_VERTEX[2 * skinned], Some(CUTOUT_FRAGMENT)),
            _ => (DEPTH_VERTEX[skinned], None),
        }
    }
}

pub struct SurfacePipelines {
    built: HashMap<PipelineKey, Owned<vk::Pipeline>>,
    pub layout: Owned<vk::PipelineLayout>,
}

impl SurfacePipelines {
    pub fn new(layout: Owned<vk::PipelineLayout>) -> Self {
        Self { built: HashMap::new(), layout }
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
        let vertex_layouts =
            Vec::from_iter(VERTEX_LAYOUTS.into_iter().filter(|layout| is_read[layout.binding as usize]));
        let (vertex, fragment) = key.stages(draw);
        let desc = PipelineDesc {
            fragment,
            variant: key.variant,
            vertex_layouts: &vertex_layouts,
            slope_bias: if key.is_biased { SLOPE_BIAS } else { 0.0 },
            blend: key.blend,
            alpha_to_coverage: key.variant & ALPHA_TO_COVERAGE != 0,
            wireframe: key.wireframe,
            ..PipelineDesc::new(*self.layout, vertex, key.attachments)
        };
        Ok((**vacant.insert(desc.build(self.layout.device())?), true))
    }
}
