//! Families of scenes whose right outcome is known, to be run on any engine.
//!
//! A family draws a member from a seed, runs it, and compares what it measures with bounds. An ideal rigid-body
//! engine gets every member right. The program that includes this module must also include `scenes`.

pub mod cliffs;
mod families;
mod parts;
mod record;
mod scenery;
mod trial;

pub use families::{FAMILIES, Family, Feature, family};
pub use trial::Setup;
