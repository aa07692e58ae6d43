//! Continuous collision detection, in two sweeps.
//!
//! Before the solve, the narrow phase sweeps each fast pair at its present velocities ([`sweep`]). A hit becomes a
//! time-of-impact contact ([`impacts`]), so the solver handles it with friction and restitution, and the rest of the
//! step is not lost.
//!
//! A body that the solver deflected has then taken a path that was not swept. So after the solve that path is swept
//! again ([`resweep`], [`path`]), and the body rebounds at each hit. Sensors are tested along the path that results.
//!
//! Both sweeps use [`time_of_impact`].

mod impacts;
mod part_pairs;
mod path;
mod resweep;
mod sweep;
mod time_of_impact;

pub(crate) use impacts::{add_impacts, rotation_into_sensor};
pub(crate) use resweep::{FastBodies, Resweep};
pub(crate) use sweep::Sweep;
