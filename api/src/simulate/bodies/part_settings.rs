//! The settings of parts. The world has those of the parts that are in a body's shape, and the binding has the rest.

use std::ops::Range;

use b3d_physics::{PartSettings, Shape, World};

use super::{BodiesMut, BodyBindings};
use crate::error::{Blame, Fault, Outcome};
use crate::handle::Body;

impl BodyBindings {
    /// Checks the number of a part, which was passed as `argument`.
    pub fn part_number(&self, body: Body, argument: &'static str, part: i32) -> Outcome<u32> {
        let count = self.source(body)?.part_count();
        u32::try_from(part).ok().filter(|&part| (part as usize) < count).ok_or_else(|| {
            Fault::argument(
                argument,
                format!("body {} has no part {part}: it has {count}, counted from 0", body.0),
            )
        })
    }

    pub fn part_settings(&self, world: &World, body: Body, part: u32) -> Outcome<PartSettings> {
        let binding = self.by_handle.get(body)?;
        let built = world.body(binding.id)?.part(part).ok();
        Ok(built.or_else(|| binding.unbuilt_settings.get(&part).copied()).unwrap_or_default())
    }

    /// The tag of a part, or else that of its body.
    pub fn part_material(&self, world: &World, body: Body, part: u32) -> Outcome<i32> {
        self.part_settings(world, body, part)?.tag.map_or_else(|| self.material(body), Ok)
    }

    /// Whether a part has been added to a compound, and not yet built.
    pub fn is_new_part(&self, body: Body, part: u32) -> bool {
        self.built_parts.get(&body).is_some_and(|&built| part as usize >= built)
    }
}

impl BodiesMut<'_> {
    /// The range must be within the body's source, and the coefficients must be valid.
    pub fn set_part_settings(&mut self, body: Body, parts: Range<u32>, settings: PartSettings) -> Outcome {
        let built = self.body(body)?.shape().part_count().clamp(parts.start, parts.end);
        self.body_mut(body)?.set_parts(parts.start..built, settings).blame("part")?;
        if built < parts.end {
            let unbuilt = &mut self.bindings.by_handle.get_mut(body)?.unbuilt_settings;
            unbuilt.extend((built..parts.end).map(|part| (part, settings)));
        }
        Ok(())
    }

    /// Gives a body a shape that has been built from its source. No part loses its settings.
    pub(super) fn set_shape(&mut self, body: Body, shape: Shape) -> Outcome {
        let (binding, count) = (self.bindings.by_handle.get_mut(body)?, shape.part_count());
        let mut state = self.world.body_mut(binding.id)?;
        let dropped = (count..).map_while(|part| Some((part, state.get().part(part).ok()?)));
        binding.unbuilt_settings.extend(dropped.filter(|(_, settings)| *settings != PartSettings::default()));
        state.set_shape(shape);
        let mut built = binding.unbuilt_settings.extract_if(..count, |_, _| true);
        Ok(built.try_for_each(|(part, settings)| state.set_parts(part..part + 1, settings))?)
    }
}
