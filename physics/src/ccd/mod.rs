//! Continuous collision detection, in two sweeps.
//!
//! Before the solve, the narrow phase sweeps each fast pair at its present velocities ([`sweep`]). A hit becomes a
//! time-of-impact contact ([`impacts`]), so the solver handles it with friction and restitution, and the rest of the
//! step is not lost.
//!
//! A body that the solver deflected has then taken a path that was not swept. So after the solve, the [`paths`] of
//! such bodies are swept again in [`pair`]s ([`resweep`]). Where two collide, the one of lower [`precedence`] is
//! followed from [`rebound`] to rebound ([`trace`]). [`sensors`] are tested along the paths that result.
//!
//! Both sweeps use [`time_of_impact`]. Bodies that touch while they turn fast are [`divided`] from the rest, and take several [`collision_steps`].
//! What an attached body has [`displaced`] after both rebounds too.

mod collision_steps;
mod displaced;
mod divided;
mod impacts;
mod pair;
mod part_pairs;
mod path;
mod paths;
mod precedence;
mod rebound;
mod resweep;
mod sensors;
mod sweep;
mod time_of_impact;
mod trace;

pub(crate) use collision_steps::mark_left_supports;
pub(crate) use displaced::Displaced;
pub(crate) use divided::DividedIslands;
pub(crate) use impacts::{add_impacts, disable_later_impacts};
pub(crate) use paths::Scope;
pub(crate) use resweep::{FastBodies, Resweep};
pub(crate) use sensors::rotation_into_sensor;
pub(crate) use sweep::Sweep;
