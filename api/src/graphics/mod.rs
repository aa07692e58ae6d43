//! A renderer, with the window that it draws to if it has one.

mod screenshots;
mod settings;
mod world;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use b3d_render::{Camera, Error, Figure, Line, Options, Renderer, Screenshot, ValidationLog};

pub(crate) use self::settings::{Settings, SkySettings};
use crate::assets::{Image, ShaderAsset};
use crate::environment::Environment;
use crate::error::{Fault, Outcome, Site};
use crate::extract::Extractor;
use crate::input::Input;

use crate::window::{Blitter, Window};

/// The shortest frame while there is no vsync to limit the rate: with nothing to show, or with a blitter.
const UNSYNCED_FRAME: Duration = Duration::from_millis(16);

pub(crate) enum Output {
    Window {
        fullscreen: bool,
    },
    /// With the file that the last frame is to be saved in, if any.
    Offscreen(Option<PathBuf>),
}

/// Makes a renderer of a size, for a window or off screen.
pub(crate) trait StartRenderer:
    FnMut(Option<&Window>, [u32; 2], &Options) -> Result<Renderer, Error>
{
}

impl<F: FnMut(Option<&Window>, [u32; 2], &Options) -> Result<Renderer, Error>> StartRenderer for F {}

pub(crate) fn plain_renderer(
    window: Option<&Window>,
    [width, height]: [u32; 2],
    options: &Options,
) -> Result<Renderer, Error> {
    match window {
        Some(window) => Renderer::for_window(window.native(), width, height, options),
        None => Renderer::offscreen(width, height, options),
    }
}

pub(crate) struct Graphics {
    pub renderer: Renderer,
    pub window: Option<Window>,
    /// With one, the renderer draws off screen.
    blitter: Option<Blitter>,
    /// The program's lines, for the next draw of the world.
    pub lines: Vec<Line>,
    /// What draws on the screen in place of the scene's own cameras for that.
    pub screen_cameras: Option<Vec<Camera>>,
    extractor: Extractor,
    /// The images in this frame's overlay, which the program may free before it flips.
    overlay_images: Vec<Rc<Image>>,
    /// Whether the world has been drawn since the last flip.
    pub has_drawn: bool,
    validation: ValidationLog,
    last_frame_file: Option<PathBuf>,
    /// Whether a frame has been presented since that file was written.
    last_frame_unsaved: bool,
    /// Whether the device is lost, or the player has quit from a headset.
    pub is_over: bool,
    memory_limit: Option<u64>,
    pipeline_cache: Option<PathBuf>,
    /// Whether this frame will be shown.
    is_shown: bool,
    flipped_at: Instant,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::new(error)
    }
}

impl Graphics {
    pub fn open(
        title: &str,
        size: [u32; 2],
        output: Output,
        environment: &Environment,
        settings: &Settings,
        mut start: impl StartRenderer,
    ) -> Outcome<Self> {
        let mut options = Options::default();
        options.validation = environment.validate;
        options.adapter = environment.adapter.clone();
        options.multisampling = settings.multisampling;
        options.memory_limit = settings.memory_limit;
        options.pipeline_cache.clone_from(&settings.pipeline_cache);
        let ((renderer, blitter), window, last_frame_file) = match output {
            Output::Offscreen(file) => ((start(None, size, &options)?, None), None, file),
            Output::Window { fullscreen } => {
                let window = Window::open(title, size, fullscreen.then_some(settings.display))?;
                match renderer_for(&window, &options, start) {
                    Ok(renderer) => (renderer, Some(window), None),
                    Err(error) => {
                        window.close();
                        return Err(error.into());
                    }
                }
            }
        };
        let extractor = Extractor::default();
        let validation = renderer.validation_log();
        Ok(Self {
            renderer,
            window,
            blitter,
            lines: Vec::new(),
            screen_cameras: None,
            extractor,
            overlay_images: Vec::new(),
            has_drawn: false,
            validation,
            last_frame_file,
            last_frame_unsaved: false,
            is_over: false,
            memory_limit: settings.memory_limit,
            pipeline_cache: settings.pipeline_cache.clone(),
            is_shown: true,
            flipped_at: Instant::now(),
        })
    }

    /// Whether nothing more can be shown.
    pub fn has_ended(&self) -> bool {
        self.is_over || self.window.as_ref().is_some_and(|window| window.closed)
    }

    /// A headset sets the frame rate, so the window must not.
    pub fn has_headset(&self) -> bool {
        #[cfg(feature = "vr")]
        if self.renderer.tracking().is_some() {
            return true;
        }
        false
    }

    /// The window, if new graphics could keep it and its renderer.
    pub fn reusable_window(&mut self, settings: &Settings) -> Option<&mut Window> {
        let is_reusable = !self.has_ended()
            && !self.has_headset()
            && self.memory_limit == settings.memory_limit
            && self.pipeline_cache == settings.pipeline_cache;
        self.window.as_mut().filter(|_| is_reusable)
    }

    /// Gives the picture the window's size.
    pub fn fit_window(&mut self) -> Result<(), Error> {
        match self.window.as_ref().map(Window::size) {
            Some([width, height]) if self.renderer.size() != (width, height) => {
                self.renderer.resize(width, height)
            }
            _ => Ok(()),
        }
    }

    /// With an `image` as its texture, if one is given.
    pub fn draw_figure(&mut self, mut figure: Figure, image: Option<Rc<Image>>) -> Outcome {
        if let Some(image) = image {
            figure.texture = Some(self.extractor.uploads.sprite(&image, &mut self.renderer)?);
            self.overlay_images.push(image);
        }
        Ok(self.renderer.draw_figure(&figure)?)
    }

    /// Sends the new pixels of an image, if the GPU has the old ones.
    pub fn update_image(&mut self, image: &Image, site: Site) {
        let updated = self.extractor.uploads.update(image, &mut self.renderer);
        self.report(updated, site);
    }

    /// The same for a shader.
    /// Returns whether that worked.
    pub fn update_shader(&mut self, shader: &ShaderAsset, site: Site) -> bool {
        let updated = self.extractor.uploads.update_shader(shader, &mut self.renderer);
        let worked = updated.is_ok();
        self.report(updated, site);
        worked
    }

    /// What cameras have drawn on a render texture, if the GPU has it.
    pub fn read_image(&mut self, image: &Image) -> Result<Option<Screenshot>, Error> {
        self.extractor.uploads.ids(image).next().map(|id| self.renderer.read_texture(id)).transpose()
    }

    /// Presents the frame, and gathers the input for the next.
    pub fn flip(&mut self, input: &mut Input, settings: &Settings, site: Site) {
        let (has_headset, vsync) = (self.has_headset(), settings.vsync && !self.has_headset());
        if let Some(window) = self.window.as_mut().filter(|_| self.is_shown) {
            self.renderer.set_vsync(vsync && !window.paces_frames());
            window.before_present(vsync, input);
            // Its scale may have changed during that wait.
            let resized = self.fit_window();
            self.report(resized, site);
        }
        self.update_effects(settings, site);
        let presented = self.present();
        self.last_frame_unsaved |= presented.is_ok();
        self.report(presented, site);
        if !std::mem::take(&mut self.has_drawn) {
            self.lines.clear();
        }
        self.overlay_images.clear();
        // A program that draws only the overlay drops textures too.
        let freed = self.extractor.uploads.delete_dropped(&mut self.renderer);
        self.report(freed, site);

        let Some(window) = &mut self.window else { return };
        window.poll(input);
        window.closed |= input.next.close_requested && settings.auto_close;
        self.is_shown = window.takes_frame();
        self.renderer.set_hidden(!self.is_shown);
        if !self.is_shown && !has_headset || self.blitter.is_some() && vsync {
            std::thread::sleep(UNSYNCED_FRAME.saturating_sub(self.flipped_at.elapsed()));
        }
        self.flipped_at = Instant::now();
        let resized = self.fit_window();
        self.report(resized, site);
    }

    fn present(&mut self) -> Result<(), Error> {
        self.renderer.present()?;
        if let Some(blitter) = self.blitter.as_ref().filter(|_| self.is_shown) {
            blitter.show(self.renderer.screenshot()?);
        }
        // Windows allows no Vulkan call as a thread exits, so each frame that may be the last is read back now.
        if cfg!(windows) && self.last_frame_file.is_some() {
            self.renderer.screenshot()?;
        }
        Ok(())
    }

    /// Removes the instances of a scene that has been replaced.
    pub fn clear(&mut self) -> Outcome {
        Ok(self.extractor.clear(&mut self.renderer)?)
    }

    pub fn report(&mut self, outcome: Result<(), Error>, site: Site) {
        report_validation(&self.validation, site);
        if let Err(error) = outcome {
            self.is_over |= error == Error::DeviceLost;
            site.report(error.into());
        }
    }

    /// Returns the window, to be closed or dropped.
    pub fn close(mut self, site: Site) -> Option<Window> {
        self.save_last_frame(site);
        drop(self.renderer);
        report_validation(&self.validation, site);
        self.window
    }
}

/// A blitter is slower than a GPU's swapchain, and does what a software driver's would.
fn renderer_for(
    window: &Window,
    options: &Options,
    mut start: impl StartRenderer,
) -> Result<(Renderer, Option<Blitter>), Error> {
    let renderer = start(Some(window), window.size(), options);
    match renderer.as_ref().map_or(true, Renderer::is_software).then(|| window.blitter()).flatten() {
        Some(blitter) => {
            drop(renderer);
            Ok((start(None, window.size(), options)?, Some(blitter)))
        }
        None => Ok((renderer?, None)),
    }
}

fn report_validation(log: &ValidationLog, site: Site) {
    for message in log.take() {
        site.report(Fault::new(format!("Vulkan validation: {message}")));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::call;
    use crate::{GRAPHICS_OFFSCREEN, b3d_graphics_3d, b3d_last_error, b3d_running};

    /// No driver loses its device on demand, so the test injects the renderer's error.
    #[test]
    fn a_lost_device_is_an_error_that_ends_the_loop_until_graphics_start_again() {
        b3d_graphics_3d(8, 8, GRAPHICS_OFFSCREEN).unwrap();
        call("b3d_flip", |engine| {
            let site = engine.site;
            engine.require_graphics().map(|graphics| graphics.report(Err(Error::DeviceLost), site))
        });
        assert_eq!(b3d_last_error().unwrap().reason(), "the graphics device was lost");
        assert!(!b3d_running());
        b3d_graphics_3d(8, 8, GRAPHICS_OFFSCREEN).unwrap();
        assert!(b3d_running());
        crate::b3d_end();
    }
}
