//! The state that persists between steps, and the scratch buffers that do not.

use educe::Educe;
use glam::Vec3;

use super::attachments::AttachmentScratch;
use super::collision_steps::CollisionSteps;
use super::push_out::PushOut;
use crate::base::parallel::Workers;
use crate::base::step::StepContext;
use crate::ccd::Resweep;
use crate::characters::{CharacterScratch, Characters};
use crate::contacts::internal_edges::bodies::BodyFilter;
use crate::contacts::{BroadPhaseScratch, NarrowPhase, Reporter};
use crate::fluids::FluidScratch;
use crate::solver::{Islands, Kinematics, OutOfRangeBodies, ServoLoads};
use crate::stores::Stores;
use crate::vehicles::VehicleScratch;

/// Everything that affects a later step. A snapshot is a clone of this.
///
/// It and the large stores derive `Clone` with `educe`, whose `clone_from` goes field by field. So a restore reuses
/// their memory, where the standard derive would allocate it again.
#[derive(Default, Educe)]
#[educe(Clone)]
pub(super) struct State {
    pub stores: Stores,
    pub characters: Characters,
    pub kinematics: Kinematics,
    pub islands: Islands,
    pub gravity: Vec3,
    pub bounce_threshold: f32,
}

impl State {
    pub fn step_context<'a>(&self, dt: f32, workers: &'a Workers) -> StepContext<'a> {
        StepContext { dt, gravity: self.gravity, bounce_threshold: self.bounce_threshold, workers }
    }
}

/// Buffers that are kept so that a step does not allocate. Nothing in them outlives a step, and none is `Clone`.
#[derive(Default)]
pub(super) struct StepScratch {
    pub characters: CharacterScratch,
    pub broad_phase: BroadPhaseScratch,
    pub narrow_phase: NarrowPhase,
    pub internal_edges: BodyFilter,
    pub vehicles: VehicleScratch,
    pub fluids: FluidScratch,
    pub reporter: Reporter,
    pub servo_loads: ServoLoads,
    pub resweep: Resweep,
    pub collision_steps: CollisionSteps,
    pub attachments: AttachmentScratch,
    pub push_out: PushOut,
    pub out_of_range: OutOfRangeBodies,
}
