//! The parts of a body: their own settings, and adding, moving and removing them.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::{BodyMut, BodyRef};
use crate::base::error::{Error, Result};
use crate::bodies::PartSettings;
use crate::geometry::shape::{Geometry, Shape, ShapeKind};

impl BodyRef<'_> {
    /// The settings of one [part](crate::Hit::part).
    ///
    /// # Errors
    /// If its shape has no such part.
    pub fn part(&self, part: u32) -> Result<PartSettings> {
        match self.shape().part_count() {
            count if part < count => Ok(self.body.part(part)),
            count => Err(Error::UnknownPart { part, count }),
        }
    }
}

impl BodyMut<'_> {
    /// Gives a range of the parts of a compound, of the triangles of a mesh, or of the materials of a height field, settings of their own. Any other shape is its own
    /// part 0. They stay with their numbers if the shape is replaced.
    ///
    /// Where parts have layers or sensor flags of their own, the body keeps a copy of those that others collide with.
    ///
    /// ```
    /// use b3d_physics::{BodyDef, PartSettings, Shape, Vec3, World};
    ///
    /// let corners = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
    /// let mut world = World::new();
    /// let ground = world.add_body(BodyDef::fixed(Shape::mesh(&corners, &[[0, 2, 1], [1, 2, 3]])?))?;
    /// let mut ice = PartSettings::default();
    /// ice.friction = Some(0.01);
    /// world.body_mut(ground)?.set_parts(1..2, ice)?;
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the range goes past the last part, a coefficient is out of a body's range, or the parts would have more than
    /// [`MAX_PART_FILTERS`](crate::MAX_PART_FILTERS) different filters.
    pub fn set_parts(&mut self, parts: Range<u32>, settings: PartSettings) -> Result<()> {
        let settings = settings.checked()?;
        let Some(last) = parts.clone().next_back() else { return Ok(()) };
        self.get().part(last)?;
        self.get().body.part_table().map_or(Ok(()), |table| table.check_room(&parts, &settings))?;
        let (had_sensors, body) = (self.get().body.any_filter(|filter| filter.is_sensor_part), self.edit());
        if !body.change_parts(|table| table.set(parts, settings)) {
            self.update_materials();
        } else if (had_sensors || settings.sensor) && matches!(body.shape.geometry(), Geometry::Compound(_)) {
            // Its mass is spread over other parts.
            self.reshape(|_| ());
        } else {
            self.world.refresh_body(self.index);
        }
        Ok(())
    }

    /// Adds a solid to a compound, after its other parts. The body keeps its mass, which is spread over them all.
    ///
    /// This and the next two build the compound again, so to change many parts, [replace the shape](Self::set_shape).
    ///
    /// # Errors
    /// If its shape is not a compound, or as for [`Shape::compound`].
    pub fn add_part(&mut self, shape: Shape, position: impl Into<Vec3>, rotation: Quat) -> Result<()> {
        let position = position.into() - self.get().shape().offset();
        self.set_shape(self.with_parts(|parts| parts.push((shape, position, rotation)))?);
        Ok(())
    }

    /// Puts a part of a compound at another pose in the body's space. It is teleported, and gives no speed to what it touches.
    ///
    /// # Errors
    /// As for [`Self::add_part`], or if there is no such part.
    pub fn move_part(&mut self, part: u32, position: impl Into<Vec3>, rotation: Quat) -> Result<()> {
        self.get().part(part)?;
        let position = position.into() - self.get().shape().offset();
        self.set_shape(self.with_parts(|parts| {
            let part = &mut parts[part as usize];
            (part.1, part.2) = (position, rotation);
        })?);
        Ok(())
    }

    /// Removes a part of a compound. The numbers of all later parts go down by one, and they keep their settings.
    ///
    /// # Errors
    /// If its shape is not a compound, or there is no such part.
    pub fn remove_part(&mut self, part: u32) -> Result<()> {
        self.get().part(part)?;
        let shape = self.with_parts(|parts| _ = parts.remove(part as usize))?;
        self.edit().change_parts(|table| table.remove(part));
        self.world.state.stores.contacts.remove_part(self.index, part, &self.world.state.stores.bodies);
        self.set_shape(shape);
        Ok(())
    }

    fn with_parts(&self, change: impl FnOnce(&mut Vec<(Shape, Vec3, Quat)>)) -> Result<Shape> {
        let shape = self.get().shape();
        let is_compound = matches!(shape.geometry(), Geometry::Compound(_));
        let Some(ShapeKind::Compound { mut parts }) = is_compound.then(|| shape.kind()) else {
            return Err(Error::NotACompound);
        };
        change(&mut parts);
        Shape::compound(parts)?.with_offset(shape.offset())
    }
}
