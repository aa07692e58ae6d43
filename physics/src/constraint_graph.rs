//! The constraint graph, coloured so that no two links of one colour share a dynamic body.
//!
//! A link is an edge: a joint or a manifold. The links of a colour can be solved in any order, in any lanes and on any
//! threads, with the same result. A link never changes colour, since a change in the solve order would make a resting
//! heap jitter.
//!
//! Here a body is called static if the solver cannot move it, which includes kinematic bodies.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::base::arena::{Arena, IndexSet};
use crate::base::error::Result;
use crate::base::sparse_map::SparseMap;
use crate::base::stored::require;

/// A body with more links of one class than this puts the rest in the class's overflow colour, whose links are
/// solved in sequence.
const COLOURS_PER_CLASS: u8 = u32::BITS as u8;

/// The constraint that a link represents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ConstraintKind {
    Joint,
    Manifold,
}

/// Colours are solved in ascending order, in four classes: joints between dynamic bodies, joints to a static body,
/// and the same two for manifolds. Contacts with the floor are thus solved last, and have the least error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Colour(pub u8);

impl Colour {
    pub const COUNT: usize = 4 * (COLOURS_PER_CLASS as usize + 1);

    /// Whether body A of its links is static.
    #[inline]
    pub fn has_static_body(self) -> bool {
        self.class() % 2 == 1
    }

    #[inline]
    pub fn constraint_kind(self) -> ConstraintKind {
        if self.class() < 2 { ConstraintKind::Joint } else { ConstraintKind::Manifold }
    }

    pub fn is_overflow(self) -> bool {
        self.index_in_class() == COLOURS_PER_CLASS
    }

    #[inline]
    fn class(self) -> usize {
        usize::from(self.0 / (COLOURS_PER_CLASS + 1))
    }

    /// In [`BodyLinks::used_colours`]. An overflow colour has none.
    fn bit(self) -> u32 {
        1u32.checked_shl(self.index_in_class().into()).unwrap_or(0)
    }

    fn index_in_class(self) -> u8 {
        self.0 % (COLOURS_PER_CLASS + 1)
    }
}

/// A joint or a manifold, as an edge between two bodies.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Link {
    /// For a joint to a static body, the same as `b`.
    pub a: u32,
    /// Always dynamic.
    pub b: u32,
    /// The index of the joint or the contact.
    pub item: u32,
    /// The key of the joint's layout, or which of the contact's manifolds.
    pub part: u32,
    pub colour: Colour,
}

impl Link {
    /// Whether [`ConstraintGraph::link`] can have made it of these arguments.
    pub fn is(
        &self,
        bodies: (u32, u32),
        constraint_kind: ConstraintKind,
        with_static: bool,
        item: (u32, u32),
    ) -> bool {
        let class = 2 * constraint_kind as usize + usize::from(with_static);
        ((self.a, self.b), self.colour.class(), (self.item, self.part)) == (bodies, class, item)
    }

    fn is_first_with_static(&self) -> bool {
        self.colour.constraint_kind() == ConstraintKind::Manifold
            && self.colour.has_static_body()
            && self.part == 0
    }
}

/// The links of a dynamic body.
#[derive(Clone, Copy, Debug, Default)]
struct BodyLinks {
    /// A bit for each colour that they use, by class.
    used_colours: [u32; 4],
    /// How many static bodies it has a manifold with.
    static_contacts: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ConstraintGraph {
    links: Arena<Link>,
    /// The links between awake bodies.
    pub awake: IndexSet,
    /// By body index.
    of_body: SparseMap<BodyLinks>,
    /// Whether the awake part has changed since the islands were found.
    pub changed: bool,
    /// Counts the changes to the awake joints, and to the masses and shapes of bodies.
    pub joint_revision: u64,
    /// The bodies that are vehicles.
    pub chassis: IndexSet,
    /// The awake bodies that are in or near a fluid.
    pub immersed: IndexSet,
    pub wheels: WheelLinks,
}

/// The edges from vehicles to the bodies under their wheels. They join islands, and have no colour.
#[derive(Clone, Debug, Default)]
pub(crate) struct WheelLinks {
    /// Each is a chassis and its ground, in that order and in the other.
    by_chassis: BTreeSet<[u32; 2]>,
    by_ground: BTreeSet<[u32; 2]>,
}

impl WheelLinks {
    pub fn set(&mut self, [chassis, ground]: [u32; 2], is_linked: bool) {
        for (set, pair) in
            [(&mut self.by_chassis, [chassis, ground]), (&mut self.by_ground, [ground, chassis])]
        {
            _ = if is_linked { set.insert(pair) } else { set.remove(&pair) };
        }
    }

    /// Each chassis with a ground.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.by_chassis.iter().copied()
    }

    /// The vehicles that stand on a body.
    #[inline]
    pub fn on(&self, ground: u32) -> impl Iterator<Item = u32> {
        self.by_ground.range([ground, 0]..=[ground, u32::MAX]).map(|pair| pair[1])
    }

    /// Those, and the bodies that it stands on.
    #[inline]
    pub fn linked(&self, body: u32) -> impl Iterator<Item = u32> {
        self.on(body).chain(self.by_chassis.range([body, 0]..=[body, u32::MAX]).map(|pair| pair[1]))
    }
}

impl ConstraintGraph {
    /// Adds a link, asleep, in the first colour that both of its bodies have free.
    pub fn link(
        &mut self,
        (a, b): (u32, u32),
        constraint_kind: ConstraintKind,
        with_static: bool,
        (item, part): (u32, u32),
    ) -> u32 {
        let class = 2 * constraint_kind as usize + usize::from(with_static);
        let used_colours =
            self.used_colours(b)[class] | if with_static { 0 } else { self.used_colours(a)[class] };
        let colour = Colour(class as u8 * (COLOURS_PER_CLASS + 1) + used_colours.trailing_ones() as u8);
        let link = Link { a, b, item, part, colour };
        self.count_link(&link);
        self.links.insert(link)
    }

    pub fn links(&self) -> &Arena<Link> {
        &self.links
    }

    /// Replaces all links with others, asleep, whose bodies and classes have been checked.
    pub fn replace_links(&mut self, links: Arena<Link>) -> Result<()> {
        (self.awake, self.of_body) = Default::default();
        for (_, link @ &Link { a, b, colour, .. }) in links.iter() {
            let of_a = if colour.has_static_body() { 0 } else { self.used_colours(a)[colour.class()] };
            require(
                (of_a | self.used_colours(b)[colour.class()]) & colour.bit() == 0,
                "two links of a body have one colour",
            )?;
            self.count_link(link);
        }
        self.links = links;
        Ok(())
    }

    fn count_link(&mut self, link: &Link) {
        self.toggle_colour(link);
        self.of_body.entry(link.b).static_contacts += u32::from(link.is_first_with_static());
    }

    pub fn unlink(&mut self, index: u32) {
        self.set_awake(index, false);
        let link = self.links.remove(index);
        self.toggle_colour(&link);
        self.of_body.entry(link.b).static_contacts -= u32::from(link.is_first_with_static());
    }

    pub fn set_part(&mut self, index: u32, part: u32) {
        if std::mem::replace(&mut self.links[index].part, part) != part && self.awake.contains(index) {
            self.mark_changed(index);
        }
    }

    pub fn set_awake(&mut self, index: u32, awake: bool) {
        let changed = if awake { self.awake.insert(index) } else { self.awake.remove(index) };
        if changed {
            self.mark_changed(index);
        }
    }

    fn mark_changed(&mut self, link: u32) {
        self.changed = true;
        self.joint_revision += u64::from(self.links[link].colour.constraint_kind() == ConstraintKind::Joint);
    }

    /// Whether the body has manifolds with more than one static body.
    pub fn touches_several_static(&self, body: u32) -> bool {
        self.of_body.get(body).is_some_and(|links| links.static_contacts > 1)
    }

    /// Whether a body has any joint or manifold.
    #[inline]
    pub fn has_links(&self, body: u32) -> bool {
        self.used_colours(body) != [0; 4]
    }

    /// Whether a wheel or a fluid acts on a body.
    #[inline]
    pub fn has_forces(&self, body: u32) -> bool {
        self.chassis.contains(body)
            || self.immersed.contains(body)
            || self.chassis.len() > 0 && self.wheels.on(body).next().is_some()
    }

    /// Whether any joint acts on a body.
    #[inline]
    pub fn has_joints(&self, body: u32) -> bool {
        self.used_colours(body)[..2] != [0; 2]
    }

    /// How many manifolds a body has with dynamic bodies, up to [`COLOURS_PER_CLASS`].
    #[inline]
    pub fn dynamic_manifolds(&self, body: u32) -> u32 {
        self.used_colours(body)[2].count_ones()
    }

    pub fn awake_links(&self) -> impl Iterator<Item = &Link> {
        self.awake.iter().map(|index| &self.links[index])
    }

    #[inline]
    fn used_colours(&self, body: u32) -> [u32; 4] {
        self.of_body.get(body).map_or([0; 4], |links| links.used_colours)
    }

    /// Marks the link's colour as used by its dynamic bodies, or as free again.
    fn toggle_colour(&mut self, &Link { a, b, colour, .. }: &Link) {
        let bit = colour.bit();
        self.of_body.entry(b).used_colours[colour.class()] ^= bit;
        if !colour.has_static_body() {
            self.of_body.entry(a).used_colours[colour.class()] ^= bit;
        }
    }
}
