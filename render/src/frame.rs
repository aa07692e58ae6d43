//! The order of work in a frame, and what it cost.

use std::time::{Duration, Instant};

use crate::census::Census;
use crate::error::Result;
use crate::gpu::{Access, Attachments, Purpose, Queue, Staged};
use crate::instances::Instances;
use crate::meshes::Meshes;
use crate::overlay::Mark;
use crate::packed::PackedLine;
use crate::passes::{Call, CullPass, LightPass, LinePass, OverlayPass, SurfacePass};
use crate::plan::{DrawList, LightPlan, Role, Shot, Sorted, View};
use crate::target::{Canvas, Target};
use crate::textures::Textures;
use crate::{Camera, Lighting, Stats};

/// Everything that there is to draw.
pub struct Stores {
    pub meshes: Meshes,
    pub textures: Textures,
    pub instances: Instances,
    /// For the next draw.
    pub lines: Vec<PackedLine>,
    /// For the next present.
    pub overlay: Vec<Mark>,
}

pub struct Frame {
    cull: CullPass,
    lights: LightPass,
    surfaces: SurfacePass,
    lines: LinePass,
    overlay: OverlayPass,
    pub census: Census,
    /// The CPU's counts of the frame being drawn, or of the last one until the next begins.
    pub stats: Stats,
    is_open: bool,
}

/// What the cameras of one draw share.
struct Scene<'a> {
    list: DrawList<'a>,
    lighting: &'a Lighting,
    lines: Option<Staged>,
}

impl Frame {
    pub fn new(queue: &Queue, textures: &Textures, canvas: Attachments) -> Result<Self> {
        let lights = LightPass::new(queue)?;
        let surfaces = SurfacePass::new(queue, &textures.descriptors, &lights.descriptors, canvas)?;
        Ok(Self {
            cull: CullPass::new(queue)?,
            lines: LinePass::new(queue, &surfaces.views, canvas)?,
            overlay: OverlayPass::new(queue)?,
            lights,
            surfaces,
            census: Census::default(),
            stats: Stats::default(),
            is_open: false,
        })
    }

    pub fn draw(
        &mut self,
        queue: &mut Queue,
        target: &mut Target,
        stores: &mut Stores,
        cameras: &[Camera],
        lighting: &Lighting,
    ) -> Result<()> {
        let lines = std::mem::take(&mut stores.lines);
        self.timed(queue, |frame, queue| {
            let Some(canvas) = target.canvas(queue) else { return Ok(()) };
            let scene = frame.upload(queue, stores, lighting, &lines)?;
            let extent = canvas.extent();
            for shot in cameras.iter().filter_map(|camera| Shot::new(camera, extent)) {
                frame.shoot(queue, canvas, &scene, &shot)?;
            }
            queue.submit(Purpose::Draw)
        })
    }

    pub fn present(&mut self, queue: &mut Queue, target: &mut Target, stores: &mut Stores) -> Result<()> {
        let marks = std::mem::take(&mut stores.overlay);
        let outcome = self.timed(queue, |frame, queue| {
            let overlaid = match target.resolve(queue)? {
                Some(image) if !marks.is_empty() => {
                    frame.overlay.record(queue, &stores.textures, image, &marks)
                }
                _ => Ok(0),
            };
            // A frame whose overlay found no memory is still shown.
            target.present(queue)?;
            overlaid.map(|draw_calls| frame.stats.draw_calls += draw_calls)
        });
        self.is_open = false;
        outcome
    }

    fn upload<'a>(
        &mut self,
        queue: &mut Queue,
        stores: &'a mut Stores,
        lighting: &'a Lighting,
        lines: &[PackedLine],
    ) -> Result<Scene<'a>> {
        // Earlier draws may still be reading what is about to be overwritten.
        queue.record()?.barrier(Access::COMPUTE.or(Access::GEOMETRY).or(Access::COPY_TO), Access::COPY_TO);
        self.stats.instance_upload_bytes += stores.instances.flush(queue)? as u64;
        stores.textures.forget_removed(queue);
        let list = DrawList::new(&stores.instances, &stores.meshes, &mut stores.textures)?;
        self.cull.upload_batches(queue, &stores.instances, &list)?;
        self.surfaces.stage_materials(queue, &list)?;
        let lines = (!lines.is_empty()).then(|| queue.stage(lines)).transpose()?;
        Ok(Scene { list, lighting, lines })
    }

    /// Draws one camera: its shadow maps, then solid surfaces, blended ones and lines.
    fn shoot(
        &mut self,
        queue: &mut Queue,
        canvas: &mut Canvas,
        scene: &Scene<'_>,
        shot: &Shot<'_>,
    ) -> Result<()> {
        let list = &scene.list;
        let light = LightPlan::new(shot, scene.lighting, canvas.extent().height, list.has_shadows());
        let views = 1 + light.suns.layers() + light.spots.layers();

        let readers = Access::COMPUTE.or(Access::GEOMETRY).or(Access::TEXTURE).or(Access::COPY_FROM);
        queue.record()?.barrier(readers.or(Access::COPY_TO), Access::COPY_TO);
        self.cull.upload_commands(queue, list, views)?;
        let light_set = self.lights.upload(queue, &light)?;
        // This also covers the instances, and the meshes uploaded since the last draw.
        queue.record()?.barrier(Access::COPY_TO, readers);

        self.cast_shadows(queue, list, &light)?;

        if !list.solid.is_empty() {
            self.cull.sift(queue, list, 0, &shot.view.volume)?;
        }
        let mut calls =
            solid_calls(&mut self.cull, &mut self.surfaces, queue, list, 0, &shot.view, Some(&light))?;
        let sorted = Sorted::new(list, &shot.view);
        calls.extend(self.surfaces.blended_calls(queue, list, &sorted, &light)?);
        let view_set = self.surfaces.stage_view(queue, list, &shot.view)?;
        let mut painter = canvas.paint(queue.record()?, shot.area, shot.camera.clear_color);
        self.surfaces.record(&mut painter, view_set, Some(light_set), &calls);
        if let Some(lines) = scene.lines {
            self.lines.record(&mut painter, view_set, lines);
        }
        self.stats.draw_calls += painter.finish();

        let count = &mut self.census.latest;
        count.known.instances += sorted.instances;
        count.known.triangles += sorted.triangles;
        if !list.solid.is_empty() {
            count.awaited.push(self.cull.download(queue, list, views)?);
        }
        Ok(())
    }

    fn cast_shadows(&mut self, queue: &mut Queue, list: &DrawList<'_>, light: &LightPlan) -> Result<()> {
        // The camera's view is number 0.
        let mut number = 1;
        for (maps, shadows) in [(&self.lights.sun_maps, &light.suns), (&self.lights.spot_maps, &light.spots)]
        {
            maps.open(queue.record()?);
            let mut layer = 0;
            for viewer in &shadows.lights {
                self.cull.sift(queue, list, number, &viewer.volume)?;
                for view in &viewer.views {
                    let calls =
                        solid_calls(&mut self.cull, &mut self.surfaces, queue, list, number, view, None)?;
                    let view_set = self.surfaces.stage_view(queue, list, view)?;
                    let mut painter = maps.paint(queue.record()?, layer);
                    self.surfaces.record(&mut painter, view_set, None, &calls);
                    self.stats.draw_calls += painter.finish();
                    (layer, number) = (layer + 1, number + 1);
                }
            }
            maps.close(queue.record()?);
        }
        Ok(())
    }

    /// Begins a frame, unless one has begun, and counts the time of `work` in it, less the queue's waits.
    fn timed(
        &mut self,
        queue: &mut Queue,
        work: impl FnOnce(&mut Self, &mut Queue) -> Result<()>,
    ) -> Result<()> {
        if !std::mem::replace(&mut self.is_open, true) {
            self.stats = Stats::default();
            self.census.begin_frame();
        }
        let (start, waited) = (Instant::now(), queue.waited);
        let outcome = work(self, queue);
        self.census.collect(queue);
        let busy: Duration = start.elapsed().saturating_sub(queue.waited - waited);
        self.stats.cpu_ms += busy.as_secs_f32() * 1e3;
        outcome
    }
}

/// Culls for view number `number`, which is a camera's if it has `light` and else a shadow map's.
fn solid_calls<'a>(
    cull: &mut CullPass,
    surfaces: &mut SurfacePass,
    queue: &mut Queue,
    list: &'a DrawList<'a>,
    number: usize,
    view: &View,
    light: Option<&LightPlan>,
) -> Result<Vec<Call<'a>>> {
    let role = light.map_or(Role::Shadow, |_| Role::Camera);
    let batches = list.candidates(&view.volume, role);
    if batches.is_empty() {
        return Ok(Vec::new());
    }
    let gathered = cull.gather(queue, list, number, &view.volume, role)?;
    surfaces.solid_calls(list, &batches, &gathered, light)
}
