//! Warning that a round body does not match its entity, because it cannot take an uneven scale.

use super::BodiesMut;
use crate::error::{Outcome, Site};
use crate::handle::Body;
use crate::scene::Scene;
use crate::simulate::{PartSource, ShapeSource};

impl BodiesMut<'_> {
    /// Checks a body's whole shape, or only a `part` that is new. It warns once for each body.
    pub fn check_roundness(
        &mut self,
        scene: &Scene,
        body: Body,
        part: Option<&PartSource>,
        site: Site,
    ) -> Outcome {
        let binding = self.bindings.by_handle.get(body)?;
        let scale = binding.scale;
        let stretched = match (&binding.source, part) {
            _ if binding.has_warned => None,
            (_, Some(part)) => part.stretched_solid(scale),
            (ShapeSource::Solid { solid, .. }, _) => solid.is_stretched_by(scale).then_some(*solid),
            (ShapeSource::Compound(parts), _) => parts.iter().find_map(|part| part.stretched_solid(scale)),
            (ShapeSource::Hull(_) | ShapeSource::Mesh(_) | ShapeSource::Terrain(_), _) => None,
        };
        let Some(solid) = stretched else { return Ok(()) };
        site.warn(format_args!(
            "entity {} has an uneven world scale of {scale}, but the {} of body {} stays round and takes its width from \
             scale X, so it does not match what is drawn. Use BODY_HULL for a stretched shape, or scale it evenly",
            scene[binding.node].handle.0,
            solid.name(),
            body.0
        ));
        self.bindings.by_handle.get_mut(body)?.has_warned = true;
        Ok(())
    }
}
