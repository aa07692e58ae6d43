//! The contact kernel: one manifold in each lane.
//!
//! A lane with fewer points than its neighbours has rows of zero mass for the rest, which push with nothing.

use super::Spring;
use super::rows::{Frames, InverseMasses, Pair, Partner, Row};
use crate::collide::MAX_POINTS;
use crate::simd::{Lanes, Wide, WideMat3, WideVec3};
use crate::tuning::{LANDED_GAP, MAX_PUSH_SPEED, MAX_SWEEPS, SETTLED_SPEED, SPECULATIVE_GAP};

/// A manifold in each lane, as gathered from the contacts.
pub(super) struct Manifolds<L: Lanes> {
    pub normal: WideVec3<L>,
    pub count: Wide<L>,
    /// The most points in any lane.
    pub most: usize,
    /// In B's axes, each with its gap.
    pub points: [(WideVec3<L>, Wide<L>); MAX_POINTS],
    pub rotation_b: WideMat3<L>,
    pub friction: Wide<L>,
    pub restitution: Wide<L>,
    pub forces: Forces<L>,
}

/// What manifolds pushed with in the last sub-step.
pub(super) struct Forces<L: Lanes> {
    pub normal: [Wide<L>; MAX_POINTS],
    pub friction: WideVec3<L>,
    pub twist: Wide<L>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Point<L: Lanes, A: Partner<L>> {
    pub row: Row<L, A>,
    pub mass: Wide<L>,
    /// The present gap (m).
    separation: Wide<L>,
    impulse: Wide<L>,
}

/// What the points of a manifold share.
#[derive(Clone, Copy)]
pub(super) struct Normal<L: Lanes> {
    pub direction: WideVec3<L>,
    /// Of the pair, along that direction.
    inverse_mass: Wide<L>,
    inverse_masses: InverseMasses<L>,
}

/// Friction acts once for a manifold, at its middle: along two tangents, and as a twist about the normal.
#[derive(Clone, Copy)]
struct Friction<L: Lanes, A: Partner<L>> {
    coefficient: Wide<L>,
    tangents: [WideVec3<L>; 2],
    rows: [Row<L, A>; 2],
    /// The symmetric 2 × 2 mass of those rows: its diagonal, then the number off it.
    mass: [Wide<L>; 3],
    impulses: [Wide<L>; 2],
    twist_row: Row<L, A>,
    twist_mass: Wide<L>,
    twist_impulse: Wide<L>,
    /// Each point's distance from the middle, which is its leverage against a twist (m).
    levers: [Wide<L>; MAX_POINTS],
}

#[derive(Clone, Copy)]
#[repr(C)] // What every pass reads comes first.
pub(super) struct Bundle<L: Lanes, A: Partner<L>> {
    pub a: L::Indices,
    pub b: L::Indices,
    pub count: usize,
    pub normal: Normal<L>,
    pub points: [Point<L, A>; MAX_POINTS],
    /// Each point's gap at the start of the step (m).
    pub gaps: [Wide<L>; MAX_POINTS],
    /// The sum of the normal impulses so far in this step (N·s).
    pub total: Wide<L>,
    friction: Friction<L, A>,
}

impl<L: Lanes, A: Partner<L>> Bundle<L, A> {
    pub fn empty(lanes: L) -> Self {
        let (zero, row, vector) = (lanes.splat(0.0), Row::empty(lanes), WideVec3::zero(lanes));
        Self {
            a: Default::default(),
            b: Default::default(),
            count: 0,
            normal: Normal { direction: vector, inverse_mass: zero, inverse_masses: [vector; 2] },
            points: [Point { row, mass: zero, separation: zero, impulse: zero }; MAX_POINTS],
            gaps: [zero; MAX_POINTS],
            total: zero,
            friction: Friction {
                coefficient: zero,
                tangents: [vector; 2],
                rows: [row; 2],
                mass: [zero; 3],
                impulses: [zero; 2],
                twist_row: row,
                twist_mass: zero,
                twist_impulse: zero,
                levers: [zero; MAX_POINTS],
            },
        }
    }

    /// Builds the rows, and applies the last step's forces for one sub-step of length `h`.
    #[inline(always)]
    pub fn prepare(&mut self, source: &Manifolds<L>, frames: &Frames<L, A>, pair: &mut Pair<L, A>, h: f32) {
        let (lanes, normal) = (source.count.lanes(), source.normal);
        let (zero, one) = (lanes.splat(0.0), lanes.splat(1.0));
        let (inverse_mass, least_yield) = (frames.coupling(normal, normal), frames.least_yield());
        self.normal = Normal { direction: normal, inverse_mass, inverse_masses: frames.inverse_masses() };
        (self.count, self.total) = (source.most, zero);

        let mut arms = [WideVec3::zero(lanes); MAX_POINTS];
        let (mut middle, mut weights, mut pushed) = (WideVec3::zero(lanes), zero, zero);
        for (i, point) in self.points[..self.count].iter_mut().enumerate() {
            let (present, (local, separation)) =
                (source.count.above(lanes.splat(i as f32)), source.points[i]);
            arms[i] = source.rotation_b.times(local);
            let row = frames.push(arms[i], normal);
            let mass = present.select((inverse_mass + row.coupling(&row)).recip_above(least_yield), zero);
            *point = Point { row, mass, separation, impulse: source.forces.normal[i] * h };
            self.gaps[i] = separation;
            pair.turn(&row, point.impulse);
            pushed += point.impulse;

            // A point that does not yet touch has little say in where friction acts.
            let nearness = (one - separation * SPECULATIVE_GAP.recip()).min(one).max(lanes.splat(1e-3));
            let weight = present.select(nearness, zero);
            middle += arms[i] * weight;
            weights += weight;
        }
        let middle = middle * (one / weights);
        for (lever, arm) in self.friction.levers.iter_mut().zip(&arms[..self.count]) {
            *lever = (*arm - middle).dot(*arm - middle).sqrt();
        }
        let rubbed = self.friction.prepare(source, frames, middle, pair, h);
        pair.push(normal * pushed + rubbed, &self.normal.inverse_masses);
    }

    /// Pushes overlapping points apart as soft springs.
    #[inline(always)]
    pub fn solve(&mut self, pair: &mut Pair<L, A>, spring: &Spring) {
        let lanes = self.total.lanes();
        self.push_apart(
            pair,
            #[inline(always)]
            |point, speed| {
                // Across a gap a point may close in just fast enough to touch at the end of the sub-step.
                let apart = point.separation.above(lanes.splat(LANDED_GAP));
                let push_out = (point.separation * spring.rate).max(lanes.splat(-MAX_PUSH_SPEED));
                let bias = apart.select(point.separation * spring.inverse_substep, push_out);
                let soft = (point.impulse - point.mass * (speed + bias)) * lanes.splat(spring.firmness);
                soft.max(
                    point.impulse - point.mass * (speed + apart.select(bias, lanes.splat(spring.most_give))),
                )
            },
        );
    }

    /// Once the bodies have moved by `travel`: updates the gaps, takes back the speed that the
    /// springs added, and applies friction.
    #[inline(always)]
    pub fn relax(&mut self, pair: &mut Pair<L, A>, travel: &Pair<L, A>, spring: &Spring) {
        let zero = self.total.lanes().splat(0.0);
        let lift = travel.linear().dot(self.normal.direction);
        for (point, &gap) in self.points[..self.count].iter_mut().zip(&self.gaps) {
            point.separation = gap + lift + travel.angular(&point.row);
        }
        self.push_apart(
            pair,
            #[inline(always)]
            |point, speed| {
                point.impulse - point.mass * (speed + point.separation.max(zero) * spring.inverse_substep)
            },
        );
        let (mut load, mut twist_load) = (zero, zero);
        for (point, &lever) in self.points[..self.count].iter().zip(&self.friction.levers) {
            load += point.impulse;
            twist_load += point.impulse * lever;
        }
        self.total += load;
        self.friction.solve(pair, &self.normal.inverse_masses, load, twist_load);
    }

    /// Gives each point in turn the impulse that `wanted` asks for at its speed, but never a pull.
    ///
    /// One sweep leaves a few percent of a blow unevenly shared, which would set a box that lands flat
    /// spinning. So a lane goes round again for as long as its own sweeps make large changes.
    #[inline(always)]
    fn push_apart(&mut self, pair: &mut Pair<L, A>, wanted: impl Fn(&Point<L, A>, Wide<L>) -> Wide<L>) {
        let lanes = self.total.lanes();
        let (zero, mut normals) = (lanes.splat(0.0), NormalRows::new(&self.normal, pair));
        let mut unsettled = lanes.splat(1.0).above(zero);
        for _ in 0..MAX_SWEEPS {
            let mut changes = zero;
            for point in &mut self.points[..self.count] {
                let new =
                    unsettled.select(wanted(point, normals.speed(pair, &point.row)).max(zero), point.impulse);
                let change = normals.set(pair, &point.row, &mut point.impulse, new);
                changes += change * change;
            }
            unsettled =
                changes.above(lanes.splat(SETTLED_SPEED * SETTLED_SPEED)) & self.points[1].mass.above(zero);
            if self.count == 1 || !unsettled.any() {
                break;
            }
        }
        normals.finish(pair, &self.normal);
    }

    /// The impulses of the last sub-step, as forces, so that they hold for a sub-step of any length.
    #[inline(always)]
    pub fn forces(&self, inverse_substep: f32) -> Forces<L> {
        let lanes = self.total.lanes();
        let (zero, rate, friction) = (lanes.splat(0.0), lanes.splat(inverse_substep), &self.friction);
        // Adding zero makes every zero positive. Rows that only pad a lane can have changed its sign.
        let mut normal = [zero; MAX_POINTS];
        for (force, point) in normal.iter_mut().zip(&self.points[..self.count]) {
            *force = point.impulse * rate + zero;
        }
        Forces {
            normal,
            friction: friction.along_tangents(friction.impulses) * rate + WideVec3::zero(lanes),
            twist: friction.twist_impulse * rate + zero,
        }
    }
}

/// The points of a manifold share a normal, so the linear part of their rows is one number.
pub(super) struct NormalRows<L: Lanes> {
    inverse_mass: Wide<L>,
    speed: Wide<L>,
    pushed: Wide<L>,
}

impl<L: Lanes> NormalRows<L> {
    #[inline(always)]
    pub fn new<A: Partner<L>>(normal: &Normal<L>, pair: &Pair<L, A>) -> Self {
        let pushed = normal.inverse_mass.lanes().splat(0.0);
        Self { inverse_mass: normal.inverse_mass, speed: pair.linear().dot(normal.direction), pushed }
    }

    /// How fast the bodies part at a point.
    #[inline(always)]
    pub fn speed<A: Partner<L>>(&self, pair: &Pair<L, A>, row: &Row<L, A>) -> Wide<L> {
        self.speed + pair.angular(row)
    }

    /// Changes a point's `impulse` to `new`, applies the difference, and returns the linear speed that makes.
    #[inline(always)]
    pub fn set<A: Partner<L>>(
        &mut self,
        pair: &mut Pair<L, A>,
        row: &Row<L, A>,
        impulse: &mut Wide<L>,
        new: Wide<L>,
    ) -> Wide<L> {
        let change = new - std::mem::replace(impulse, new);
        pair.turn(row, change);
        self.speed += change * self.inverse_mass;
        self.pushed += change;
        change * self.inverse_mass
    }

    /// Applies the linear part, and returns its size.
    #[inline(always)]
    pub fn finish<A: Partner<L>>(self, pair: &mut Pair<L, A>, normal: &Normal<L>) -> Wide<L> {
        pair.push(normal.direction * self.pushed, &normal.inverse_masses);
        self.pushed
    }
}

impl<L: Lanes, A: Partner<L>> Friction<L, A> {
    /// Returns the linear part of the warm start, for the caller to apply with its own.
    #[inline(always)]
    fn prepare(
        &mut self,
        source: &Manifolds<L>,
        frames: &Frames<L, A>,
        middle: WideVec3<L>,
        pair: &mut Pair<L, A>,
        h: f32,
    ) -> WideVec3<L> {
        let one = source.count.lanes().splat(1.0);
        self.coefficient = source.friction;
        self.tangents = source.normal.tangents();
        for i in 0..2 {
            self.rows[i] = frames.push(middle, self.tangents[i]);
            self.impulses[i] = source.forces.friction.dot(self.tangents[i]) * h;
            pair.turn(&self.rows[i], self.impulses[i]);
        }
        let ([u, v], [along_u, along_v]) = (&self.rows, self.tangents);
        let (uu, vv) = (
            frames.coupling(along_u, along_u) + u.coupling(u),
            frames.coupling(along_v, along_v) + v.coupling(v),
        );
        let uv = frames.coupling(along_u, along_v) + u.coupling(v);
        // Inverted by way of shares of the trace, which stay in range at any mass. A little more on
        // the diagonal keeps it sound where a lock leaves only one way to slide.
        let unit = (uu + vv).recip_above(frames.least_yield());
        let (uu, vv, uv) = (uu * unit + 1e-5, vv * unit + 1e-5, uv * unit);
        let scale = unit / (uu * vv - uv * uv);
        self.mass = [vv * scale, uu * scale, -(uv * scale)];

        self.twist_row = frames.twist(source.normal);
        self.twist_mass = self.twist_row.coupling(&self.twist_row).recip_above(one * f32::MIN_POSITIVE);
        self.twist_impulse = source.forces.twist * h;
        pair.turn(&self.twist_row, self.twist_impulse);
        self.along_tangents(self.impulses)
    }

    #[inline(always)]
    fn solve(
        &mut self,
        pair: &mut Pair<L, A>,
        inverse_masses: &InverseMasses<L>,
        load: Wide<L>,
        twist_load: Wide<L>,
    ) {
        let limit = self.coefficient * twist_load;
        let twist =
            (self.twist_impulse - self.twist_mass * pair.angular(&self.twist_row)).min(limit).max(-limit);
        pair.turn(&self.twist_row, twist - std::mem::replace(&mut self.twist_impulse, twist));

        let linear = pair.linear();
        let slip_u = linear.dot(self.tangents[0]) + pair.angular(&self.rows[0]);
        let slip_v = linear.dot(self.tangents[1]) + pair.angular(&self.rows[1]);
        let u = self.impulses[0] - (self.mass[0] * slip_u + self.mass[2] * slip_v);
        let v = self.impulses[1] - (self.mass[1] * slip_v + self.mass[2] * slip_u);

        // The limit is a circle, so that friction is the same in every direction.
        let (limit, needed) = (self.coefficient * load, (u * u + v * v).sqrt());
        let share = needed.above(limit).select(limit / needed, load.lanes().splat(1.0));
        let change = [u * share - self.impulses[0], v * share - self.impulses[1]];
        self.impulses = [u * share, v * share];
        pair.turn(&self.rows[0], change[0]);
        pair.turn(&self.rows[1], change[1]);
        pair.push(self.along_tangents(change), inverse_masses);
    }

    #[inline(always)]
    fn along_tangents(&self, [u, v]: [Wide<L>; 2]) -> WideVec3<L> {
        self.tangents[0] * u + self.tangents[1] * v
    }
}
