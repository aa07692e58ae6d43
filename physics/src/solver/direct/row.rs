//! How a row's impulse depends on its speed u = J v: λ(u) = clamp(c − ρ (u + b), low, high).

use crate::base::portable::MinMax;

/// An impulse at its limit is accurate to this fraction of the limit, after the first iteration.
pub(super) const LIMIT_TOLERANCE: f64 = 0.02;
/// For friction the fraction doubles with each further iteration, this many times. Friction converges slowly where many contacts slip, and
/// its error does not add up, since the next solve starts from the new limits.
const LIMIT_DOUBLINGS: usize = 3;

/// The errors that are negligible for a constraint.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tolerance {
    /// In m/s.
    pub speed: f64,
    /// The impulse that causes that error in its lighter body (N·s).
    pub impulse: f64,
    /// The error in an impulse that is at its limit, as a fraction of that.
    pub limit_fraction: f64,
}

impl Tolerance {
    /// For an `iteration` of a solve, counted from 1.
    #[inline]
    pub fn in_iteration(self, iteration: usize) -> Self {
        let factor = 1 << (iteration - 1).min(LIMIT_DOUBLINGS);
        Self { limit_fraction: self.limit_fraction * f64::from(factor), ..self }
    }

    #[inline]
    pub fn at_limit(&self, limit: f64) -> f64 {
        self.limit_fraction * limit + self.impulse
    }
}

/// Which piece of λ(u) a row is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum RowState {
    Active,
    #[default]
    AtLow,
    AtHigh,
}

/// A row of a [`VectorLimit`](super::vector_limit::VectorLimit) takes its gain, offset, limits and state from that.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    /// What a kinematic body adds to u.
    pub static_speed: f64,
    /// u (m/s or rad/s).
    pub speed: f64,
    /// The change of u over the whole Newton step.
    pub speed_change: f64,
    /// λ (N·s or N·m·s).
    pub impulse: f64,
    /// λ₀, the part of it that the bodies' base velocities include.
    pub base_impulse: f64,
    /// ρ (kg or kg·m²).
    pub gain: f64,
    /// c.
    pub offset: f64,
    /// b.
    pub bias: f64,
    pub low: f64,
    pub high: f64,
    /// C, or the coordinate that a drive acts on (m or rad).
    pub position: f64,
    pub state: RowState,
}

impl Row {
    /// A row that only pushes.
    pub fn unilateral(gain: f64, impulse: f64) -> Self {
        let state = if impulse > 0.0 { RowState::Active } else { RowState::AtLow };
        Self { gain, impulse, high: f64::INFINITY, state, ..Self::default() }
    }

    /// A row whose impulse is within ± `limit`, which may be infinite.
    pub fn bilateral(gain: f64, impulse: f64, limit: f64) -> Self {
        let state = match impulse {
            _ if impulse.abs() < (1.0 - LIMIT_TOLERANCE) * limit => RowState::Active,
            _ if impulse > 0.0 => RowState::AtHigh,
            _ => RowState::AtLow,
        };
        Self { gain, impulse, low: -limit, high: limit, state, ..Self::default() }
    }

    /// Makes its impulse constant.
    pub fn fix(&mut self, impulse: f64) {
        *self = Self { impulse, low: impulse, high: impulse, state: RowState::AtLow, ..*self };
    }

    pub fn switch_off(&mut self) {
        self.fix(0.0);
    }

    /// Makes a unilateral row able to push again.
    pub fn switch_on(&mut self) {
        if self.high.is_finite() && self.gain > 0.0 {
            self.high = f64::INFINITY;
            self.state = RowState::AtLow;
        }
    }

    /// c − ρ (u + b), at a `fraction` of the Newton step.
    #[inline(always)]
    fn unclamped(&self, fraction: f64) -> f64 {
        self.offset - self.gain * (self.speed + self.bias + self.speed_change * fraction)
    }

    /// λ there, if the row stays on its present piece.
    #[inline(always)]
    pub fn linearised(&self, fraction: f64) -> f64 {
        match self.state {
            RowState::Active => self.unclamped(fraction),
            RowState::AtLow => self.low,
            RowState::AtHigh => self.high,
        }
    }

    /// Whether it is still on that piece there.
    #[inline]
    pub fn holds_at(&self, fraction: f64, tolerance: &Tolerance) -> bool {
        let unclamped = self.unclamped(fraction);
        let margin = self.gain * tolerance.speed;
        match self.state {
            RowState::Active => {
                self.low - tolerance.impulse <= unclamped && unclamped <= self.high + tolerance.impulse
            }
            _ if self.high == self.low => true,
            RowState::AtLow => unclamped <= self.low + margin,
            RowState::AtHigh => unclamped >= self.high - margin,
        }
    }

    /// Whether the two ends of the Newton step are on different pieces.
    #[inline]
    pub fn changes_piece(&self) -> bool {
        self.piece_of(self.unclamped(0.0)) != self.piece_of(self.unclamped(1.0))
    }

    /// Its part of the first and second derivatives of the cost there.
    #[inline]
    pub fn cost_derivatives(&self, fraction: f64) -> [f64; 2] {
        let unclamped = self.unclamped(fraction);
        let impulse = unclamped.fmax(self.low).fmin(self.high);
        let gain = if self.low < unclamped && unclamped < self.high { self.gain } else { 0.0 };
        [(self.base_impulse - impulse) * self.speed_change, gain * self.speed_change * self.speed_change]
    }

    /// Goes a `fraction` of the Newton step, which would end with `impulse`.
    #[inline]
    pub fn take_step(&mut self, impulse: f64, fraction: f64) {
        self.speed += self.speed_change * fraction;
        self.impulse = self.impulse * (1.0 - fraction) + impulse * fraction;
    }

    /// Puts it on the piece that it would be on at `margin` less speed. Returns whether that changes the matrix.
    #[inline]
    pub fn update_state(&mut self, margin: f64) -> bool {
        let was_active = self.state == RowState::Active;
        self.state = self.piece_of(self.unclamped(0.0) + self.gain * margin);
        was_active != (self.state == RowState::Active)
    }

    #[inline(always)]
    fn piece_of(&self, unclamped: f64) -> RowState {
        match unclamped {
            _ if unclamped <= self.low => RowState::AtLow,
            _ if unclamped >= self.high => RowState::AtHigh,
            _ => RowState::Active,
        }
    }

    /// Sets its limits to ± `limit`. Returns whether its impulse is then wrong.
    #[inline]
    pub fn set_limit(&mut self, limit: f64, tolerance: &Tolerance) -> bool {
        self.low = -limit;
        self.high = limit;
        (self.linearised(0.0).fmax(-limit).fmin(limit) - self.impulse).abs() > tolerance.at_limit(limit)
    }
}
