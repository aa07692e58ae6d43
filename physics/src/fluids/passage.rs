//! The passage of a free body that moves too far in a sub-step for one sample of the fluid to stand for it.
//!
//! In crossing a layer of fluid, each point of its surface goes as far through that as its centre does. So it counts as wholly submerged while its centre is.
//! Quadratic drag then has a closed form: over a distance x the speed falls by the factor exp(−k x).

use glam::Vec3A;
use smallvec::SmallVec;

use super::Immersion;
use super::hydrostatics::Hydrostatics;
use super::regions::Region;
use crate::base::math::Pose;
use crate::base::portable::MinMax;
use crate::bodies::Body;

/// A straight path through the regions of an [`Immersion`].
pub(crate) struct Passage {
    /// The one that slows it most.
    pub region: Option<usize>,
    /// Piece by piece: its fraction of the path, and its drag over that of the region. That is 0 where it is dry.
    pieces: SmallVec<[(f64, f64); 4]>,
}

/// What drag makes of a [`Passage`]. Each is a fraction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slowing {
    /// Of the path that is covered in the time, and of the speed that is left.
    pub distance: f64,
    pub speed: f64,
    /// Of the time that is spent in a fluid, where a thinner one counts for less.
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
                // At a shallow angle the wet side has more time to turn it.
                let least_rise = extent * (2.0 - rise.abs() / translation.length());
                skims |= rise.abs() < least_rise && depth.abs().fmin((depth - rise).abs()) < extent;
                is_clear |= depth.fmax(depth - rise) < -extent;
                match rise {
                    0.0 if depth < 0.0 => span[1] = 0.0,
                    0.0 => (),
                    ..0.0 => span[0] = span[0].fmax(depth / rise),
                    _ => span[1] = span[1].fmin(depth / rise),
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
        let pieces = ends.array_windows().map(|&[from, to]| {
            (f64::from(to - from), spans.iter().position(|span| span[0] <= from && to <= span[1]))
        });
        // A fluid with no drag still has buoyancy.
        let resistance =
            |nth: usize| f64::from(self.regions[nth].density) * f64::from(self.regions[nth].drag).fmax(1e-9);
        let slowings =
            pieces.clone().filter_map(|(length, inside)| inside.map(|nth| (length * resistance(nth), nth)));
        let region = slowings.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, nth)| nth);
        let relative = |inside: Option<usize>| {
            inside.zip(region).map_or(0.0, |(own, most)| resistance(own) / resistance(most))
        };
        Some(Passage { region, pieces: pieces.map(|(length, inside)| (length, relative(inside))).collect() })
    }

    /// As [`Self::hydrostatics`], if the fluid of one region were all round the body.
    pub fn submerged(&self, region: usize, body: &Body, pose: &Pose, up: Vec3A) -> Hydrostatics {
        let regions = [Region { planes: SmallVec::new(), ..self.regions[region] }].into();
        Self { regions, ..*self }.hydrostatics(body, pose, up, 0.0)
    }

    /// That of the densest fluid that it is near (m/s).
    pub fn current(&self) -> Vec3A {
        self.regions[0].velocity.into()
    }
}

impl Passage {
    /// `drag` is k times the length of the path, in its region.
    pub fn slowing(&self, drag: f64) -> Slowing {
        let (mut slowing, mut time_left) = (Slowing { distance: 0.0, speed: 1.0, wet_time: 0.0 }, 1.0);
        for &(length, relative) in &self.pieces {
            let rate = (drag * relative).fmax(f64::EPSILON);
            let time = (libm::expm1(rate * length) / (rate * slowing.speed)).fmin(time_left);
            let loss = rate * slowing.speed * time;
            slowing.distance += libm::log1p(loss) / rate;
            slowing.speed /= 1.0 + loss;
            slowing.wet_time += relative.fmin(1.0) * time;
            time_left -= time;
        }
        slowing
    }
}
