//! The thread's engine, the entry point of every public function, and the order of a frame.

use std::cell::RefCell;
use std::panic::Location;
use std::rc::Rc;
use std::time::Instant;

use b3d_render::AlphaMode;
use rustc_hash::FxHashMap;

use crate::assets::{AssetCache, FontLibrary, Image, Primitives, ShaderAsset};
use crate::clock::FrameClock;
use crate::collide::Collisions;
use crate::environment::Environment;
use crate::error::{Error, Fault, Outcome, Site};
use crate::graphics::{Graphics, Settings};
use crate::handle::{Shader, Texture};
use crate::input::Input;
use crate::scene::{Blends, Scene};
use crate::simulate::{Simulation, SpatialQueries};
#[cfg(feature = "sound")]
use crate::sound::Sounds;
#[cfg(feature = "vr")]
use crate::vr::Vr;
use crate::window::Window;

pub(crate) struct Engine {
    /// The call in progress, which log lines are attributed to.
    pub site: Site,
    pub environment: Environment,
    pub scene: Scene,
    pub primitives: Primitives,
    pub assets: AssetCache,
    pub textures: FxHashMap<Texture, Rc<Image>>,
    /// Those whose pixels have changed since they were last drawn, each with the alpha mode that it had.
    pub edited_textures: FxHashMap<Texture, (Rc<Image>, AlphaMode)>,
    pub shaders: FxHashMap<Shader, Rc<ShaderAsset>>,
    /// Those that have changed since they were last drawn.
    pub edited_shaders: FxHashMap<Shader, Rc<ShaderAsset>>,
    pub fonts: FontLibrary,
    #[cfg(feature = "sound")]
    pub sounds: Sounds,
    pub settings: Settings,
    pub collisions: Collisions,
    pub simulation: Simulation,
    pub clock: FrameClock,
    /// Whether the world has been advanced in this frame.
    pub advanced: bool,
    pub graphics: Option<Graphics>,
    #[cfg(feature = "vr")]
    pub vr: Vr,
    pub title: String,
    pub input: Input,
}

struct Slot(RefCell<Option<Engine>>);

impl Drop for Slot {
    fn drop(&mut self) {
        // Windows runs this under its loader lock. There, destroying Vulkan hangs some drivers, and no thread can be joined.
        if cfg!(windows)
            && let Some(mut engine) = self.0.take()
        {
            if let Some(graphics) = &mut engine.graphics {
                graphics.save_last_frame(engine.site);
            }
            std::mem::forget(engine);
        }
    }
}

thread_local! { static ENGINE: Slot = const { Slot(RefCell::new(None)) }; }

/// Runs the body of the public function `function`. A failure is logged and stored, and returns the default value.
#[track_caller]
pub(crate) fn call<T: Default>(function: &'static str, body: impl FnOnce(&mut Engine) -> Outcome<T>) -> T {
    try_call(function, body).unwrap_or_default()
}

/// Like [`call`], for a function that returns its error too, or something other than the default.
#[track_caller]
pub(crate) fn try_call<T>(
    function: &'static str,
    body: impl FnOnce(&mut Engine) -> Outcome<T>,
) -> Result<T, Error> {
    // The site is rebuilt for each use. Copying one from the stack stalls the processor for longer than most calls
    // take.
    let location = Location::caller();
    let site = move || Site::new(function, location);
    let outcome = with_slot(move |slot| {
        let engine = match slot {
            Some(engine) => engine,
            empty => start(empty, site()),
        };
        engine.site = site();
        let outcome = body(engine);
        // No call leaves such an edit behind, so a read never has one to apply.
        if engine.scene.graph.changes.has_edited_actors() {
            engine.apply_edits();
        }
        outcome
    });
    outcome.map_err(|fault| site().report(fault))
}

/// Drops the engine, if there is one. The next call starts another.
pub(crate) fn end(site: Site) {
    let outcome = with_slot(|slot| {
        if let Some(mut engine) = slot.take() {
            engine.site = site;
        }
        Ok(())
    });
    if let Err(fault) = outcome {
        site.report(fault);
    }
}

#[inline]
fn with_slot<T>(body: impl FnOnce(&mut Option<Engine>) -> Outcome<T>) -> Outcome<T> {
    let outcome = ENGINE.try_with(|slot| match slot.0.try_borrow_mut() {
        Ok(mut slot) => body(&mut slot),
        Err(_) => Err(Fault::new("the engine is busy with another call: a logger may not call into it")),
    });
    outcome.unwrap_or_else(|_| Err(Fault::new("the thread is exiting")))
}

#[cold]
fn start(slot: &mut Option<Engine>, site: Site) -> &mut Engine {
    let program = std::env::current_exe().ok().and_then(|path| Some(path.file_stem()?.to_str()?.to_owned()));
    let environment = Environment::read(site);
    slot.insert(Engine {
        site,
        scene: Scene::default(),
        primitives: Primitives::default(),
        assets: AssetCache::default(),
        textures: FxHashMap::default(),
        edited_textures: FxHashMap::default(),
        shaders: FxHashMap::default(),
        edited_shaders: FxHashMap::default(),
        fonts: FontLibrary::default(),
        #[cfg(feature = "sound")]
        sounds: Sounds::new(environment.screenshot.is_some()),
        settings: Settings::default(),
        collisions: Collisions::default(),
        simulation: Simulation::default(),
        clock: FrameClock::default(),
        advanced: false,
        graphics: None,
        #[cfg(feature = "vr")]
        vr: Vr::default(),
        title: program.unwrap_or_else(|| "b3d".into()),
        input: Input::default(),
        environment,
    })
}

impl Engine {
    pub fn is_running(&self) -> bool {
        !self.graphics.as_ref().is_some_and(Graphics::has_ended)
            && self.environment.frames.is_none_or(|limit| self.clock.frames < limit)
    }

    #[inline(never)]
    fn apply_edits(&mut self) {
        self.simulation.apply_edits(&mut self.scene, self.site);
    }

    /// The simulation, after flushing pending edits to it. This is only for calls that change it.
    pub fn physics(&mut self) -> &mut Simulation {
        self.simulation.flush_edits(&mut self.scene, self.site);
        &mut self.simulation
    }

    pub fn queries(&mut self) -> SpatialQueries<'_> {
        let blends = self.blends();
        self.simulation.queries(&mut self.scene, blends)
    }

    pub fn require_graphics(&mut self) -> Outcome<&mut Graphics> {
        self.graphics.as_mut().ok_or_else(|| Fault::new("there are no graphics: call b3d_graphics_3d first"))
    }

    /// Starts to draw with `graphics`, in place of any that there were.
    pub fn set_graphics(&mut self, graphics: Graphics) {
        self.input.next.release_all();
        let old = self.graphics.replace(graphics).and_then(|old| old.close(self.site));
        if let Some(window) = old.filter(|_| self.window().is_none()) {
            window.close();
        }
        self.window().inspect(|window| window.allow_input_method(self.input.takes_text));
        let captured = std::mem::take(&mut self.input.captured);
        self.capture_mouse(captured);
        self.settings.overlay_style.clip = None;
        self.scene.models.restyle_all();
    }

    pub fn window(&self) -> Option<&Window> {
        self.graphics.as_ref()?.window.as_ref()
    }

    pub fn capture_mouse(&mut self, captured: bool) {
        if std::mem::replace(&mut self.input.captured, captured) != captured
            && let Some(Graphics { window: Some(window), .. }) = &mut self.graphics
        {
            window.hold_pointer(captured);
        }
    }

    pub fn clear_world(&mut self) -> Outcome {
        self.simulation.clear()?;
        self.collisions = self.collisions.emptied();
        self.scene.clear();
        #[cfg(feature = "sound")]
        self.sounds.clear_world();
        self.graphics.as_mut().map_or(Ok(()), Graphics::clear)
    }

    /// The length of this frame in the game's time (s).
    pub fn delta(&self) -> f32 {
        self.clock.delta() * self.simulation.clock.time_scale
    }

    /// The interpolation fraction for drawing bodies, from the step before the last (0) to the last (1).
    pub fn blend(&self) -> f32 {
        self.simulation.clock.blend(self.delta())
    }

    pub fn blends(&self) -> Blends {
        [self.blend(), self.simulation.clock.last_blend()]
    }

    pub fn advance(&mut self) -> Outcome {
        self.advanced = true;
        let delta = self.delta();
        self.scene.animation.advance_frame(&mut self.scene.graph, delta, !self.simulation.clock.automatic);
        self.simulation.apply_root_motion(&mut self.scene, self.site);
        if self.simulation.started
            && let Some(steps) = self.simulation.clock.advance(delta)
        {
            self.simulation.run(&mut self.scene, steps, self.site)?;
        }
        Ok(())
    }

    /// Sends the textures and shaders that have changed to the GPU, and the time.
    fn update_assets(&mut self) {
        if let Some(graphics) = &mut self.graphics {
            // One that has no room is tried again, for as long as anything uses it.
            self.edited_shaders.retain(|_, shader| {
                Rc::strong_count(shader) > 1 && !graphics.update_shader(shader, self.site)
            });
            // It is finite.
            _ = graphics.renderer.set_time(self.clock.elapsed as f32);
        } else {
            self.edited_shaders.clear();
        }
        for (_, (image, alpha_mode)) in self.edited_textures.drain() {
            let Some(graphics) = &mut self.graphics else { continue };
            graphics.update_image(&image, self.site);
            if image.pixels().alpha_mode() != alpha_mode {
                self.scene.models.restyle_all();
            }
        }
    }

    pub fn draw(&mut self) {
        self.update_assets();
        let blend = self.blend();
        if let Some(graphics) = &mut self.graphics {
            #[cfg(feature = "vr")]
            self.vr.prepare_draw(graphics, &mut self.scene, blend, self.site);
            let world = self.settings.physics_debug_draw.then(|| self.simulation.built_world());
            graphics.draw(&mut self.scene, world.as_deref(), &self.settings, blend, self.site);
        }
    }

    pub fn warm_up(&mut self) -> Outcome {
        self.require_graphics()?;
        self.update_assets();
        let blend = self.blend();
        if let Some(graphics) = &mut self.graphics {
            #[cfg(feature = "vr")]
            self.vr.prepare_draw(graphics, &mut self.scene, blend, self.site);
            graphics.warm_up(&mut self.scene, &self.settings, blend, self.site);
        }
        Ok(())
    }

    /// Waits for the headset, if there is one, and takes the frame's length, the poses and the buttons from it.
    #[cfg(feature = "vr")]
    pub fn begin_vr_frame(&mut self) {
        let Self { vr, graphics: Some(graphics), scene, input, .. } = self else { return };
        let timing = vr.begin_frame(graphics, scene, &mut input.next, &self.settings, self.site);
        self.clock.measured = timing.map(|timing| timing.seconds).or(self.clock.measured);
        match timing.filter(|_| self.clock.fixed.is_none()) {
            Some(timing) => self.simulation.clock.follow_display(timing.step_rate),
            None => self.simulation.clock.is_in_phase = false,
        }
        #[cfg(feature = "sound")]
        {
            self.sounds.space.head = vr.listener();
        }
    }

    pub fn flip(&mut self) {
        self.update_assets();
        #[cfg(feature = "sound")]
        {
            let blend = self.blend();
            self.sounds.flip(&mut self.scene, blend, self.clock.delta(), self.site);
        }
        #[cfg(feature = "vr")]
        let blend = self.blend();
        let mut now = None;
        if let Some(graphics) = &mut self.graphics {
            #[cfg(feature = "vr")]
            self.vr.place_panel(graphics, &mut self.scene, blend, self.site);
            graphics.flip(&mut self.input, &self.settings, self.site);
            now = graphics.window.is_some().then(Instant::now);
            // Saved at once, because a program need not end in a way that drops the engine.
            if self.environment.frames == Some(self.clock.frames + 1) {
                graphics.save_last_frame(self.site);
            }
        }
        self.settings.overlay_style.clip = None;
        self.simulation.clock.end_frame(self.delta());
        self.clock.elapsed += f64::from(self.delta());
        self.clock.flip(now);
        #[cfg(feature = "vr")]
        self.begin_vr_frame();
        self.input.flip();
        self.scene.animation.end_frame();
        self.advanced = false;
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        if let Some(window) = self.graphics.take().and_then(|graphics| graphics.close(self.site)) {
            window.close();
        }
    }
}
