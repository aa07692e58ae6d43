//! Filling a sensor with a fluid, and asking how deep things are.

use glam::{DVec3, Vec3};

use super::{BodyMut, BodyRef, CharacterRef, World};
use crate::base::error::{Error, Result};
use crate::base::portable::MinMax;
use crate::base::validate::world_point;
use crate::bodies::{BodyId, Fluid};
use crate::fluids::{self, Immersion};

impl BodyMut<'_> {
    /// Fills a sensor with a fluid, or with `None` empties it.
    ///
    /// Each dynamic body that the sensor collides with is buoyed by the weight of the fluid that it displaces, at the centre of that
    /// volume, and has drag on its wetted surface. An open mesh floats as if it had a lid. Where fluids overlap, the densest counts.
    /// The fluid does nothing while its body is not a sensor, or has a mesh for a shape.
    ///
    /// ```
    /// use b3d_physics::{BodyDef, Fluid, Shape, World};
    ///
    /// let mut world = World::new();
    /// let lake = world.add_body(BodyDef::fixed(Shape::cuboid([50.0, 10.0, 50.0])?).position([0.0, -5.0, 0.0]).sensor(true))?;
    /// world.body_mut(lake)?.set_fluid(Some(Fluid::WATER))?;
    /// let raft = world.add_body(BodyDef::dynamic(Shape::cuboid([2.0, 0.4, 3.0])?, 600.0).position([0.0, 1.0, 0.0]))?;
    ///
    /// for _ in 0..600 {
    ///     world.step(1.0 / 60.0)?;
    /// }
    /// assert!((world.body(raft)?.submerged_volume() - 0.6).abs() < 0.005);
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it is not a sensor, its shape is a mesh or a height field, or a number is out of its range.
    pub fn set_fluid(&mut self, fluid: Option<Fluid>) -> Result<()> {
        let fluid = fluid.map(Fluid::checked).transpose()?;
        if fluid.is_some() && !self.get().body.can_hold_fluid() {
            return Err(Error::CannotHoldFluid);
        }
        if fluid != self.get().fluid() {
            self.edit().change_surface(|surface| surface.fluid = fluid);
            self.update_materials();
            self.wake();
        }
        Ok(())
    }
}

impl BodyRef<'_> {
    /// What it was [filled](BodyMut::set_fluid) with.
    pub fn fluid(&self) -> Option<Fluid> {
        self.body.surface_settings().fluid
    }

    /// How much of it is in fluids that it collides with (m³).
    pub fn submerged_volume(&self) -> f32 {
        let immersion = Immersion::now(self.index, &self.world.state.stores.bodies);
        immersion.hydrostatics(self.body, &self.body.pose, self.world.up().into(), 0.0).volume.fmax(0.0)
    }
}

impl CharacterRef<'_> {
    /// How far its feet are under the surface of a fluid that it collides with, along its up, or 0 if it is in none (m).
    pub fn depth(&self) -> f32 {
        let (bodies, body, up) = (&self.world.state.stores.bodies, self.body(), self.up());
        let height = 2.0 * (body.center_of_mass() - body.position()).length();
        // Its feet may be just under a fluid that ends at the floor.
        let depths = [0.01, 0.1, 0.5].into_iter().find_map(|fraction| {
            let point = body.position() + up.as_dvec3() * (fraction * height);
            let (depth, _) =
                fluids::depth_at(point, up, bodies, |fluid| bodies.passes_filter(fluid, body.index))?;
            Some(depth + (fraction * height) as f32)
        });
        depths.unwrap_or(0.0)
    }
}

impl World {
    /// How far a point is under the surface, against gravity (m), and the sensor whose fluid it is in. Fluids that abut or overlap count as one.
    ///
    /// # Errors
    /// If a coordinate is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn fluid_depth(&self, point: impl Into<DVec3>) -> Result<Option<(f32, BodyId)>> {
        let bodies = &self.state.stores.bodies;
        let found = fluids::depth_at(world_point("the point", point.into())?, self.up(), bodies, |_| true);
        Ok(found.map(|(depth, fluid)| (depth, bodies.id(fluid))))
    }

    fn up(&self) -> Vec3 {
        -self.state.gravity.normalize_or(Vec3::NEG_Y)
    }
}
