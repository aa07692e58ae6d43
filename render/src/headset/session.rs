//! An OpenXR session: its states, and the start and the end of each frame.

use std::sync::Arc;
use std::time::Duration;

use ash::vk::{self, Handle};
use glam::{Quat, Vec3};
use openxr::{self as xr, ReferenceSpaceType, SessionState};

use super::controllers::Controllers;
use super::swapchain::HeadsetSwapchain;
use super::tracking::{EYE_HEIGHT, eye_of, fov_of, to_openxr};
use super::{Controller, Headset, HeadsetState, Panel, TrackedPose, Tracking};
use crate::Error;
use crate::error::Result;
use crate::gpu::{Device, GpuImage, GpuQueue, SubmissionKind};

const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;

/// The GPU must be idle when it is dropped.
pub struct HeadsetSession {
    pub name: String,
    pub tracking: Tracking,
    pub panel: Option<Panel>,
    eyes: [HeadsetSwapchain; 2],
    panel_swapchain: Option<HeadsetSwapchain>,
    max_extent: vk::Extent2D,
    controllers: Controllers,
    floor: xr::Space,
    rest: xr::Space,
    head: xr::Space,
    blend_mode: xr::EnvironmentBlendMode,
    state: SessionState,
    is_running: bool,
    /// The frame that has begun, if any.
    frame: Option<xr::FrameState>,
    last_time: Option<xr::Time>,
    waiter: xr::FrameWaiter,
    stream: xr::FrameStream<xr::Vulkan>,
    session: xr::Session<xr::Vulkan>,
}

impl HeadsetSession {
    /// The device was made through the headset.
    pub fn new(Headset { instance, system, name }: Headset, device: &Arc<Device>) -> Result<Self> {
        let info = xr::vulkan::SessionCreateInfo {
            instance: device.instance.raw.handle().as_raw() as _,
            physical_device: device.adapter.raw.as_raw() as _,
            device: device.handle().as_raw() as _,
            queue_family_index: device.adapter.queue_family,
            queue_index: 0,
        };
        // SAFETY: the runtime made these, and the guard keeps them alive for as long as the session.
        let (session, waiter, stream) =
            unsafe { instance.create_session_with_guard(system, &info, Box::new(device.clone())) }?;
        let space = |kind, height: f32| {
            session.create_reference_space(kind, to_openxr(Vec3::Y * height, Quat::IDENTITY))
        };
        let offered = session.enumerate_reference_spaces()?;
        let floor = match [ReferenceSpaceType::LOCAL_FLOOR, ReferenceSpaceType::STAGE]
            .into_iter()
            .find(|kind| offered.contains(kind))
        {
            Some(kind) => space(kind, 0.0)?,
            None => space(ReferenceSpaceType::LOCAL, -EYE_HEIGHT)?,
        };
        let (views, blend_modes) = (
            instance.enumerate_view_configuration_views(system, STEREO)?,
            instance.enumerate_environment_blend_modes(system, STEREO)?,
        );
        let (Some(view), Some(&blend_mode)) = (views.first(), blend_modes.first()) else {
            return Err(xr::sys::Result::ERROR_VIEW_CONFIGURATION_TYPE_UNSUPPORTED.into());
        };
        let extent = vk::Extent2D {
            width: view.recommended_image_rect_width,
            height: view.recommended_image_rect_height,
        };
        let limits = instance.system_properties(system)?.graphics_properties;
        Ok(Self {
            name,
            tracking: Tracking::default(),
            panel: None,
            eyes: [HeadsetSwapchain::new(&session, extent)?, HeadsetSwapchain::new(&session, extent)?],
            panel_swapchain: None,
            max_extent: vk::Extent2D {
                width: limits.max_swapchain_image_width,
                height: limits.max_swapchain_image_height,
            },
            controllers: Controllers::new(&session)?,
            floor,
            rest: space(ReferenceSpaceType::LOCAL, 0.0)?,
            head: space(ReferenceSpaceType::VIEW, 0.0)?,
            blend_mode,
            state: SessionState::IDLE,
            is_running: false,
            frame: None,
            last_time: None,
            waiter,
            stream,
            session,
        })
    }

    pub fn eye_extent(&self) -> vk::Extent2D {
        self.eyes[0].extent
    }

    /// Waits until it is time for the next frame, and predicts the poses for that.
    pub fn begin_frame(&mut self) -> Result<HeadsetState> {
        self.frame = None;
        self.poll_events()?;
        if self.is_running {
            let frame = self.waiter.wait()?;
            self.stream.begin()?;
            self.frame = Some(frame);
            self.track(frame)?;
        } else {
            self.idle();
        }
        Ok(match self.state {
            SessionState::FOCUSED => HeadsetState::Focused,
            SessionState::EXITING => HeadsetState::Exited,
            _ => HeadsetState::Unfocused,
        })
    }

    fn poll_events(&mut self) -> Result<()> {
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.session.instance().poll_event(&mut buffer)? {
            self.state = match event {
                xr::Event::SessionStateChanged(change) => change.state(),
                xr::Event::InstanceLossPending(_) => SessionState::LOSS_PENDING,
                _ => continue,
            };
            match self.state {
                SessionState::READY => self.is_running = self.session.begin(STEREO).map(|_| true)?,
                SessionState::STOPPING => self.is_running = self.session.end().map(|_| false)?,
                SessionState::LOSS_PENDING => {
                    return Err(Error::Headset(
                        "the headset or its runtime has gone: plug it in, and start VR again".into(),
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn track(&mut self, frame: xr::FrameState) -> Result<()> {
        let (time, tracking) = (frame.predicted_display_time, &mut self.tracking);
        let seconds =
            |duration: xr::Duration| Some(duration.as_nanos() as f32 * 1e-9).filter(|&seconds| seconds > 0.0);
        tracking.period = seconds(frame.predicted_display_period).unwrap_or(tracking.period);
        tracking.elapsed =
            self.last_time.replace(time).and_then(|last| seconds(time - last)).unwrap_or(tracking.period);
        self.controllers.read(&self.session, &self.floor, time, &mut tracking.controllers)?;
        tracking.rest.update(&self.rest, &self.floor, time)?;
        tracking.head.update(&self.head, &self.floor, time)
    }

    /// Nothing paces the frames of a session that is not running, and nothing is tracked.
    fn idle(&mut self) {
        let Tracking { head, controllers, period, elapsed, .. } = &mut self.tracking;
        let lost = |pose: TrackedPose| TrackedPose { velocities: None, is_tracked: false, ..pose };
        *controllers = controllers.map(|it| Controller {
            grip: lost(it.grip),
            aim: lost(it.aim),
            ..Controller::default()
        });
        (*head, *elapsed, self.last_time) = (lost(*head), *period, None);
        std::thread::sleep(Duration::from_secs_f32(*period));
    }

    /// Predicts the head again for the same time, and finds the eyes. The later that is asked, the better it is.
    pub fn track_head(&mut self) -> Result<()> {
        let Some(xr::FrameState { predicted_display_time: time, .. }) = self.frame else { return Ok(()) };
        self.tracking.head.update(&self.head, &self.floor, time)?;
        let (flags, views) = self.session.locate_views(STEREO, time, &self.head)?;
        if flags.contains(xr::ViewStateFlags::POSITION_VALID | xr::ViewStateFlags::ORIENTATION_VALID) {
            for (eye, found) in self.tracking.eyes.iter_mut().zip(views.iter().map(eye_of)) {
                *eye = found.check().map_or(*eye, |()| found);
            }
        }
        Ok(())
    }

    /// Hands over pictures that were drawn with the latest poses.
    pub fn end_frame(
        &mut self,
        queue: &mut GpuQueue,
        pictures: &[GpuImage; 2],
        overlay: Option<&GpuImage>,
    ) -> Result<()> {
        let Some(frame) = self.frame.take() else { return Ok(()) };
        if !frame.should_render {
            return Ok(self.stream.end(frame.predicted_display_time, self.blend_mode, &[])?);
        }
        let panel = self.panel.zip(overlay);
        panel.map(|(_, overlay)| self.fit_panel(queue, overlay.extent())).transpose()?;
        let panel_picture = self.panel_swapchain.as_mut().zip(panel.map(|(_, overlay)| overlay));
        let mut filled = Vec::from_iter(self.eyes.iter_mut().zip(pictures).chain(panel_picture));
        filled.iter_mut().try_for_each(|(swapchain, picture)| swapchain.fill(queue, picture))?;
        queue.submit(SubmissionKind::Transfer)?;
        filled.into_iter().try_for_each(|(swapchain, _)| swapchain.release())?;

        let Tracking { head, eyes, .. } = &self.tracking;
        let views = [0, 1].map(|side| {
            let eye = &eyes[side];
            let pose = to_openxr(
                head.position + head.orientation * eye.position,
                head.orientation * eye.orientation,
            );
            xr::CompositionLayerProjectionView::new()
                .pose(pose)
                .fov(fov_of(eye))
                .sub_image(self.eyes[side].sub_image())
        });
        let world = xr::CompositionLayerProjection::new().space(&self.floor).views(&views);
        let quad = panel.zip(self.panel_swapchain.as_ref()).map(
            |((Panel { position, orientation, width }, overlay), swapchain)| {
                let height = width * overlay.extent().height as f32 / overlay.extent().width as f32;
                xr::CompositionLayerQuad::new()
                    .layer_flags(xr::CompositionLayerFlags::BLEND_TEXTURE_SOURCE_ALPHA)
                    .space(&self.floor)
                    .sub_image(swapchain.sub_image())
                    .pose(to_openxr(position, orientation))
                    .size(xr::Extent2Df { width, height })
            },
        );
        let layers = Vec::from_iter([&*world].into_iter().chain(quad.as_deref()));
        Ok(self.stream.end(frame.predicted_display_time, self.blend_mode, &layers)?)
    }

    fn fit_panel(&mut self, queue: &GpuQueue, vk::Extent2D { width, height }: vk::Extent2D) -> Result<()> {
        let extent = vk::Extent2D {
            width: width.min(self.max_extent.width),
            height: height.min(self.max_extent.height),
        };
        if self.panel_swapchain.as_ref().is_none_or(|swapchain| swapchain.extent != extent) {
            queue.device().wait_idle()?;
            self.panel_swapchain = Some(HeadsetSwapchain::new(&self.session, extent)?);
        }
        Ok(())
    }

    /// Returns whether the controller is there to take it.
    pub fn vibrate(&self, hand: usize, strength: f32, seconds: f32) -> Result<bool> {
        if self.state != SessionState::FOCUSED {
            return Ok(false);
        }
        self.controllers.vibrate(&self.session, hand, strength, seconds)
    }
}
