//! A world as bytes. `docs/saved-worlds.md` is the guide, and gives the format.
//!
//! | | Module |
//! |---|---|
//! | The header and the checksum | [`envelope`] |
//! | The durable part, which every later release reads | [`format`](mod@format) |
//! | From the stores to that, and back | [`shapes`], [`bodies`], [`joints`], [`characters`], [`vehicles`], [`contacts`] |
//! | The second part, which makes the continuation exact | [`caches`] |
//!
//! Loading trusts nothing. It builds all that follows from something else, and checks the rest before the world exists.

mod bodies;
mod caches;
mod characters;
mod contacts;
mod envelope;
mod format;
mod joints;
mod shapes;

mod vehicles;

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::{State, World};
use crate::base::arena::Arena;
use crate::base::error::{Error, Result};
use crate::base::math::Pose;
use crate::base::stored::{damaged, in_range, is_pose, require};
use crate::base::validate::at_most;
use crate::bodies::{BodyId, ContactHook};
use crate::geometry::shape::Shape;
use crate::solver::sleep;
use crate::stores::Stores;
use caches::Caches;
use envelope::Writer;
use format::Slots;

/// Gives a loaded world what was the program's own code, and so is not in the bytes. See [`World::from_bytes_with`].
///
/// A body is named by the id and the user data that it had, and will have. It may be asked about twice.
pub trait Resolver {
    /// The [hook](crate::BodyMut::set_hook) of a body that had one.
    fn hook(&mut self, body: BodyId, user_data: u64) -> Option<Arc<dyn ContactHook>> {
        _ = (body, user_data);
        None
    }

    /// A convex shape of the program's own type, as [`Shape::from_parry`] made it. It is asked for once, by the first body that had it, and
    /// by its `part` if it was in a compound.
    fn custom_shape(&mut self, body: BodyId, user_data: u64, part: u32) -> Option<Shape> {
        _ = (body, user_data, part);
        None
    }
}

struct NoResolver;

impl Resolver for NoResolver {}

impl World {
    /// The world as bytes, for a saved game, a player who joins late, or a bug report. Every later release can load them, on any platform.
    ///
    /// They have all that a [snapshot](Self::save) has, so not the unread events, the threads or the SIMD width. Loaded by this version of the crate,
    /// the world goes on with the same bits, and gives out the same ids.
    ///
    /// ```
    /// use b3d_physics::{BodyDef, Shape, World};
    ///
    /// let mut world = World::new();
    /// let ball = world.add_body(BodyDef::dynamic(Shape::sphere(0.5)?, 2.0))?;
    /// let mut loaded = World::from_bytes(&world.to_bytes())?;
    ///
    /// world.step(1.0 / 60.0)?;
    /// loaded.step(1.0 / 60.0)?;
    /// assert_eq!(loaded.body(ball)?.position(), world.body(ball)?.position());
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let (durable, surfaces) = save(&self.state);
        let writer = Writer::new().part(&durable);
        drop(durable);
        writer.part(&(caches::SOLVER_VERSION, Caches::of(&self.state, surfaces))).finish()
    }

    /// As [`Self::to_bytes`] without the solver's caches, which are most of those. The loaded world goes on smoothly, but not with the same bits.
    pub fn to_durable_bytes(&self) -> Vec<u8> {
        Writer::new().part(&save(&self.state).0).finish()
    }

    /// The world that [`Self::to_bytes`] or [`Self::to_durable_bytes`] saved, in this release or an earlier one. Its ids are those that it had.
    ///
    /// # Errors
    /// If the bytes are not a saved world, or are cut short, damaged or from a newer release. A world that had hooks or custom shapes needs
    /// [`Self::from_bytes_with`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with(bytes, &mut NoResolver)
    }

    /// As [`Self::from_bytes`], with a `resolver` that gives back the hooks and the custom shapes.
    ///
    /// # Errors
    /// As for that, or if the resolver has no answer, or gives a shape that is not convex.
    pub fn from_bytes_with(bytes: &[u8], resolver: &mut dyn Resolver) -> Result<Self> {
        let [durable, caches] = envelope::open(bytes)?;
        let durable = decode(durable)?;
        let exact = Caches::decode(caches)
            .and_then(|caches| caches.map(|it| load(&durable, Some(it), resolver)).transpose());
        // The checksum holds, so caches that do not fit are from another build of the solver. They must not keep a game from loading.
        let unfit = match exact {
            Ok(Some(world)) => return Ok(world),
            Ok(None) => None,
            Err(error) => Some(error),
        };
        let world = load(&durable, None, resolver).map_err(|error| match error {
            Error::DamagedWorld { .. } | Error::Unresolved { .. } => error,
            refused => damaged(refused),
        })?;
        unfit.inspect(|error| log::warn!("A world was loaded without the solver's caches, and will not go on with the same bits: {error}"));
        Ok(world)
    }
}

fn save(state: &State) -> (format::World, caches::Surfaces) {
    let Stores { bodies, joints, vehicles, .. } = &state.stores;
    let mut shapes = shapes::ShapeTable::default();
    let saved_bodies = bodies::save(state, &mut shapes);
    let (shapes, surfaces) = shapes.finish();
    let world = format::World {
        gravity: state.gravity,
        bounce_threshold: state.bounce_threshold,
        shapes,
        bodies: saved_bodies,
        joints: Slots::of(&joints.all, |_, joint| joints::save(joint)),
        characters: Slots::of(&state.characters.all, |_, character| characters::save(character)),
        vehicles: Slots::of(&vehicles.all, |_, vehicle| vehicles::save(vehicle)),
        created: [bodies.created, joints.created, vehicles.created],
        ignored: bodies.ignored_pairs(),
        attachments: bodies::save_attachments(state),
        contacts: contacts::save(&state.stores.contacts),
        character_contacts: contacts::save_of_characters(&state.characters),
    };
    (world, surfaces)
}

fn load(saved: &format::World, caches: Option<Caches>, resolver: &mut dyn Resolver) -> Result<World> {
    let mut world = World::new();
    world.set_gravity(saved.gravity)?;
    world.set_bounce_threshold(saved.bounce_threshold)?;
    let state = &mut world.state;
    in_range(saved.created.iter().all(|&count| count < 1 << 62), "a count of serial numbers")?;
    [state.stores.bodies.created, state.stores.joints.created, state.stores.vehicles.created] = saved.created;

    let shapes = shapes::load(&saved.shapes, caches.as_ref().map(|caches| &caches.surfaces), resolver)?;
    bodies::load(saved, &shapes, resolver, state)?;
    characters::load(&saved.characters, state)?;
    bodies::load_attachments(&saved.attachments, state)?;
    joints::load(&saved.joints, &mut state.stores)?;
    vehicles::load(&saved.vehicles, state)?;
    bodies::follow_centers(&saved.bodies, state);
    contacts::load_of_characters(&saved.character_contacts, state)?;
    match caches {
        Some(caches) => caches.restore(state)?,
        None => start_without_caches(saved, state)?,
    }

    // An island is awake or asleep as a whole.
    let Stores { bodies, joints, .. } = &state.stores;
    let joined: Vec<u32> = joints
        .awake
        .iter()
        .flat_map(|index| joints.all[index].bodies())
        .filter(|&body| !bodies.awake.contains(body))
        .collect();
    joined.into_iter().for_each(|body| sleep::wake_island(&mut state.stores, body));
    state.stores.graph.changed = true;
    Ok(world)
}

fn start_without_caches(saved: &format::World, state: &mut State) -> Result<()> {
    let Stores { bodies, broad_phase, vehicles, .. } = &mut state.stores;
    broad_phase.fill(bodies);
    let mut disturbed = Vec::new();
    for ((index, body), saved) in bodies.all.iter().zip(&saved.bodies.items) {
        if body.is_dynamic() && body.enabled && saved.sleep != format::Sleep::Awake {
            // The next step finds what it touches, which must not wake it.
            bodies.put_to_sleep.insert(index);
            vehicles.of_mut(index).into_iter().for_each(|vehicle| vehicle.is_placed = true);
            vehicles.sleep(index, bodies);
            disturbed.extend((saved.sleep == format::Sleep::Disturbed).then_some(index));
        }
    }
    contacts::load(&saved.contacts, &mut state.stores)?;
    disturbed.into_iter().for_each(|body| sleep::wake_island(&mut state.stores, body));
    Ok(())
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let (value, rest) = postcard::take_from_bytes(bytes)
        .map_err(|error| damaged(format_args!("a record cannot be read ({error})")))?;
    require(rest.is_empty(), "bytes follow its last record").map(|()| value)
}

impl<S> Slots<S> {
    fn of<T>(arena: &Arena<T>, mut save: impl FnMut(u32, &T) -> S) -> Self {
        let mut items = Vec::with_capacity(arena.len());
        items.extend(arena.iter().map(|(index, item)| save(index, item)));
        Self { items, free: arena.free_indices().to_vec() }
    }

    /// There may be at most `limit` of these `things`, with the free slots.
    fn load<T>(
        &self,
        (limit, things): (usize, &'static str),
        mut load: impl FnMut(&S) -> Result<T>,
    ) -> Result<Arena<T>> {
        at_most(limit, things, self.items.len() + self.free.len())?;
        Arena::from_parts(self.items.iter().map(&mut load), &self.free)
    }
}

fn save_pose(pose: Pose) -> format::Pose {
    (pose.position, pose.rotation)
}

fn load_pose((position, rotation): format::Pose) -> Result<Pose> {
    let pose = Pose { position, rotation };
    in_range(is_pose(&pose), "a pose").map(|()| pose)
}
