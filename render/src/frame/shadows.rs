//! Draws shadow maps.

use super::{FrameRecorder, PreparedDraw, between_views};
use crate::error::Result;
use crate::gpu::GpuQueue;
use crate::passes::{CullTest, LightPass, PassKind};
use crate::plan::{CameraView, LightViews, LocalShadowPlan, ViewKind};
use crate::target::ShadowMaps;

impl FrameRecorder {
    /// Draws the shadow maps of point and spot lights, for all the views of a draw, at the levels of detail of the `first`.
    pub(super) fn draw_local_shadows(
        &mut self,
        queue: &mut GpuQueue,
        prepared: &PreparedDraw<'_>,
        plan: &LocalShadowPlan,
        first: &CameraView,
    ) -> Result<()> {
        let views = plan.lights.iter().map(|light| light.views.len()).sum();
        if views > 0 {
            self.cull.selector = first.selector;
            self.lights.local_maps.reserve(queue, plan.texels, plan.layers)?;
            between_views(queue, |queue| self.cull.upload_commands(queue, &prepared.list, views))?;
            self.draw_shadow_maps(queue, prepared, |lights| &lights.local_maps, &plan.lights, 0)?;
            self.statistics.latest.pending.push(self.cull.download(queue, &prepared.list, views, false)?);
        }
        Ok(())
    }

    /// The views have indirect commands, in order, from number `first_view` on.
    pub(super) fn draw_shadow_maps(
        &mut self,
        queue: &mut GpuQueue,
        prepared: &PreparedDraw<'_>,
        maps: fn(&LightPass) -> &ShadowMaps,
        lights: &[LightViews],
        first_view: usize,
    ) -> Result<()> {
        let (list, maps, mut view_index) = (&prepared.list, maps(&self.lights), first_view);
        if !lights.is_empty() {
            maps.prepare_for_drawing(queue.record()?);
        }
        for light in lights.iter().filter(|light| !light.views.is_empty()) {
            self.cull.coarse_cull(queue, list, view_index, &light.frustum)?;
            for (layer, view) in &light.views {
                let (batches, mut calls) =
                    (list.candidates(&view.frustum, ViewKind::Shadow, &self.cull.selector), Vec::new());
                if !batches.is_empty() {
                    let culled = self.cull.fine_cull(queue, list, view_index, view, CullTest::Casters)?;
                    calls = self.surfaces.opaque_calls(
                        queue,
                        list,
                        &batches,
                        &culled,
                        view,
                        PassKind::Shadow { of_point_light: light.is_point },
                    )?;
                }
                let view_set = self.surfaces.stage_view(queue, list, view, prepared.seconds)?;
                let mut pass = maps.begin_pass(queue.record()?, *layer);
                self.surfaces.record(&mut pass, view_set, None, &calls);
                self.stats.draw_calls += pass.finish();
                view_index += 1;
            }
        }
        Ok(())
    }
}
