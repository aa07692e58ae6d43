//! The order of a frame's physics: flush the edits, run the steps, and write the poses back.

use b3d_physics::{BodyMode, BodyRef, MAX_COORDINATE};

use super::user_data::{body_pose_of, entity_of};
use super::{FrameSteps, Simulation};
use crate::error::{Fault, Outcome, Site};
use crate::scene::Scene;

impl Simulation {
    /// Runs the steps of a frame, and spreads the frame's forces and moves over them.
    pub fn run(&mut self, scene: &mut Scene, steps: FrameSteps, site: Site) -> Outcome {
        let seconds = 1.0 / self.clock.hertz;
        self.flush_edits(scene, site);
        self.state.ragdolls.begin_frame(scene);
        let frame_seconds = steps.length() as f32 * seconds;
        self.bodies_mut().begin_frame(frame_seconds)?;
        for step in 0..steps.count {
            let progress = steps.progress(step);
            self.proxies.invalidate();
            let mut bodies = self.state.bodies.edit(&mut self.world);
            self.state.ragdolls.drive(
                &mut bodies,
                &self.state.joints,
                &self.state.characters,
                scene,
                progress,
                seconds,
            )?;
            bodies.begin_step(progress, frame_seconds, steps.fraction_in_frame(step))?;
            self.close_grips(seconds)?;
            self.world.step(seconds)?;
            self.write_poses(scene)?;
            self.draw_ahead(scene);
            self.report_isolated(site);
            self.apply_edits(scene, site);
        }
        self.state.bodies.end_frame(steps.fraction_in_frame(steps.count));
        Ok(())
    }

    fn write_poses(&mut self, scene: &mut Scene) -> Outcome {
        let characters = self.state.characters.take_moved(&self.world, scene)?;
        let pose =
            |body: BodyRef<'_>| (body_pose_of(body.user_data()), body.position().as_vec3(), body.rotation());
        // A static body moves only with its carrier, and has no pose of its own in the scene.
        let has_pose = |body: &BodyRef<'_>| !body.is_character() && body.mode() != BodyMode::Static;
        let bodies = self.world.moved_bodies().filter(has_pose).map(pose);
        let wheels = self.state.vehicles.moved(&self.world, scene);
        scene.record_step(bodies.chain(characters).chain(wheels));
        Ok(())
    }

    fn report_isolated(&mut self, site: Site) {
        for id in self.world.take_isolated().collect::<Vec<_>>() {
            let Ok(body) = self.world.body(id) else { continue };
            let entity = entity_of(body.user_data()).0;
            let position = body.position().as_vec3();
            site.report(Fault::new(format!(
                "the body of entity {entity} has been isolated at {position}: it was leaving the range of \
                 ±{MAX_COORDINATE} m, or its motion was no longer finite. Move it, and enable it again"
            )));
        }
    }
}
