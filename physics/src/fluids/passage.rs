//! The passage of a body that moves too far in a sub-step for one sample of the fluid to stand for it.
//!
//! Each point of its surface goes as far through a fluid as its centre does. So it counts as wholly submerged while its centre is.
//! Quadratic drag then has a closed form: over a distance x the speed falls by the factor exp(−k x).

use glam::Vec3A;
use smallvec::SmallVec;

use super::Immersion;
use super::hydrostatics::Hydrostatics;
use super::regions::Region;
use crate::base::math::Pose;
use crate::bodies::Body;

/// A straight path through the regions of an [`Immersion`].
pub(crate) struct Passage {
    /// The first that it is in.
    pub region: Option<usize>,
    /// Piece by piece: its fraction of the path, and its drag over that of the first region. That is `None` where it is dry.
    pieces: SmallVec<[(f64, Option<f64>); 4]>,
}

/// What drag makes of a [`Passage`]. Each is a fraction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slowing {
    /// Of the path that is covered in the time, and of the speed that is left.
    pub distance: f64,
    pub speed: f64,
    /// Of the time that is spent in a fluid.
    pub wet_time: f64,
}

impl Immersion {
    /// For its body at `pose`, which would move by `translation`. `None` if it skims along a surface, where only part of it is wet.
    pub fn passage(&self, body: &Body, pose: &Pose, translation: Vec3A) -> Option<Passage> {
        let (start, (_, half)) =
            ((pose.position - self.origin).as_vec3a(), body.solid_shape().rotated_aabb(pose.rotation));
        let mut spans = SmallVec::<[[f32; 2]; 2]>::new();
        for region in &self.regions {
            let (mut span, mut skims, mut is_clear) = ([0f32, 1f32], false, false);
            for plane in &region.planes {
                let normal = Vec3A::from_vec4(*plane);
                let (depth, rise, extent) =
                    (plane.w - normal.dot(start), normal.dot(translation), normal.abs().dot(half));
                skims |= rise.abs() < extent && depth.abs().min((depth - rise).abs()) < extent;
                is_clear |= depth.max(depth - rise) < -extent;
                match rise {
                    0.0 if depth < 0.0 => span[1] = 0.0,
                    0.0 => (),
                    ..0.0 => span[0] = span[0].max(depth / rise),
                    _ => span[1] = span[1].min(depth / rise),
                }
            }
            if skims && !is_clear {
                return None;
            }
            spans.push(span);
        }

        let mut ends: SmallVec<[f32; 6]> =
            spans.iter().flatten().map(|end| end.clamp(0.0, 1.0)).chain([0.0, 1.0]).collect();
        ends.sort_unstable_by(f32::total_cmp);
        ends.dedup();
        let resistance = |nth: usize| {
            f64::from(self.regions[nth].density * self.regions[nth].drag).max(f64::MIN_POSITIVE.sqrt())
        };
        let mut passage = Passage { region: None, pieces: SmallVec::new() };
        for &[from, to] in ends.array_windows() {
            let inside = spans.iter().position(|span| span[0] <= from && to <= span[1]);
            let drag = inside.map(|nth| resistance(nth) / resistance(*passage.region.get_or_insert(nth)));
            passage.pieces.push((f64::from(to - from), drag));
        }
        Some(passage)
    }

    /// As [`Self::hydrostatics`], if the fluid of one region were all round the body.
    pub fn submerged(&self, region: usize, body: &Body, pose: &Pose, up: Vec3A) -> Hydrostatics {
        let regions = [Region { planes: SmallVec::new(), ..self.regions[region] }].into();
        Self { regions, ..*self }.hydrostatics(body, pose, up, 0.0)
    }

    /// That of the densest fluid (m/s).
    pub fn current(&self) -> Vec3A {
        self.regions[0].velocity.into()
    }
}

impl Passage {
    /// `drag` is k times the length of the path, in the first region.
    pub fn slowing(&self, drag: f64) -> Slowing {
        let (mut slowing, mut time_left) = (Slowing { distance: 0.0, speed: 1.0, wet_time: 0.0 }, 1.0);
        for &(length, relative) in &self.pieces {
            let rate = (drag * relative.unwrap_or(0.0)).max(f64::EPSILON);
            let time = (libm::expm1(rate * length) / (rate * slowing.speed)).min(time_left);
            let loss = rate * slowing.speed * time;
            slowing.distance += libm::log1p(loss) / rate;
            slowing.speed /= 1.0 + loss;
            slowing.wet_time += relative.map_or(0.0, |_| time);
            time_left -= time;
        }
        slowing
    }
}
