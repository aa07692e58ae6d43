//! A named animation, and the pose that it has at a time.

use glam::{Quat, Vec4};

use super::interpolation::{Interpolation, Slerp, hermite};
use super::{BoneTransform, Property};
use crate::limits::MAX_COORDINATE;

/// The values that one property of one bone takes at the times of a [`Timeline`].
pub(crate) struct Channel {
    /// An entry of the pose, which may be a morph weight.
    pub bone: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// Rotations are of unit length, unless they are cubic.
    pub values: Box<[Vec4]>,
}

/// Channels whose keys have the same times, so that one search serves them all.
pub(crate) struct Timeline {
    /// In seconds. There is at least one, and they never decrease.
    pub times: Box<[f32]>,
    /// The linear rotations, which are nearly all that a skeleton has, and so get a loop of their own.
    linear_rotations: Vec<Channel>,
    others: Vec<Channel>,
}

/// The keys on either side of a time, and how far it is from one to the other.
#[derive(Clone, Copy)]
struct KeyInterval {
    key: usize,
    next: usize,
    fraction: f32,
    seconds: f32,
}

impl Timeline {
    #[inline(always)]
    fn interval(&self, time: f32) -> KeyInterval {
        let passed = self.times.partition_point(|&key| key <= time);
        let (key, next) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let seconds = self.times[next] - self.times[key];
        KeyInterval {
            key,
            next,
            fraction: if key == next { 0.0 } else { (time - self.times[key]) / seconds },
            seconds,
        }
    }

    pub fn new(times: Box<[f32]>) -> Self {
        Self { times, linear_rotations: Vec::new(), others: Vec::new() }
    }

    pub fn push(&mut self, channel: Channel) {
        let is_linear_rotation =
            (channel.interpolation, channel.property) == (Interpolation::Linear, Property::Rotation);
        if is_linear_rotation { &mut self.linear_rotations } else { &mut self.others }.push(channel);
    }
}

pub(crate) struct Clip {
    pub name: String,
    /// From the first key to the last, in seconds.
    pub length: f32,
    timelines: Vec<Timeline>,
}

impl Clip {
    pub(in crate::assets) fn new(name: String, mut timelines: Vec<Timeline>) -> Self {
        // Modellers count frames from 1, and a loop would stall until its first key in each lap.
        let start = timelines.iter().map(|timeline| timeline.times[0]).fold(f32::MAX, f32::min);
        timelines.iter_mut().flat_map(|timeline| &mut timeline.times).for_each(|time| *time -= start);
        let length =
            timelines.iter().filter_map(|timeline| timeline.times.last().copied()).fold(0.0, f32::max);
        Self { name, length, timelines }
    }

    pub(super) fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.timelines.iter().flat_map(|timeline| timeline.linear_rotations.iter().chain(&timeline.others))
    }

    /// Sets each property in `pose` that the clip has keys for. The first and last keys hold beyond their
    /// times.
    pub fn sample(&self, time: f32, pose: &mut [BoneTransform]) {
        for timeline @ Timeline { linear_rotations, others, .. } in &self.timelines {
            let interval @ KeyInterval { key, next, fraction, .. } = timeline.interval(time);
            let slerp = Slerp::new(fraction);
            for Channel { bone, values, .. } in linear_rotations {
                pose[*bone].rotation = Quat::from_vec4(slerp.interpolate(values[key], values[next]));
            }
            for channel in others {
                pose[channel.bone].set(channel.property, channel.value(interval));
            }
        }
    }

    pub fn has_keys(&self, entry: usize, property: Property) -> bool {
        self.channels().any(|channel| (channel.bone, channel.property) == (entry, property))
    }

    /// Like [`sample`](Self::sample), for one bone.
    pub fn sample_bone(&self, time: f32, bone: usize, mut local: BoneTransform) -> BoneTransform {
        for timeline in &self.timelines {
            for Channel { values, .. } in
                timeline.linear_rotations.iter().filter(|channel| channel.bone == bone)
            {
                let KeyInterval { key, next, fraction, .. } = timeline.interval(time);
                local.rotation = Quat::from_vec4(Slerp::new(fraction).interpolate(values[key], values[next]));
            }
            for channel in timeline.others.iter().filter(|channel| channel.bone == bone) {
                local.set(channel.property, channel.value(timeline.interval(time)));
            }
        }
        local
    }
}

impl Channel {
    /// For any but a linear rotation.
    #[inline(always)]
    fn value(&self, KeyInterval { key, next, fraction, seconds }: KeyInterval) -> Vec4 {
        match self.interpolation {
            Interpolation::Linear => self.values[key] + (self.values[next] - self.values[key]) * fraction,
            Interpolation::Step => self.values[key],
            Interpolation::Cubic => self.cubic(key, next, fraction, seconds),
        }
    }

    fn cubic(&self, key: usize, next: usize, fraction: f32, seconds: f32) -> Vec4 {
        let controls = [3 * key + 1, 3 * key + 2, 3 * next, 3 * next + 1].map(|index| self.values[index]);
        let value = hermite(controls, fraction, seconds);
        match self.property {
            Property::Rotation => value.normalize_or(Vec4::W),
            _ => value.clamp(Vec4::splat(-MAX_COORDINATE), Vec4::splat(MAX_COORDINATE)),
        }
    }
}
