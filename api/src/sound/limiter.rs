//! A peak limiter on the final mix, so that any number of sounds at once are turned down and not clipped.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

const CEILING: f32 = 0.99;
/// The time in which the gain may double again (s).
const RELEASE: f64 = 0.1;

pub(super) struct Limiter {
    gain: f32,
}

impl Default for Limiter {
    fn default() -> Self {
        Self { gain: 1.0 }
    }
}

impl Effect for Limiter {
    /// It looks ahead within the block, and so adds no delay. The gain falls along the straight line that just clears the next peak.
    fn process(&mut self, block: &mut [Frame], dt: f64, _: &Info) {
        let allowed = |frame: &Frame| CEILING / frame.left.abs().max(frame.right.abs()).max(CEILING);
        if self.gain == 1.0 && block.iter().all(|frame| allowed(frame) == 1.0) {
            return;
        }
        let growth = (dt / RELEASE).exp2() as f32 - 1.0;
        let mut start = 0;
        while start < block.len() {
            let slopes = block[start..]
                .iter()
                .zip(1..)
                .map(|(frame, count)| ((allowed(frame) - self.gain) / count as f32, count));
            let release = (growth * self.gain, block.len() - start);
            let (slope, count) =
                slopes.fold(release, |steepest, it| if it.0 <= steepest.0 { it } else { steepest });
            for frame in &mut block[start..start + count] {
                self.gain = (self.gain + slope).min(allowed(frame));
                *frame *= self.gain;
            }
            start += count;
        }
    }
}
