//! The record of one entity.

use std::rc::Rc;

use super::{Collider, Kind, MotionId, Teleport, Transform};
use crate::handle::{Actor, Body, Character, Entity};

/// What every entity has. The scene keeps all that only some have apart, so that a copy is small.
#[derive(Clone)]
pub(crate) struct Node {
    pub handle: Entity,
    pub kind: Kind,
    pub(super) hidden: bool,
    pub(super) traits: Option<Rc<Traits>>,
    /// While a body drives the node, this only serves to work out its scale.
    pub(super) local: Transform,
    pub(super) actor: Option<Actor>,
    /// Present while a body drives the node.
    pub(super) motion: Option<MotionId>,
    /// Present while a body travels after the node.
    pub(super) trail: Option<MotionId>,
    pub(super) teleport: Teleport,
}

/// What a copy takes and seldom changes, and so shares with its source until it does.
#[derive(Clone, Default)]
pub(super) struct Traits {
    pub name: Option<Rc<str>>,
    pub collider: Option<Collider>,
}

impl Node {
    pub(super) fn traits_mut(&mut self) -> &mut Traits {
        Rc::make_mut(self.traits.get_or_insert_default())
    }

    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    pub fn actor(&self) -> Option<Actor> {
        self.actor
    }

    pub fn body(&self) -> Option<Body> {
        if let Some(Actor::Body(body)) = self.actor { Some(body) } else { None }
    }

    pub fn character(&self) -> Option<Character> {
        if let Some(Actor::Character(character)) = self.actor { Some(character) } else { None }
    }

    /// Whether it is wherever its body or its character is, whatever its parent does.
    pub fn is_driven(&self) -> bool {
        self.motion.is_some()
    }

    /// Where the poses go that the steps give its body, unless that is static.
    pub fn motion_id(&self) -> Option<MotionId> {
        self.motion.or(self.trail)
    }
}
