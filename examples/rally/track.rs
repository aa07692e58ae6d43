//! The centre line of the track, as a closed Catmull-Rom spline.

use b3d_api::*;

/// Of the dirt (m).
pub const HALF_WIDTH: f32 = 4.5;
/// Between the points of the line (m).
pub const SPACING: f32 = 2.0;
/// Where the ramp ends, and the middle of the ford.
const LIP: Vec3 = Vec3::new(250.0, 0.0, 152.0);
const FORD: Vec3 = Vec3::new(80.0, 0.0, 168.0);

/// In the order of driving, from the start line. The river's surface is at a height of 0.
const CONTROL_POINTS: [[f32; 3]; 23] = [
    [135.0, 5.0, 62.0],
    [175.0, 6.5, 56.0],
    [213.0, 7.0, 62.0],
    [241.0, 4.5, 85.0],
    [250.0, 1.8, 118.0],
    [250.0, 1.1, 150.0],
    [250.0, 1.0, 184.0],
    [249.0, 3.0, 216.0],
    [233.0, 7.5, 246.0],
    [202.0, 12.0, 256.0],
    [174.0, 13.5, 236.0],
    [146.0, 10.5, 225.0],
    [119.0, 9.0, 246.0],
    [88.0, 7.0, 254.0],
    [66.0, 4.5, 232.0],
    [69.0, 2.0, 204.0],
    [76.0, 0.3, 185.0],
    [80.0, -0.42, 168.0],
    [80.0, 0.3, 151.0],
    [74.0, 2.2, 131.0],
    [62.0, 5.0, 105.0],
    [68.0, 6.0, 76.0],
    [97.0, 5.0, 63.0],
];
/// The jump: a distance past the lip, and the height that is added there (m). The dip is the river.
const JUMP_PROFILE: [(f32, f32); 9] = [
    (-18.0, 0.0),
    (-12.0, 0.2),
    (-6.0, 0.8),
    (0.0, 1.7),
    (6.0, -1.1),
    (9.0, -1.35),
    (13.0, -1.35),
    (16.0, -1.0),
    (23.0, 0.0),
];

/// A place on it is a distance from the start line, in metres, which wraps round.
pub struct Track {
    pub points: Vec<Vec3>,
    pub jump: f32,
    pub ford: f32,
}

impl Track {
    pub fn new() -> Self {
        const STEPS: usize = 200;
        let mut points = vec![spline(0.0)];
        let (mut last, mut travelled) = (points[0], 0.0);
        for step in 1..STEPS * CONTROL_POINTS.len() {
            let point = spline(step as f32 / STEPS as f32);
            travelled += point.distance(last);
            last = point;
            if travelled >= SPACING * points.len() as f32 {
                points.push(point);
            }
        }
        // The last segment takes up the remainder, and must not be too short to have a direction.
        points.pop_if(|point| point.distance(spline(0.0)) < SPACING / 2.0);

        let mut track = Self { points, jump: 0.0, ford: 0.0 };
        track.jump = track.locate(LIP);
        track.ford = track.locate(FORD);
        for (index, point) in track.points.iter_mut().enumerate() {
            point.y += jump_height(SPACING * index as f32 - track.jump);
        }
        track
    }

    pub fn length(&self) -> f32 {
        SPACING * self.points.len() as f32
    }

    pub fn point(&self, along: f32) -> Vec3 {
        let place = along.rem_euclid(self.length()) / SPACING;
        let [from, to] = [0, 1].map(|next| self.points[(place as usize + next) % self.points.len()]);
        from.lerp(to, place.fract())
    }

    /// The level rotation whose +Z is the direction of driving.
    pub fn heading(&self, along: f32) -> Quat {
        let ahead = self.point(along + SPACING) - self.point(along - SPACING);
        Quat::from_rotation_y(ahead.x.atan2(ahead.z))
    }

    /// The point that is `right` metres to the right of the line.
    pub fn beside(&self, along: f32, right: f32) -> Vec3 {
        self.point(along) + self.heading(along) * Vec3::X * right
    }

    /// The place of the line's nearest point, seen from above.
    fn locate(&self, position: Vec3) -> f32 {
        let distance = |index: usize| (self.points[index] - position).with_y(0.0).length_squared();
        let nearest = (0..self.points.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        SPACING * nearest.unwrap_or(0) as f32
    }
}

/// `parameter` counts control points.
fn spline(parameter: f32) -> Vec3 {
    let (count, t) = (CONTROL_POINTS.len(), parameter.fract());
    let [a, b, c, d] = [0, 1, 2, 3].map(|nth| CONTROL_POINTS[(parameter as usize + count + nth - 1) % count]);
    let axis = |i: usize| {
        let square = 2.0 * a[i] - 5.0 * b[i] + 4.0 * c[i] - d[i];
        b[i] + 0.5 * t * (c[i] - a[i] + t * (square + t * (3.0 * (b[i] - c[i]) + d[i] - a[i])))
    };
    Vec3::new(axis(0), axis(1), axis(2))
}

fn jump_height(past_lip: f32) -> f32 {
    let segment = JUMP_PROFILE.array_windows().find(|[from, to]| (from.0..to.0).contains(&past_lip));
    segment.map_or(0.0, |[from, to]| from.1 + (to.1 - from.1) * (past_lip - from.0) / (to.0 - from.0))
}
