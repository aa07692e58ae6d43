//! A file's animations, as clips.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;

use glam::{Vec3, Vec4};
use gltf::json::animation::{self, Sampler};
use gltf::json::validation::Checked::{Invalid, Valid};
use gltf::json::{Accessor, Animation, Index};
use rustc_hash::FxHashSet;

use super::accessor;
use super::document::Document;
use super::nodes::{MIRRORED_ROTATION, NodeList};
use crate::assets::builder::{MIRROR, check_count};
use crate::assets::memory::require_memory;
use crate::assets::rig::{Channel, Interpolation, Timeline};
use crate::assets::{Bone, Clip, Property, Result};
use crate::limits::MAX_COORDINATE;

/// The most values in all of a model's clips, counting those of a sampler for each channel that uses it.
const MAX_VALUES: usize = 1 << 25;
/// The most channels of morph weights in all of them, since one of the file's makes one for each target.
const MAX_WEIGHT_CHANNELS: usize = 1 << 21;
/// The latest time of a key, in seconds.
const MAX_TIME: f32 = 1e6;

pub(super) fn clips(document: &Document, nodes: &NodeList<'_>, bones: &[Bone]) -> Result<Vec<Clip>> {
    let mut reader = AnimationReader { document, nodes, bones, values: 0, channels: 0 };
    let mut clips = Vec::new();
    for (animation, name) in document.root.animations.iter().zip(names(&document.root.animations)) {
        let timelines =
            reader.timelines(animation).map_err(|cause| format!("animation {name:?}: {cause}"))?;
        clips.push(Clip::new(name, timelines));
    }
    Ok(clips)
}

/// A unique name for each animation. One that has no name, or repeats an earlier one, gets its index appended.
fn names(animations: &[Animation]) -> Vec<String> {
    let own = animations.iter().map(|animation| animation.name.clone().filter(|name| !name.is_empty()));
    let mut taken = FxHashSet::default();
    let firsts: Vec<_> = own.clone().map(|name| name.filter(|name| taken.insert(name.clone()))).collect();
    let name = |(number, (first, own)): (usize, (Option<String>, Option<String>))| {
        first.unwrap_or_else(|| {
            let mut name = format!("{} {number}", own.as_deref().unwrap_or("animation"));
            while !taken.insert(name.clone()) {
                name = format!("{name} {number}");
            }
            name
        })
    };
    firsts.into_iter().zip(own).enumerate().map(name).collect()
}

struct AnimationReader<'a> {
    document: &'a Document,
    nodes: &'a NodeList<'a>,
    /// The number of key values read so far.
    values: u64,
    /// The number of channels of morph weights so far.
    channels: u64,
    bones: &'a [Bone],
}

impl AnimationReader<'_> {
    fn timelines(&mut self, animation: &Animation) -> Result<Vec<Timeline>> {
        let mut timelines = BTreeMap::new();
        for animation::Channel { sampler, target, .. } in &animation.channels {
            self.document.get(target.node, "node")?;
            let sampler = animation
                .samplers
                .get(sampler.value())
                .ok_or_else(|| format!("sampler {sampler} does not exist"))?;
            let timeline = match timelines.entry(sampler.input.value()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(Timeline::new(self.times(sampler.input)?)),
            };
            let property = match target.path {
                Valid(animation::Property::Translation) => Property::Position,
                Valid(animation::Property::Rotation) => Property::Rotation,
                Valid(animation::Property::Scale) => Property::Scale,
                Valid(animation::Property::MorphTargetWeights) => {
                    let weights = self
                        .nodes
                        .index_of(target.node)
                        .map_or(0..0, |bone| self.bones[bone].weights.clone());
                    self.weight_channels(sampler, timeline.times.len(), weights)?
                        .into_iter()
                        .for_each(|channel| timeline.push(channel));
                    continue;
                }
                // The path belongs to an extension.
                Invalid => continue,
            };
            if let Some(bone) = self.nodes.index_of(target.node) {
                timeline.push(self.channel(sampler, timeline.times.len(), bone, property)?);
            }
        }
        Ok(timelines.into_values().collect())
    }

    fn charge(&mut self, values: u64) -> Result<usize> {
        self.values = self.values.saturating_add(values);
        check_count(self.values, MAX_VALUES, "keys")?;
        require_memory(values * 2 * size_of::<Vec4>() as u64).map(|()| values as usize)
    }

    fn times(&mut self, index: Index<Accessor>) -> Result<Box<[f32]>> {
        let count = self.charge(self.document.get(index, "accessor")?.count.0)?;
        let times = accessor::floats::<1>(self.document, index, count)?.into_flattened();
        if times.is_empty() || !times.is_sorted() {
            return Err(format!("accessor {index} has no key times, or has them out of order"));
        }
        if times.iter().any(|time| time.abs() > MAX_TIME) {
            return Err(format!("accessor {index} has a key time beyond the limit of {MAX_TIME} s"));
        }
        Ok(times.into())
    }

    fn channel(
        &mut self,
        sampler: &Sampler,
        keys: usize,
        bone: usize,
        property: Property,
    ) -> Result<Channel> {
        let (interpolation, count) = layout(sampler, keys)?;
        let index = sampler.output;
        let count = self.charge(count as u64)?;
        let mut values: Box<[Vec4]> = if property == Property::Rotation {
            accessor::floats(self.document, index, count)?
                .into_iter()
                .map(|it| Vec4::from(it) * MIRRORED_ROTATION)
                .collect()
        } else {
            let mirror = if property == Property::Position { MIRROR } else { Vec3::ONE };
            accessor::floats(self.document, index, count)?
                .into_iter()
                .map(|it| (Vec3::from(it) * mirror).extend(0.0))
                .collect()
        };
        if values.iter().any(|value| value.abs().max_element() > MAX_COORDINATE) {
            return Err(format!("accessor {index} has a key beyond the limit of {MAX_COORDINATE}"));
        }
        if property == Property::Rotation && interpolation != Interpolation::Cubic {
            values.iter_mut().for_each(|value| *value = value.normalize_or(Vec4::W));
            // q and -q are the same rotation. Neighbouring keys in the same hemisphere take the fast path of
            // `Slerp`.
            for key in 1..values.len() {
                values[key] *= values[key].dot(values[key - 1]).signum();
            }
        }
        Ok(Channel { bone, property, interpolation, values })
    }

    /// A channel for each of a node's morph `weights`, which the file interleaves.
    fn weight_channels(
        &mut self,
        sampler: &Sampler,
        keys: usize,
        weights: Range<usize>,
    ) -> Result<Vec<Channel>> {
        if weights.is_empty() {
            return Ok(Vec::new());
        }
        let ((interpolation, count), targets) = (layout(sampler, keys)?, weights.len());
        self.channels += targets as u64;
        check_count(self.channels, MAX_WEIGHT_CHANNELS, "channels of morph weights")?;
        let count = self.charge(count as u64 * targets as u64)?;
        let all = accessor::floats::<1>(self.document, sampler.output, count)?.into_flattened();
        if all.iter().any(|weight| weight.abs() > MAX_COORDINATE) {
            return Err(format!(
                "accessor {} has a key beyond the limit of {MAX_COORDINATE}",
                sampler.output
            ));
        }
        let channel = |(target, bone)| {
            let values = all[target..].iter().step_by(targets).map(|&weight| Vec4::X * weight).collect();
            Channel { bone, property: Property::Position, interpolation, values }
        };
        Ok(weights.enumerate().map(channel).collect())
    }
}

/// A sampler's interpolation, and how many values it has for one property.
fn layout(sampler: &Sampler, keys: usize) -> Result<(Interpolation, usize)> {
    match sampler.interpolation {
        Valid(animation::Interpolation::Step) => Ok((Interpolation::Step, keys)),
        Valid(animation::Interpolation::Linear) => Ok((Interpolation::Linear, keys)),
        Valid(animation::Interpolation::CubicSpline) => Ok((Interpolation::Cubic, 3 * keys)),
        Invalid => Err("a sampler has an unknown interpolation".into()),
    }
}
