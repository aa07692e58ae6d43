//! Rows whose impulse is limited as a vector: λ(u) = c − ρ u, shortened to the limit.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::row::{LIMIT_TOLERANCE, Row, Tolerance};
use crate::base::portable::MinMax;

/// Two or three rows with one limit on the length of their impulse: friction, or a drive towards a pose.
#[derive(Clone, Debug)]
pub(super) struct VectorLimit {
    pub rows: Range<usize>,
    pub gain: DMat3,
    pub offset: DVec3,
    pub limit: f64,
    /// While it is at its limit: the direction of the impulse.
    pub saturation: Option<DVec3>,
    /// The limit over the unclamped length. While it is at its limit, its gain across that direction shrinks by this.
    slope: f64,
    /// How far its last impulse was from the limit in that direction: 0 if at it, and 1 if zero or opposite.
    reversal: f64,
    /// −dλ/du as it is in the factored matrix.
    pub stiffness: DMat3,
}

impl VectorLimit {
    pub fn new(rows: Range<usize>, gain: DMat3, impulse: DVec3, limit: f64) -> Self {
        let is_saturated = impulse.length() >= (1.0 - LIMIT_TOLERANCE) * limit;
        let saturation = is_saturated.then(|| impulse.normalize_or_zero());
        Self {
            rows,
            gain,
            offset: DVec3::ZERO,
            limit,
            saturation,
            slope: 0.0,
            reversal: 0.0,
            stiffness: DMat3::ZERO,
        }
    }

    pub fn switch_off(&mut self) {
        self.limit = 0.0;
        self.saturation = Some(DVec3::ZERO);
        self.slope = 0.0;
    }

    /// One field of each of its rows.
    #[inline(always)]
    pub fn gather(&self, rows: &[Row], field: impl Fn(&Row) -> f64) -> DVec3 {
        let rows = &rows[self.rows.clone()];
        DVec3::new(field(&rows[0]), field(&rows[1]), rows.get(2).map_or(0.0, &field))
    }

    #[inline(always)]
    fn unclamped(&self, rows: &[Row], fraction: f64) -> DVec3 {
        self.offset - self.gain * self.gather(rows, |row| row.speed + row.speed_change * fraction)
    }

    /// λ at the present speeds, if it stays at its limit or within it.
    #[inline(always)]
    pub fn linearised(&self, rows: &[Row]) -> DVec3 {
        match self.saturation {
            Some(direction) => direction * self.limit,
            None => self.unclamped(rows, 0.0),
        }
    }

    /// The impulse that the Newton step has assumed at its end.
    #[inline]
    pub fn after_step(&self, rows: &[Row]) -> DVec3 {
        self.linearised(rows) - self.stiffness * self.gather(rows, |row| row.speed_change)
    }

    /// Whether that impulse is right.
    #[inline]
    pub fn holds_after_step(&self, rows: &[Row], tolerance: &Tolerance) -> bool {
        if self.limit == 0.0 && self.stiffness == DMat3::ZERO {
            return true;
        }
        let impulse = self.after_step(rows);
        let margin = tolerance.at_limit(self.limit);
        let unclamped = self.unclamped(rows, 1.0);
        is_within(impulse, self.limit + margin)
            && (self.saturation.is_none()
                || is_within(unclamped - impulse, self.speed_margin(tolerance))
                || is_within(unclamped.clamp_length_max(self.limit) - impulse, margin))
    }

    /// Whether its impulse is a linear function over the whole Newton step.
    #[inline]
    pub fn is_linear(&self, rows: &[Row]) -> bool {
        self.limit == 0.0
            || [0.0, 1.0].into_iter().all(|end| is_within(self.unclamped(rows, end), self.limit))
    }

    /// As [`Row::cost_derivatives`].
    #[inline]
    pub fn cost_derivatives(&self, rows: &[Row], fraction: f64) -> [f64; 2] {
        let change = self.gather(rows, |row| row.speed_change);
        let base = self.gather(rows, |row| row.base_impulse).dot(change);
        if self.limit == 0.0 {
            return [base, 0.0];
        }
        let unclamped = self.unclamped(rows, fraction);
        if is_within(unclamped, self.limit) {
            return [base - unclamped.dot(change), change.dot(self.gain * change)];
        }
        let inverse_length = unclamped.length_recip();
        let direction = unclamped * inverse_length;
        let across = change - direction * direction.dot(change);
        [
            base - self.limit * direction.dot(change),
            self.limit * inverse_length * across.dot(self.gain * across),
        ]
    }

    #[inline(always)]
    fn max_gain(&self) -> f64 {
        self.gain.x_axis.x.fmax(self.gain.y_axis.y).fmax(self.gain.z_axis.z)
    }

    /// Whether its present impulse is right.
    #[inline]
    pub fn is_solved(&self, rows: &[Row], tolerance: &Tolerance) -> bool {
        let error = self.linearised(rows) - self.gather(rows, |row| row.impulse);
        let margin = if self.saturation.is_some() {
            tolerance.at_limit(self.limit)
        } else {
            self.speed_margin(tolerance)
        };
        is_within(error, margin)
    }

    /// Whether it has a limit, and speeds far enough from those of sticking to give its impulse a direction.
    #[inline]
    pub fn is_slipping(&self, rows: &[Row], tolerance: &Tolerance) -> bool {
        self.limit > 0.0
            && !is_within(
                self.unclamped(rows, 0.0) - self.gather(rows, |row| row.impulse),
                self.speed_margin(tolerance),
            )
    }

    /// Puts it within its limit or at it, by its speeds. Returns whether that changes the matrix by much.
    #[inline]
    pub fn update_state(&mut self, rows: &[Row]) -> bool {
        let was_saturated = self.saturation.is_some();
        if self.limit == 0.0 {
            self.switch_off();
            return self.stiffness != DMat3::ZERO;
        }
        let unclamped = self.unclamped(rows, 0.0);
        let length = unclamped.length();
        self.saturation = (length >= self.limit).then(|| unclamped / length);
        self.slope = self.limit / length;
        let agreement = self.gather(rows, |row| row.impulse).dot(unclamped) / (length * self.limit);
        self.reversal = (1.0 - agreement).clamp(0.0, 1.0);
        was_saturated != self.saturation.is_some()
    }

    /// As [`Row::set_limit`].
    #[inline]
    pub fn set_limit(&mut self, limit: f64, rows: &[Row], tolerance: &Tolerance) -> bool {
        let last = std::mem::replace(&mut self.limit, limit);
        match self.saturation {
            None => !is_within(self.gather(rows, |row| row.impulse), limit + tolerance.at_limit(limit)),
            Some(_) => (limit - last).abs() > tolerance.at_limit(limit),
        }
    }

    #[inline(always)]
    pub fn update_stiffness(&mut self) {
        self.stiffness = match self.saturation {
            None => self.gain,
            Some(_) if self.slope == 0.0 => DMat3::ZERO,
            Some(along) => {
                let across =
                    DMat3::IDENTITY - DMat3::from_cols(along * along.x, along * along.y, along * along.z);
                (across * self.gain * across * (1.0 - self.reversal) + self.gain * self.reversal) * self.slope
            }
        };
    }

    /// The change of the unclamped impulse for a negligible speed.
    #[inline]
    fn speed_margin(&self, tolerance: &Tolerance) -> f64 {
        self.max_gain() * tolerance.speed
    }
}

#[inline(always)]
fn is_within(vector: DVec3, length: f64) -> bool {
    vector.length_squared() <= length * length
}
