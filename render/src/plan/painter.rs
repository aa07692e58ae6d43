//! The painter's algorithm for blended parts.
//!
//! Sorting by distance is right for particles, and wrong for a part as large as a lake, which is both nearer and farther than they
//! are. So each large part is compared with all that it overlaps on the screen, and whatever is behind a part is drawn before it.

use glam::{Affine3A, Mat3A, Vec3A, Vec4};

use super::View;
use crate::bounds::MeshBounds;

/// The parts that are compared in this way are the largest, and as many as take this number of comparisons, or else `MIN_COMPARED`.
const COMPARISONS: usize = 1 << 18;
const MIN_COMPARED: usize = 16;
/// A part is a slab if it is this much thinner than it is wide.
const SLAB_RATIO: f32 = 0.2;
/// Faces that are closer than this fraction of a part's size coincide.
const TOLERANCE: f32 = 1e-5;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// It faces the camera, or changes its form.
    Point,
    Box,
    Ellipsoid,
}

/// The oriented bounding box of a part, relative to the eye.
pub struct Volume {
    center: Vec3A,
    /// From the centre to each face.
    half_axes: Mat3A,
    /// The rows are the faces' unit normals.
    normals: Mat3A,
    /// How far the faces are from the centre.
    extents: Vec3A,
    shape: Shape,
    /// The eye as the part sees it: its offset from the centre.
    eye: Vec3A,
    /// The least X and Y that it covers in clip space, and then the greatest, negated.
    area: Vec4,
}

impl Volume {
    /// `is_box` is `None` for a part that moves within its bounds.
    pub fn new(view: &View, transform: &Affine3A, bounds: &MeshBounds, is_box: Option<bool>) -> Self {
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
        let center = transform.translation - Vec3A::from(view.frustum.eye)
            + transform.matrix3 * Vec3A::from(bounds.center);
        let half_axes = match bounds.radius * x.length().max(y.length()).max(z.length()) {
            0.0 => transform.matrix3 * Mat3A::from_diagonal(bounds.half_size),
            radius => Mat3A::IDENTITY * radius,
        };
        let [first, second, third] = [y.cross(z), z.cross(x), x.cross(y)].map(Vec3A::normalize_or_zero);
        let normals = Mat3A::from_cols(first, second, third).transpose();
        let extents = (normals * half_axes).abs() * Vec3A::ONE;
        let middle_extent = extents.element_sum() - extents.max_element() - extents.min_element();
        let shape = match is_box {
            None => Shape::Point,
            Some(is_box) if is_box || extents.min_element() <= SLAB_RATIO * middle_extent => Shape::Box,
            Some(_) => Shape::Ellipsoid,
        };
        let eye = if view.is_orthographic {
            -1e6 * extents.max_element() * Vec3A::from(view.axes.z_axis)
        } else {
            -center
        };

        let clip = view.view_projection * center.extend(1.0);
        let spread: Vec4 =
            (0..3).map(|axis| (view.view_projection * half_axes.col(axis).extend(0.0)).abs()).sum();
        let (low, high) = (clip - spread, clip + spread);
        let sides = Vec4::new(low.x, low.y, -high.x, -high.y);
        let area =
            if low.w > 0.0 { (sides / low.w).min(sides / high.w).max(Vec4::NEG_ONE) } else { Vec4::NEG_ONE };
        Self { center, half_axes, normals, extents, shape, eye, area }
    }

    /// The cells that it covers in a grid of 32 × 32 over the viewport: a range of rows, and a bit for each column.
    pub fn cells(&self) -> (std::ops::RangeInclusive<usize>, u32) {
        let [left, top, right, bottom] = (self.area * Vec4::new(16.0, 16.0, -16.0, -16.0) + 16.0)
            .to_array()
            .map(|it| (it as usize).min(31));
        (top..=bottom, u32::MAX << left & u32::MAX >> (31 - right))
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.area + glam::Vec4Swizzles::zwxy(other.area)).cmplt(Vec4::ZERO).all()
    }

    /// Where another part is, by the planes of this one's faces or by its silhouette.
    fn locate(&self, other: &Self, tolerance: f32) -> Location {
        let (eye, point) = (self.normals * self.eye, self.normals * (other.center - self.center));
        if self.shape == Shape::Ellipsoid {
            let (eye, point) = (eye / self.extents, point / self.extents);
            // From outside, what is in front lies before the plane of the silhouette, and is not inside.
            let beyond = if eye.length() > 1.0 {
                (point.length() - 1.0).min((point.dot(eye) - 1.0) / eye.length())
            } else {
                1.0 - point.length()
            };
            return Location {
                clearance: beyond * self.extents.min_element(),
                in_front: false,
                behind: false,
            };
        }
        let reach = match other.shape {
            Shape::Point => Vec3A::ZERO,
            _ => ((self.normals * other.half_axes).abs() * Vec3A::ONE - 2.0 * tolerance).max(Vec3A::ZERO),
        };
        let faces_eye = eye.abs().cmpgt(self.extents);
        let clearance = |reach: Vec3A| match faces_eye.any() {
            true => Vec3A::select(faces_eye, point * eye.signum() + reach - self.extents, Vec3A::MIN)
                .max_element(),
            false => (self.extents - point.abs() + reach).min_element(),
        };
        let is_beyond_hidden_face = (point.abs() - reach).cmpgt(self.extents + tolerance)
            & (eye * point.signum()).cmplt(self.extents);
        Location {
            clearance: clearance(Vec3A::ZERO),
            in_front: clearance(-reach) > tolerance,
            behind: clearance(reach) < -tolerance || is_beyond_hidden_face.any(),
        }
    }

    /// Whether another part is in front of this one, or `None` if they coincide or cannot cover each other.
    fn is_covered_by(&self, other: &Self) -> Option<bool> {
        let is_larger =
            other.shape == Shape::Point || self.extents.max_element() >= other.extents.max_element();
        let (large, small) = if is_larger { (self, other) } else { (other, self) };
        let tolerance = TOLERANCE * large.extents.max_element();
        let mut location = large.locate(small, tolerance);
        if small.shape == Shape::Box {
            let reverse = small.locate(large, tolerance);
            location.in_front |= reverse.behind;
            location.behind |= reverse.in_front;
        }
        match (location.in_front, location.behind) {
            (true, true) if small.shape != Shape::Point => None,
            (true, false) => Some(is_larger),
            (false, true) => Some(!is_larger),
            _ => (location.clearance.abs() > tolerance).then_some((location.clearance > 0.0) == is_larger),
        }
    }
}

/// One part, as another sees it.
struct Location {
    /// How far its centre is in front.
    clearance: f32,
    /// Whether a plane proves that it is not covered, and that it does not cover.
    in_front: bool,
    behind: bool,
}

/// Mends a list of parts that is sorted by distance, farthest first.
pub fn resolve<'a, T: Copy>(parts: &mut [T], volume: impl Fn(&T) -> &'a Volume) {
    let volumes = Vec::from_iter(parts.iter().map(volume));
    let size = |index: usize| {
        volumes[index].extents.max_element() / volumes[index].center.length().max(f32::MIN_POSITIVE)
    };
    let mut large = Vec::from_iter((0..parts.len()).filter(|&index| volumes[index].shape != Shape::Point));
    large.sort_by(|&one, &other| size(other).total_cmp(&size(one)));
    large.truncate((COMPARISONS / parts.len().max(1)).max(MIN_COMPARED));

    // Each is a part, and then one that it covers.
    let (mut pairs, mut is_compared) = (Vec::new(), vec![false; parts.len()]);
    for one in large {
        is_compared[one] = true;
        for other in
            (0..parts.len()).filter(|&other| !is_compared[other] && volumes[one].overlaps(volumes[other]))
        {
            pairs.extend(
                volumes[one]
                    .is_covered_by(volumes[other])
                    .map(|is_covered| if is_covered { (other, one) } else { (one, other) }),
            );
        }
    }
    if pairs.iter().all(|(front, back)| front > back) {
        return;
    }

    // A depth-first topological sort, which ignores the pair that would close a cycle.
    pairs.sort_unstable();
    let covered_by = |part: usize| {
        pairs[pairs.partition_point(|pair| pair.0 < part)..].iter().take_while(move |pair| pair.0 == part)
    };
    let (mut sorted, mut is_reached, mut path) =
        (Vec::with_capacity(parts.len()), vec![false; parts.len()], Vec::new());
    for root in 0..parts.len() {
        if !std::mem::replace(&mut is_reached[root], true) {
            path.push((root, covered_by(root)));
        }
        while let Some((part, behind)) = path.last_mut() {
            if let Some(&(_, next)) = behind.find(|pair| !is_reached[pair.1]) {
                is_reached[next] = true;
                path.push((next, covered_by(next)));
            } else {
                sorted.push(parts[*part]);
                path.pop();
            }
        }
    }
    parts.copy_from_slice(&sorted);
}
