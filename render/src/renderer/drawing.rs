//! The calls that make a frame, and those that read it back.

use glam::Vec2;

use super::Renderer;
use crate::error::require;
use crate::overlay::{OverlayItem, check_placement};
use crate::packed::PackedLine;
use crate::text::lay_out_plain;
use crate::{
    Camera, Color, Error, Figure, Instance, Lighting, Line, Screenshot, Stats, TextLayout, TextureId,
    TextureKind,
};

/// # Frames
impl Renderer {
    /// Draws the instances, as they are now, through each camera in turn. Those with a target go first.
    ///
    /// A frame starts black. Each camera draws its own viewport, over whatever earlier cameras
    /// and earlier draws of the frame put there.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a camera or light has a number that is not finite or is out of its range, there
    /// are too many directional lights or probes, the texture of a camera or of the sky is gone, or a camera's [eyes](Camera::eyes) do not suit the frame. [`Error::OutOfMemory`]
    /// if the instances or shadow maps do not fit, in which case the frame may be partly drawn.
    pub fn draw(&mut self, cameras: &[Camera], lighting: &Lighting) -> Result<(), Error> {
        self.check_views(cameras, lighting)?;
        self.frame.draw(&mut self.queue, &mut self.target, &mut self.resources, cameras, lighting)
    }

    /// Compiles the shaders that later draws would otherwise stop for, and waits until that is done. Call it while a level loads.
    ///
    /// It covers the present instances and the `upcoming` ones, solid and faded, for these cameras, this sky and the present effects, and with any
    /// point and spot lights. It draws nothing.
    ///
    /// # Errors
    /// As [`draw`](Self::draw) and [`add_instance`](Self::add_instance).
    pub fn warm_up(
        &mut self,
        upcoming: &[Instance],
        cameras: &[Camera],
        lighting: &Lighting,
    ) -> Result<(), Error> {
        self.check_views(cameras, lighting)?;
        upcoming.iter().try_for_each(|instance| self.check_instance(instance))?;
        self.frame.warm_up(
            &mut self.queue,
            self.target.desc(),
            &mut self.resources,
            upcoming,
            cameras,
            lighting,
        )?;
        self.queue.device().pipeline_cache.save();
        Ok(())
    }

    fn check_views(&self, cameras: &[Camera], lighting: &Lighting) -> Result<(), Error> {
        for camera in cameras {
            camera.check()?;
            require!(
                camera.target.is_some() || camera.eyes.is_some() == self.target.is_stereo(),
                "a camera for the frame must have eyes if that is stereo, and only then"
            );
            require!(
                !camera.wireframe || self.queue.device().adapter.has_wireframe,
                "this adapter cannot draw wireframes"
            );
            let kind = camera
                .target
                .map(|id| self.resources.textures.find(id))
                .transpose()?
                .map(|texture| texture.kind);
            require!(
                !matches!(kind, Some(TextureKind::Data | TextureKind::Hdr)),
                "a camera's target is not a texture of sRGB colours"
            );
        }
        self.resources.textures.check(lighting.sky.and_then(|sky| sky.texture()))?;
        lighting.check()
    }

    /// Adds lines to the next [`draw`](Self::draw), and to that one only. They are in layer 1.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a line is not finite. None is then added.
    pub fn draw_lines(&mut self, lines: &[Line]) -> Result<(), Error> {
        if let Some(number) = lines.iter().position(|line| !line.is_finite()) {
            return Err(Error::Invalid(format!("line {number} is not finite")));
        }
        self.resources.lines.extend(lines.iter().map(PackedLine::new));
        Ok(())
    }

    /// Ends the frame, and shows it if there is a window. It waits only when the GPU is two frames behind,
    /// or for the display.
    ///
    /// # Errors
    /// [`Error::Window`] if the window has gone. [`Error::OutOfMemory`] if there is no room for the finished
    /// frame or its overlay.
    pub fn present(&mut self) -> Result<(), Error> {
        #[cfg(feature = "vr")]
        if self.headset.is_some() {
            return self.present_to_headset();
        }
        self.frame.present(&mut self.queue, &mut self.target, &mut self.resources, None)
    }

    /// The last presented frame, whatever has been drawn since.
    ///
    /// The first call after a [`present`](Self::present) waits for the GPU, and further ones cost nothing.
    ///
    /// # Errors
    /// [`Error::Invalid`] if no frame has been presented, and [`Error::OutOfMemory`] if there is no room for
    /// the copy.
    pub fn screenshot(&mut self) -> Result<&Screenshot, Error> {
        self.target.screenshot(&mut self.queue)
    }

    /// The statistics of the latest frame: the one being drawn if it has had a draw, else the last presented.
    ///
    /// The counts after culling are read back from the GPU. Off screen, this waits for them, and the counts are
    /// exact. With a window it never waits, so `instances`, `triangles` and `shadow_casters` are about two
    /// frames old.
    pub fn stats(&self) -> Stats {
        let statistics = &self.frame.statistics;
        let counts =
            if self.target.has_window() { statistics.last_finished } else { statistics.wait(&self.queue) };
        Stats {
            instances: counts.instances,
            triangles: counts.triangles,
            shadow_casters: counts.shadow_casters,
            mesh_bytes: self.resources.meshes.bytes(),
            gpu_bytes: self.queue.device().allocator.used_bytes(),
            gpu_ms: self.queue.frame_ms,
            ..self.frame.stats
        }
    }
}

/// # The overlay
///
/// It is drawn by [`present`](Self::present), over every camera and in the order of the calls, and lasts for
/// one frame. Its positions and sizes are in pixels, from the frame's top left corner. Alpha mixes sRGB values, as in a paint program.
impl Renderer {
    /// Adds a filled rectangle to this frame's overlay.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a number is not finite.
    pub fn draw_rect(&mut self, corner: Vec2, size: Vec2, color: Color) -> Result<(), Error> {
        self.draw_figure(&Figure::new(corner, size, color))
    }

    /// Adds a texture to this frame's overlay, stretched to `size` and multiplied by `color`. A negative
    /// size flips it.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a number is not finite, or the texture has been removed.
    pub fn draw_image(
        &mut self,
        texture: TextureId,
        corner: Vec2,
        size: Vec2,
        color: Color,
    ) -> Result<(), Error> {
        self.draw_figure(&Figure { texture: Some(texture), ..Figure::new(corner, size, color) })
    }

    /// Adds any figure to this frame's overlay. Figures and text share a draw call until one needs another texture.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a number is not finite or out of its range, or the texture has been removed.
    pub fn draw_figure(&mut self, figure: &Figure) -> Result<(), Error> {
        self.resources.textures.check(figure.texture)?;
        figure.check()?;
        self.resources.overlay.push(OverlayItem::Figure(*figure));
        Ok(())
    }

    /// Adds text to this frame's overlay, in the built-in font, with lines `line_height` pixels high.
    ///
    /// It may hold line breaks and tabs. [`Fonts`](crate::Fonts) says what becomes of a character that the font lacks.
    /// [`measure_text`](crate::measure_text) measures it.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a number is not finite, or `line_height` is not from 1 to
    /// [`MAX_LINE_HEIGHT`](crate::MAX_LINE_HEIGHT).
    pub fn draw_text(
        &mut self,
        text: &str,
        corner: Vec2,
        line_height: f32,
        color: Color,
    ) -> Result<(), Error> {
        self.draw_layout(&lay_out_plain(text, line_height)?, corner, color)
    }

    /// Adds text in any font and style to this frame's overlay. `position` is at the top of its first line.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a number is not finite.
    pub fn draw_layout(&mut self, layout: &TextLayout, position: Vec2, color: Color) -> Result<(), Error> {
        check_placement(position, color)?;
        self.resources.overlay.push(OverlayItem::Text { layout: layout.clone(), position, color });
        Ok(())
    }

    /// Cuts what is added to this frame's overlay from now on to the area between two corners. With `None`, as each frame starts, it is not cut.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a number is not finite.
    pub fn set_clip(&mut self, corners: Option<[Vec2; 2]>) -> Result<(), Error> {
        require!(corners.iter().flatten().all(|corner| corner.is_finite()), "the clip area is not finite");
        self.resources.overlay.push(OverlayItem::Clip(corners));
        Ok(())
    }
}
