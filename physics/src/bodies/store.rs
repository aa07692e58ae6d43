//! The store of all bodies, and their collision filter.

use educe::Educe;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::jitter::Jitter;
use super::{Body, BodyMode, hooks_allow};
use crate::base::arena::{Arena, IndexSet};
use crate::base::error::{Error, Result};
use crate::base::stored::damaged;

/// Identifies a body or a character of one [`World`](crate::World). Once that is removed, its id is refused.
///
/// Ids sort in the order in which the bodies were added. See [Ids](crate#ids).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId {
    serial: u64,
    pub(crate) index: u32,
}

impl Body {
    /// `index` is its own.
    pub fn id(&self, index: u32) -> BodyId {
        BodyId { index, serial: self.serial }
    }
}

#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Bodies {
    pub all: Arena<Body>,
    /// The dynamic bodies that are not asleep, and the kinematic ones that move.
    pub awake: IndexSet,
    /// Those that the program has put to sleep since the last step. Finding what they touch must not wake them.
    pub put_to_sleep: IndexSet,
    pub kinematic: IndexSet,
    pub sensors: IndexSet,
    /// The sensors that hold a fluid.
    pub fluids: IndexSet,
    /// Those that have been changed since the last step, which wake what they then hold.
    pub changed_fluids: IndexSet,
    /// The static bodies that are attached to a parent. They are stored as kinematic, so that steps move them.
    pub attached_statics: IndexSet,
    /// The static and kinematic bodies with restitution.
    pub elastic_obstacles: IndexSet,
    /// Those that the direct solver had when they were last solved.
    pub direct: IndexSet,
    /// How many [riders](super::Rider) they have in this step.
    pub riders: usize,
    pub jitter: Jitter,
    /// For each body that ignores any, those bodies.
    ignored: FxHashMap<u32, Vec<u32>>,
    /// How many joints disable collision between a pair, the lower index first. A count of 0 has no entry.
    joined: FxHashMap<(u32, u32), u32>,
    pub created: u64,
    created_before_last_step: u64,
}

impl Bodies {
    pub fn insert(&mut self, mut body: Body) -> BodyId {
        self.created += 1;
        body.serial = self.created;
        let index = self.all.insert(body);
        self.update_sets(index);
        self.id(index)
    }

    pub fn remove(&mut self, index: u32) {
        for other in self.ignored.remove(&index).unwrap_or_default() {
            self.set_ignored(other, index, false);
        }
        for set in [
            &mut self.awake,
            &mut self.kinematic,
            &mut self.sensors,
            &mut self.fluids,
            &mut self.changed_fluids,
            &mut self.elastic_obstacles,
            &mut self.direct,
        ] {
            set.remove(index);
        }
        self.jitter.forget(index);
        self.all.remove(index);
    }

    /// Updates a body's membership of the sets that follow from its settings.
    pub fn update_sets(&mut self, index: u32) {
        let body = &self.all[index];
        self.kinematic.set(index, body.mode == BodyMode::Kinematic);
        self.sensors.set(index, body.sensor);
        self.fluids.set(index, body.fluid().is_some());
        self.elastic_obstacles.set(index, !body.is_dynamic() && body.is_elastic());
    }

    /// The mode that the program gave a body.
    #[inline]
    pub fn mode(&self, index: u32) -> BodyMode {
        if self.attached_statics.contains(index) { BodyMode::Static } else { self.all[index].mode }
    }

    pub fn id(&self, index: u32) -> BodyId {
        self.all[index].id(index)
    }

    /// The index of a body that still exists.
    pub fn find(&self, id: BodyId) -> Result<u32> {
        self.all
            .get(id.index)
            .filter(|body| body.serial == id.serial)
            .map(|_| id.index)
            .ok_or(Error::UnknownBody)
    }

    /// By an index that was read from bytes.
    pub fn stored(&self, index: u32) -> Result<&Body> {
        self.all.get(index).ok_or_else(|| damaged(format_args!("there is no body {index}")))
    }

    /// The bodies that the solver works on.
    pub fn awake_dynamic(&self) -> impl Iterator<Item = u32> {
        self.awake.iter().filter(|&index| !self.kinematic.contains(index))
    }

    /// No static body counts, even while its parent moves it.
    pub fn count_awake(&self) -> usize {
        self.awake.len() - self.attached_statics.iter().filter(|&index| self.awake.contains(index)).count()
    }

    pub fn begin_step(&mut self) {
        self.created_before_last_step = self.created;
    }

    /// Whether the body at `index` is the one that was there in the last step.
    #[inline]
    pub fn predates_last_step(&self, index: u32) -> bool {
        self.all.get(index).is_some_and(|body| body.serial <= self.created_before_last_step)
    }

    pub fn ignores(&self, a: u32, b: u32) -> bool {
        self.ignored.get(&a).is_some_and(|others| others.contains(&b))
    }

    pub fn set_ignored(&mut self, a: u32, b: u32, ignored: bool) {
        for (one, other) in [(a, b), (b, a)] {
            let others = self.ignored.entry(one).or_default();
            others.retain(|&index| index != other);
            if ignored {
                others.push(other);
            }
            if others.is_empty() {
                self.ignored.remove(&one);
            }
        }
    }

    /// Each pair that is ignored, the lower index first, in ascending order.
    #[allow(clippy::disallowed_methods, reason = "they are sorted")]
    pub fn ignored_pairs(&self) -> Vec<[u32; 2]> {
        let pairs = self.ignored.iter().flat_map(|(&a, others)| others.iter().map(move |&b| [a, b]));
        let mut pairs: Vec<_> = pairs.filter(|[a, b]| a < b).collect();
        pairs.sort_unstable();
        pairs
    }

    /// For a pair that is not ignored yet. It takes constant time.
    pub fn add_ignored(&mut self, a: u32, b: u32) {
        self.ignored.entry(a).or_default().push(b);
        self.ignored.entry(b).or_default().push(a);
    }

    /// Increments or decrements the count of joints that disable collision between two bodies.
    pub fn count_joint(&mut self, a: u32, b: u32, added: bool) {
        let pair = (a.min(b), a.max(b));
        let count = self.joined.entry(pair).or_default();
        *count = if added { *count + 1 } else { *count - 1 };
        if *count == 0 {
            self.joined.remove(&pair);
        }
    }

    /// Whether two different bodies need a contact: they pass the filter, and their modes let them interact.
    pub fn may_collide(&self, first: u32, second: u32) -> bool {
        let (a, b) = (&self.all[first], &self.all[second]);
        let either_moves = || self.mode(first) != BodyMode::Static || self.mode(second) != BodyMode::Static;
        let has_effect = if a.sensor || b.sensor { either_moves() } else { a.is_dynamic() || b.is_dynamic() };
        (has_effect && a.layers_match(b) || (a.senses(b) || b.senses(a)) && either_moves())
            && self.is_allowed(first, second)
    }

    /// Whether two bodies are enabled, their layers match, and neither an ignore, a joint nor a hook disables their collision.
    pub fn passes_filter(&self, first: u32, second: u32) -> bool {
        self.all[first].enabled && self.would_pass_filter(first, second)
    }

    /// The same, whether or not the first is enabled.
    #[inline]
    pub fn would_pass_filter(&self, first: u32, second: u32) -> bool {
        let bodies @ [a, b] = [&self.all[first], &self.all[second]];
        a.layers_match(b)
            && b.enabled
            && !self.is_excluded(first, second)
            && hooks_allow([first, second], bodies)
    }

    fn is_allowed(&self, first: u32, second: u32) -> bool {
        self.all[first].enabled && self.all[second].enabled && !self.is_excluded(first, second)
    }

    fn is_excluded(&self, first: u32, second: u32) -> bool {
        self.ignores(first, second) || self.joined.contains_key(&(first.min(second), first.max(second)))
    }
}
