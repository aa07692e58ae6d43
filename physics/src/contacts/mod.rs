//! Collision detection: a [`Contact`] for each pair of bodies that may touch, and the pipeline that keeps it up to date.
//!
//! ```text
//! broad phase ─► cache ─► generate ─► internal edges ─► (ccd) ─► modify ─► events
//! ```
//!
//! | Decision | Owner |
//! |---|---|
//! | Which pairs have a contact | [`broad_phase`] finds them, and [`near_pairs`] holds those that need none yet; [`lifetime`] removes them |
//! | Whether last step's result still holds, and which impulses warm-start a new one | [`cache`] |
//! | The normals and points | [`generate`] |
//! | Which of those are ghost contacts | [`internal_edges`] |
//! | Whether a fast pair collides later in the step | [`ccd`](crate::ccd) |
//! | The material of each manifold, one-way surfaces and hooks | [`modify`] |
//! | When a pair begins and ceases to touch | [`events`] |
//!
//! [`pipeline`] takes one contact through the stages, and [`narrow_phase`] runs that over all of them. Two kinds of
//! internal edge are handled out of this order: those between parts while generating, since they change the normals
//! to clip along, and those between bodies after CCD, since that needs all of a body's contacts.

mod broad_phase;
mod cache;
mod contact;
mod events;
mod generate;
pub(crate) mod internal_edges;
pub(crate) mod lifetime;
mod manifold;
pub(crate) mod modify;
mod narrow_phase;
mod near_pairs;
mod pipeline;
mod restore;
mod store;

pub(crate) use broad_phase::{BroadPhase, BroadPhaseScratch};
pub(crate) use cache::{BodyMotion, CachedAxis, Envelope, ShapeCache, TriangleCache};
pub(crate) use contact::{Contact, ContactKind, PairScale, ordered, speculative_gap};
pub use events::{ContactEvent, ContactPoint};
pub(crate) use events::{ContactInfo, Reporter, SensedPart, SweptContact};
pub(crate) use generate::{Collider, PredictedPair};
pub(crate) use manifold::Manifold;
pub(crate) use narrow_phase::NarrowPhase;
pub(crate) use pipeline::ContactUpdate;
pub(crate) use restore::{BroadPhaseCache, ContactCache, LastingContact};
pub(crate) use store::Contacts;
