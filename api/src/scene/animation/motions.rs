//! What a track can play: one of the rig's clips, or a blend of several by a parameter.

use std::rc::Rc;

use crate::assets::Clip;

/// Clips along an axis, of which the two around the parameter are mixed. They play in phase, so their steps fall together.
#[derive(Clone)]
pub(crate) struct ClipBlend {
    pub name: Rc<str>,
    /// Each clip after its place on the axis, which ascends. There is at least one.
    pub points: Rc<[(f32, usize)]>,
    pub parameter: f32,
}

/// The motions of one model, by number: its clips, and then its blends.
#[derive(Clone, Copy)]
pub(crate) struct Motions<'a> {
    pub clips: &'a [Clip],
    pub blends: &'a [ClipBlend],
}

/// Two clips, and how far to go from the first to the second.
#[derive(Clone, Copy)]
pub(crate) struct Mix {
    pub clips: [usize; 2],
    pub fraction: f32,
}

impl Mix {
    /// Each clip that counts, with its weight.
    pub fn weighted(self) -> impl Iterator<Item = (usize, f32)> {
        self.clips.into_iter().zip([1.0 - self.fraction, self.fraction]).filter(|&(_, weight)| weight > 0.0)
    }

    pub fn dominant(self) -> usize {
        self.clips[usize::from(self.fraction > 0.5)]
    }
}

impl<'a> Motions<'a> {
    pub fn names(self) -> impl Iterator<Item = &'a str> + Clone {
        self.clips.iter().map(|clip| &*clip.name).chain(self.blends.iter().map(|blend| &*blend.name))
    }

    #[inline]
    pub fn mix(self, motion: usize) -> Mix {
        let Some(blend) = motion.checked_sub(self.clips.len()) else {
            return Mix { clips: [motion; 2], fraction: 0.0 };
        };
        let ClipBlend { points, parameter, .. } = &self.blends[blend];
        let passed = points.partition_point(|point| point.0 <= *parameter);
        let [(from, first), (to, second)] =
            [passed.saturating_sub(1), passed.min(points.len() - 1)].map(|index| points[index]);
        Mix {
            clips: [first, second],
            fraction: if from == to { 0.0 } else { (parameter - from) / (to - from) },
        }
    }

    /// In seconds. That of a blend is between those of its clips, not counting one that is a single pose.
    pub fn length(self, motion: usize) -> f32 {
        let Mix { clips, fraction } = self.mix(motion);
        match clips.map(|clip| self.clips[clip].length) {
            [0.0, length] | [length, 0.0] => length,
            [from, to] => from + (to - from) * fraction,
        }
    }

    /// The time in one of a motion's clips, at a time in the motion.
    #[inline]
    pub fn clip_time(self, motion: usize, clip: usize, seconds: f64) -> f64 {
        if motion == clip {
            return seconds;
        }
        let length = f64::from(self.length(motion));
        if length > 0.0 { seconds / length * f64::from(self.clips[clip].length) } else { 0.0 }
    }
}
