//! Drawing to a headset.

use std::sync::Arc;
use std::time::Instant;

use ash::vk::Extent2D;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::Renderer;
use crate::error::{is_amount, require};
use crate::gpu::{Device, VulkanInstance, WindowSurface};
use crate::headset::HeadsetSession;
use crate::{Error, Headset, HeadsetState, Options, Panel, Tracking};

/// # Headsets
///
/// These need the cargo feature `vr`. A frame is [`wait_for_headset`](Self::wait_for_headset), the game's own work,
/// [`track_head`](Self::track_head), a [`draw`](Self::draw) with the pose and the eyes of [`tracking`](Self::tracking), and a [`present`](Self::present).
///
/// After any [`Error::Headset`] the renderer has no headset, and goes on with plain frames.
impl Renderer {
    /// Starts a renderer of [stereo frames](Self::set_stereo) for a headset, on the adapter that its runtime chooses. The overlay and
    /// screenshots measure `width` by `height` pixels.
    ///
    /// # Errors
    /// [`Error::Headset`] if the runtime fails, and otherwise as [`offscreen`](Self::offscreen).
    pub fn for_headset(headset: Headset, width: u32, height: u32, options: &Options) -> Result<Self, Error> {
        require!(width > 0 && height > 0, "the size {width}×{height} is empty");
        let instance = VulkanInstance::new(&[], options.validation, Some(&headset))?;
        Self::with_headset(headset, instance, None, Extent2D { width, height }, options)
    }

    /// Like [`for_headset`](Self::for_headset), with a window that shows the [mirror](Self::set_mirror). Turn [vsync](Self::set_vsync) off, or
    /// the window sets the rate.
    ///
    /// # Errors
    /// As that, and as [`for_window`](Self::for_window).
    pub fn for_headset_and_window<W>(
        headset: Headset,
        window: Arc<W>,
        width: u32,
        height: u32,
        options: &Options,
    ) -> Result<Self, Error>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        let surface = WindowSurface::new(window, options.validation, Some(&headset))?;
        Self::with_headset(
            headset,
            surface.instance.clone(),
            Some(surface),
            Extent2D { width, height },
            options,
        )
    }

    fn with_headset(
        headset: Headset,
        instance: Arc<VulkanInstance>,
        surface: Option<WindowSurface>,
        size: Extent2D,
        options: &Options,
    ) -> Result<Self, Error> {
        let device = Device::new(instance, surface.as_ref(), options, Some(&headset))?;
        let mut renderer = Self::new(&device, surface, size, options)?;
        let extent = renderer.headset.insert(Box::new(HeadsetSession::new(headset, &device)?)).eye_extent();
        renderer.target.set_stereo(&mut renderer.queue, Some(extent))?;
        Ok(renderer)
    }

    /// What the runtime calls the headset, if there is one.
    pub fn headset_name(&self) -> Option<&str> {
        Some(&self.headset.as_ref()?.name)
    }

    /// The latest poses and buttons, if there is a headset.
    pub fn tracking(&self) -> Option<&Tracking> {
        Some(&self.headset.as_ref()?.tracking)
    }

    /// Waits until the headset wants its next frame, and updates the [tracking](Self::tracking).
    ///
    /// # Errors
    /// [`Error::Headset`] if it is lost, and [`Error::Invalid`] if there is none.
    pub fn wait_for_headset(&mut self) -> Result<HeadsetState, Error> {
        let state = self.use_headset(HeadsetSession::begin_frame)?;
        if state == HeadsetState::Exited {
            self.close_headset()?;
        }
        Ok(state)
    }

    /// Predicts the head again, and finds the eyes. Call it just before the frame's first draw, and not after it.
    ///
    /// # Errors
    /// As [`wait_for_headset`](Self::wait_for_headset).
    pub fn track_head(&mut self) -> Result<(), Error> {
        self.use_headset(HeadsetSession::track_head)
    }

    /// Places the overlay in the headset. With `None`, as it starts, only the mirror has it.
    ///
    /// # Errors
    /// [`Error::Invalid`] if there is no headset, a number is not finite, or the width is negative.
    pub fn set_panel(&mut self, panel: Option<Panel>) -> Result<(), Error> {
        let is_valid = |it: Panel| {
            it.position.is_finite() && it.orientation.length_squared().is_normal() && is_amount(it.width)
        };
        require!(panel.is_none_or(is_valid), "the panel has a number out of its range");
        self.use_headset(|headset| {
            headset.panel = panel;
            Ok(())
        })
    }

    /// Vibrates the left controller (0) or the right (1), with a strength from 0 to 1, in place of any earlier vibration. Returns whether
    /// the game has that controller.
    ///
    /// # Errors
    /// As [`wait_for_headset`](Self::wait_for_headset), and [`Error::Invalid`] if a number is out of its range.
    pub fn vibrate(&mut self, hand: usize, strength: f32, seconds: f32) -> Result<bool, Error> {
        require!(
            hand < 2 && (0.0..=1.0).contains(&strength) && is_amount(seconds),
            "the vibration has a number out of its range"
        );
        self.use_headset(|headset| headset.vibrate(hand, strength, seconds))
    }

    pub(super) fn present_to_headset(&mut self) -> Result<(), Error> {
        let Self { queue, frame, resources, target, headset } = self;
        let outcome = frame.present(
            queue,
            target,
            resources,
            Some(&mut |queue, eyes, overlay| {
                // The runtime may wait for the GPU.
                let (waited, start) = (queue.waited, Instant::now());
                let outcome =
                    headset.as_mut().map_or(Ok(()), |headset| headset.end_frame(queue, eyes, overlay));
                queue.waited = waited + start.elapsed();
                outcome
            }),
        );
        self.survive(outcome)
    }

    fn use_headset<T>(
        &mut self,
        work: impl FnOnce(&mut HeadsetSession) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let outcome =
            work(self.headset.as_mut().ok_or_else(|| Error::Invalid("there is no headset".into()))?);
        self.survive(outcome)
    }

    fn survive<T>(&mut self, outcome: Result<T, Error>) -> Result<T, Error> {
        if matches!(outcome, Err(Error::Headset(_))) {
            self.close_headset()?;
        }
        outcome
    }

    fn close_headset(&mut self) -> Result<(), Error> {
        // Commands that are being recorded may name its images.
        let finished = self.queue.submit_and_wait();
        self.headset = None;
        finished.and_then(|()| self.set_stereo(None))
    }
}
