//! The store of all joints, which keeps the bodies' joint flags and the constraint graph up to date.

use educe::Educe;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::arena::{Arena, IndexSet};
use crate::base::error::{Error, Result};
use crate::base::events::Events;
use crate::base::stored::require;
use crate::base::tuning::DRIVE_REST_SPEED;
use crate::bodies::Bodies;
use crate::constraint_graph::{ConstraintGraph, ConstraintKind};
use crate::joints::{Joint, JointBreak, JointDrive, JointId, JointKind, JointLayout, Release, Slots};

#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Joints {
    pub all: Arena<Joint>,
    /// Those that are being solved.
    pub awake: IndexSet,
    /// Those with a drive or a break limit, which are checked after each solve.
    monitored: IndexSet,
    /// The internal joints that drive bodies to their targets.
    pub(super) target_drives: IndexSet,
    /// The gears and the pulleys.
    pub(super) couplings: IndexSet,
    pub breaks: Events<JointBreak>,
    /// Each counts as a joint that keeps its bodies from colliding.
    pub releases: Vec<Release>,
    of_body: FxHashMap<u32, SmallVec<[u32; 4]>>,
    pub created: u64,
}

impl Joints {
    /// Stores a joint, which is inactive until [`Self::refresh`].
    pub fn insert(&mut self, joint: Joint) -> u32 {
        self.created += 1;
        let index = self.all.insert(Joint { serial: self.created, ..joint });
        self.list(index);
        self.register(index);
        index
    }

    /// For joints that were put straight into [`Self::all`]: does for each what [`Self::insert`] and [`Self::refresh`] do, in linear time.
    pub fn register_all(&mut self, bodies: &mut Bodies, graph: &mut ConstraintGraph) {
        let mut order: Vec<u32> = self.all.iter().map(|(index, _)| index).collect();
        order.sort_by_cached_key(|&index| self.all[index].serial);
        order.iter().for_each(|&index| self.register(index));
        // They are listed afterwards, since a refresh goes through the lists of its bodies.
        order.iter().for_each(|&index| self.refresh(index, bodies, graph));
        for index in order {
            self.list(index);
            self.all[index]
                .non_colliding_pair()
                .into_iter()
                .for_each(|(a, b)| bodies.count_joint(a, b, true));
        }
        #[allow(clippy::disallowed_methods, reason = "each body is updated alone")]
        self.of_body.keys().for_each(|&body| self.update_body_flags(body, bodies));
    }

    /// The lists of joints that are not in the order of their making, since a gear has moved there. Each is with its body.
    #[allow(clippy::disallowed_methods, reason = "they are sorted")]
    pub fn reordered_lists(&self) -> Vec<(u32, Vec<u32>)> {
        let lists =
            self.of_body.iter().filter(|(_, list)| !list.is_sorted_by_key(|&index| self.all[index].serial));
        let mut lists: Vec<_> = lists.map(|(&body, list)| (body, list.to_vec())).collect();
        lists.sort_unstable();
        lists
    }

    /// Puts the joints of a body in another order.
    pub fn reorder(&mut self, body: u32, list: &[u32]) -> Result<()> {
        let [mut old, mut new] = [self.of(body), list].map(<[u32]>::to_vec);
        [&mut old, &mut new].into_iter().for_each(|list| list.sort_unstable());
        require(old == new, "the joints are wrongly listed")?;
        self.of_body.entry(body).and_modify(|old| old.copy_from_slice(list));
        Ok(())
    }

    fn register(&mut self, index: u32) {
        self.target_drives.set(index, self.all[index].target_drive.is_some());
        self.couplings.set(index, self.all[index].coupling.is_some());
        for (side, _) in self.all[index].weighted_joints() {
            self.all[side].coupled.get_or_insert_default().couplings.push(index);
            self.all[side].length = None;
        }
    }

    /// It must have no gear or pulley on it.
    pub fn remove(&mut self, index: u32, bodies: &mut Bodies, graph: &mut ConstraintGraph) {
        self.unlist(index, bodies, graph);
        let joint = self.all.remove(index);
        for set in [&mut self.awake, &mut self.monitored, &mut self.target_drives, &mut self.couplings] {
            set.remove(index);
        }
        for (side, _) in joint.weighted_joints() {
            self.all[side].coupled.take_if(|coupled| {
                coupled.couplings.retain(|other| *other != index);
                coupled.couplings.is_empty()
            });
        }
    }

    /// Adds a joint to the lists of its bodies.
    fn list(&mut self, index: u32) {
        self.all[index].bodies().for_each(|body| self.of_body.entry(body).or_default().push(index));
    }

    /// Takes it off those, and out of the constraint graph.
    fn unlist(&mut self, index: u32, bodies: &mut Bodies, graph: &mut ConstraintGraph) {
        if let Some(link) = self.all[index].link.take() {
            graph.unlink(link);
        }
        for body in self.all[index].bodies() {
            let list = self.of_body.get_mut(&body).expect("a joint is listed under its bodies");
            list.remove(list.iter().rposition(|&other| other == index).expect("likewise"));
            if list.is_empty() {
                self.of_body.remove(&body);
            }
            self.update_body_flags(body, bodies);
        }
    }

    pub fn id(&self, index: u32) -> JointId {
        JointId { index, serial: self.all[index].serial }
    }

    /// The index of a joint that still exists.
    pub fn find(&self, id: JointId) -> Result<u32> {
        self.all
            .get(id.index)
            .filter(|joint| joint.serial == id.serial)
            .map(|_| id.index)
            .ok_or(Error::UnknownJoint)
    }

    /// How many joints users have made.
    pub fn count(&self) -> usize {
        self.all.len() - self.target_drives.len()
    }

    /// The joints of a body, including its target drive.
    pub fn of(&self, body: u32) -> &[u32] {
        self.of_body.get(&body).map_or(&[], SmallVec::as_slice)
    }

    pub fn target_drive_of(&self, body: u32) -> Option<u32> {
        self.of(body).iter().copied().find(|&index| self.target_drives.contains(index))
    }

    /// The bodies that `body` has an active joint with.
    pub fn linked(&self, body: u32) -> impl Iterator<Item = u32> {
        let joints = self.of(body).iter().map(|&index| &self.all[index]).filter(|joint| joint.link.is_some());
        joints.flat_map(Joint::bodies).filter(move |&other| other != body)
    }

    /// Those with a drive or a break limit that are being solved.
    pub fn awake_monitored(&self) -> impl Iterator<Item = &Joint> {
        self.monitored.iter().filter(|&index| self.awake.contains(index)).map(|index| &self.all[index])
    }

    pub fn change_all(&mut self, body: u32, mut change: impl FnMut(&mut Joint)) {
        self.of_body.get(&body).into_iter().flatten().for_each(|&index| change(&mut self.all[index]));
    }

    /// Updates a joint's layout and graph link after a change to its settings or its bodies.
    pub fn refresh(&mut self, index: u32, bodies: &mut Bodies, graph: &mut ConstraintGraph) {
        let was_acting = self.all[index].link.is_some();
        let couples = self.update_wheels(index, bodies, graph);
        let joint = &mut self.all[index];
        let [a, b] = joint.ends.map(|end| end.body.filter(|&body| bodies.all[body].is_dynamic()));
        let (static_side, pair) = match (a, b) {
            (Some(a), Some(b)) if a != b => (None, Some((a, b))),
            _ => (Some(u8::from(a.is_some())), a.or(b).map(|body| (body, body))),
        };
        let old = joint.layout;
        let layout = JointLayout::of(joint, static_side);
        let enabled = joint.bodies().all(|body| bodies.all[body].enabled);
        let pair = pair.filter(|_| enabled && !joint.broken && (layout.rows() > 0 || couples));

        joint.layout = layout;
        joint.measure(bodies);
        for (_, row) in (0..).zip(&mut joint.rows).filter(|(slot, _)| !old.same_row_meaning(&layout, *slot)) {
            row.forget_forces();
        }
        if pair.is_none() || old.static_side != static_side {
            if let Some(link) = joint.link.take() {
                graph.unlink(link);
            }
            joint.forget_forces();
            joint.load = Default::default();
        }
        joint.link = joint.link.or_else(|| {
            pair.map(|pair| graph.link(pair, ConstraintKind::Joint, static_side.is_some(), (index, 0)))
        });
        joint.bodies().for_each(|body| self.update_body_flags(body, bodies));
        self.monitored.set(index, layout.breakable || layout.driven.len() > 0);
        self.sync_awake(index, bodies, graph);
        if let Some(link) = self.all[index].link {
            graph.set_part(link, layout.key());
            // Its joints have turned freely until now.
            if !was_acting && self.all[index].kind == JointKind::Gear {
                self.engage(index, bodies);
            }
        }
    }

    /// Puts the ends of a gear or a pulley on the bodies that its joints move. Returns whether it is one, and those joints act.
    fn update_wheels(&mut self, index: u32, bodies: &mut Bodies, graph: &mut ConstraintGraph) -> bool {
        let Some(sides) = self.all[index].coupling.as_ref().map(|coupling| coupling.joints) else {
            return false;
        };
        let ends = sides.map(|side| self.all[side].wheel(bodies));
        if !self.all[index].bodies().eq(ends.iter().filter_map(|end| end.body)) {
            self.unlist(index, bodies, graph);
            self.all[index].ends = ends;
            self.list(index);
        }
        let acts = |joint: &Joint| !joint.broken && joint.bodies().all(|body| bodies.all[body].enabled);
        sides.iter().all(|&side| acts(&self.all[side]))
    }

    /// Wakes a body's joints, or puts them to sleep, to match the body.
    pub fn sync_awake_of(&mut self, body: u32, bodies: &Bodies, graph: &mut ConstraintGraph) {
        if bodies.all[body].jointed {
            for nth in 0..self.of(body).len() {
                self.sync_awake(self.of(body)[nth], bodies, graph);
            }
        }
    }

    /// Counts the turns of inactive joints on kinematic bodies that have `moved`. Otherwise an angle would jump by a
    /// whole turn, and a body that became dynamic would be flung back within its limits.
    pub fn count_idle_turns(&mut self, moved: &[u32], bodies: &Bodies) {
        for &body in moved.iter().filter(|&&body| bodies.all[body].joint_count > 0) {
            self.change_all(body, |joint| {
                if joint.link.is_none() && joint.layout.angular.counts_turns() {
                    for slot in joint.layout.free.iter().filter(|&slot| Slots::ANGULAR.has(slot)) {
                        joint.set_position(slot, joint.position(slot, bodies));
                    }
                }
            });
        }
    }

    /// Keeps awake the bodies whose drives are still active, and returns the joints that broke.
    pub fn after_solve(&self, bodies: &mut Bodies) -> SmallVec<[u32; 8]> {
        let mut broken = SmallVec::new();
        for index in self.monitored.iter().filter(|&index| self.awake.contains(index)) {
            let joint = &self.all[index];
            if joint.broken {
                broken.push(index);
            }
            if has_active_drive(joint) {
                joint.bodies().for_each(|body| bodies.all[body].rest_time = 0.0);
            }
        }
        broken
    }

    fn update_body_flags(&self, body: u32, bodies: &mut Bodies) {
        bodies.all[body].joint_count = self.of(body).len().try_into().unwrap_or(u16::MAX);
        bodies.all[body].jointed = self.of(body).iter().any(|&index| self.all[index].link.is_some());
    }

    fn sync_awake(&mut self, index: u32, bodies: &Bodies, graph: &mut ConstraintGraph) {
        let joint = &self.all[index];
        let is_solved = |body: u32| bodies.awake.contains(body) && bodies.all[body].is_dynamic();
        let awake = joint.link.is_some() && joint.bodies().any(is_solved);
        self.awake.set(index, awake);
        if let Some(link) = joint.link {
            graph.set_awake(link, awake);
        }
    }
}

/// A drive may move its bodies too slowly to keep them awake by their speed alone.
fn has_active_drive(joint: &Joint) -> bool {
    let target_moves = joint
        .target_drive
        .as_ref()
        .is_some_and(|target_drive| target_drive.velocities != <[glam::Vec3; 2]>::default());
    target_moves
        || joint.layout.driven.iter().any(|slot| match joint.axes.get(slot).map(|axis| (axis, axis.drive)) {
            Some((axis, Some(JointDrive::Motor(motor)))) => {
                let position = (joint.whole_turns_angle(slot) + f64::from(joint.rows[slot].position)) as f32;
                let to_limit = if motor.speed > 0.0 { axis.high - position } else { position - axis.low };
                motor.speed != 0.0 && to_limit > 1e-4
            }
            _ => joint.rows[slot].speed.abs() > DRIVE_REST_SPEED,
        })
}
