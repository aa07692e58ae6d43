//! Hands the scene and the settings to the renderer, and draws the world.

use b3d_physics::World;
use b3d_render::{Camera, Error, Lighting, MAX_DIRECTIONAL_LIGHTS, MAX_PROBES, Sky, SkySource};

use super::{Graphics, Settings, SkySettings};
use crate::error::Site;
use crate::scene::Scene;
use crate::{extract, units};

impl Graphics {
    /// `world` is drawn as lines, if it is given.
    pub fn draw(
        &mut self,
        scene: &mut Scene,
        world: Option<&World>,
        settings: &Settings,
        blend: f32,
        site: Site,
    ) {
        if let Some(world) = world {
            self.lines.extend(extract::debug_lines(world));
        }
        let added = self.renderer.draw_lines(&std::mem::take(&mut self.lines));
        self.report(added, site);
        let (cameras, lighting) = self.update(scene, settings, (blend, false), site);
        self.has_drawn = true;
        let drawn = self.renderer.draw(&cameras, &lighting);
        self.report(drawn, site);
    }

    /// Builds the pipelines of all models and cameras, hidden ones too.
    pub fn warm_up(&mut self, scene: &mut Scene, settings: &Settings, blend: f32, site: Site) {
        let (mut cameras, lighting) = self.update(scene, settings, (blend, true), site);
        cameras.extend((cameras.is_empty() && !self.has_headset()).then(Camera::default));
        self.update_effects(settings, site);
        let hidden = self.extractor.hidden_instances(scene, &mut self.renderer);
        let warmed = hidden.and_then(|hidden| self.renderer.warm_up(&hidden, &cameras, &lighting));
        self.report(warmed, site);
    }

    /// Brings the renderer up to date, and returns what a draw takes. What the GPU has no room for is left out.
    fn update(
        &mut self,
        scene: &mut Scene,
        settings: &Settings,
        (blend, every_camera): (f32, bool),
        site: Site,
    ) -> (Vec<Camera>, Lighting) {
        if !self.has_drawn {
            let renderer = &mut self.renderer;
            let changes = [
                renderer.set_render_scale(settings.render_scale),
                renderer.set_multisampling(settings.multisampling),
                renderer.set_bloom(settings.bloom),
            ];
            self.report(changes.into_iter().collect(), site);
        }
        let updated = self.extractor.update(scene, &mut self.renderer, blend);
        self.report(updated, site);

        let (views, mut lighting) = extract::views(scene, blend, every_camera);
        let mut cameras = Vec::new();
        for (mut camera, target) in views {
            let target =
                target.map(|image| self.extractor.uploads.texture(&image, &mut self.renderer)).transpose();
            let added = target.map(|target| {
                camera.target = target;
                cameras.push(camera);
            });
            self.report(added, site);
        }
        if let Some(screen_cameras) = &self.screen_cameras {
            cameras.retain(|camera| camera.target.is_some());
            cameras.extend(screen_cameras);
        }
        let sky = self.sky(settings).map(|sky| lighting.sky = sky);
        self.report(sky, site);
        (lighting.ambient, lighting.shadows) = (settings.ambient, settings.shadows);
        if lighting.directional.len() > MAX_DIRECTIONAL_LIGHTS {
            site.warn(format_args!("only the {MAX_DIRECTIONAL_LIGHTS} oldest directional lights shine"));
            lighting.directional.truncate(MAX_DIRECTIONAL_LIGHTS);
        }
        if lighting.probes.len() > MAX_PROBES {
            site.warn(format_args!("only the {MAX_PROBES} oldest reflection probes are used"));
            lighting.probes.truncate(MAX_PROBES);
        }
        (cameras, lighting)
    }

    pub(super) fn update_effects(&mut self, settings: &Settings, site: Site) {
        let effects =
            settings.effects.iter().map(|effect| self.extractor.uploads.shader(effect, &mut self.renderer));
        let chosen =
            effects.collect::<Result<Vec<_>, _>>().and_then(|effects| self.renderer.set_effects(&effects));
        self.report(chosen, site);
    }

    fn sky(&mut self, settings: &Settings) -> Result<Option<Sky>, Error> {
        let mut upload = |image| self.extractor.uploads.light(image, &mut self.renderer);
        let mut sky = Sky::new(match &settings.sky {
            None => return Ok(None),
            Some(SkySettings::Atmosphere) => SkySource::Atmosphere,
            Some(SkySettings::Gradient(colors)) => {
                let [zenith, horizon, ground] = colors.map(units::linear);
                SkySource::Gradient { zenith, horizon, ground }
            }
            Some(SkySettings::Panorama(image)) => SkySource::Panorama(upload(image)?),
            Some(SkySettings::CubeMap(image)) => SkySource::CubeMap(upload(image)?),
        });
        (sky.intensity, sky.rotation) = (settings.sky_intensity, settings.sky_rotation.to_radians());
        Ok(Some(sky))
    }
}
