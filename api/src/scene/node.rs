//! The record of one entity.

use std::rc::Rc;

use super::{BodyPoseId, ColliderSettings, EntityKind, Model, Transform};
use crate::assets::Properties;
use crate::handle::{Actor, Body, Character, Entity};

/// The data that every entity has, in 128 bytes. Data that only some have is stored in the scene's other parts.
#[derive(Clone)]
pub(crate) struct SceneNode {
    pub handle: Entity,
    pub kind: EntityKind,
    pub(super) hidden: bool,
    shared: Option<Rc<SharedProperties>>,
    /// While a body drives the node, only the scale is used.
    pub(super) local: Transform,
    pub(super) actor: Option<Actor>,
    /// Present under [`SyncMode::Driving`](super::SyncMode::Driving).
    pub(super) driving_pose: Option<BodyPoseId>,
    /// Present under [`SyncMode::Kinematic`](super::SyncMode::Kinematic).
    pub(super) kinematic_pose: Option<BodyPoseId>,
    pub(super) teleport: Teleport,
}

/// Properties that seldom change, which copies share until one of them writes.
#[derive(Clone, Default)]
struct SharedProperties {
    name: Option<Rc<str>>,
    properties: Option<Properties>,
    collider: Option<ColliderSettings>,
}

/// Which parts of a driven entity's pose the program has set since edits were last flushed to its body.
#[derive(Clone, Copy, Default)]
pub(crate) struct Teleport {
    pub position: bool,
    pub rotation: bool,
}

impl SceneNode {
    pub(super) fn new(handle: Entity, kind: EntityKind, local: Transform) -> Self {
        Self {
            handle,
            kind,
            hidden: false,
            shared: None,
            local,
            actor: None,
            driving_pose: None,
            kinematic_pose: None,
            teleport: Teleport::default(),
        }
    }

    fn shared_mut(&mut self) -> &mut SharedProperties {
        Rc::make_mut(self.shared.get_or_insert_default())
    }

    pub fn name(&self) -> Option<&str> {
        self.shared.as_ref()?.name.as_deref()
    }

    pub fn set_name(&mut self, name: impl Into<Rc<str>>) {
        self.shared_mut().name = Some(name.into());
    }

    pub fn properties(&self) -> Option<&Properties> {
        self.shared.as_ref()?.properties.as_ref()
    }

    pub fn properties_mut(&mut self) -> &mut Option<Properties> {
        &mut self.shared_mut().properties
    }

    /// `None` if the settings have never been changed.
    #[inline]
    pub fn collider(&self) -> Option<&ColliderSettings> {
        self.shared.as_ref()?.collider.as_ref()
    }

    pub(super) fn collider_mut(&mut self) -> &mut ColliderSettings {
        self.shared_mut().collider.get_or_insert_default()
    }

    /// The model of a node that is known to have one.
    #[inline]
    pub fn model(&self) -> &Model {
        let EntityKind::Model(model) = &self.kind else { unreachable!("the node is a model") };
        model
    }

    #[inline]
    pub(super) fn model_mut(&mut self) -> &mut Model {
        let EntityKind::Model(model) = &mut self.kind else { unreachable!("the node is a model") };
        model
    }

    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    pub fn actor(&self) -> Option<Actor> {
        self.actor
    }

    /// Its body or its character, but not its wheel.
    pub fn colliding_actor(&self) -> Option<Actor> {
        self.actor.filter(|actor| !matches!(actor, Actor::Wheel(..)))
    }

    pub fn body(&self) -> Option<Body> {
        if let Some(Actor::Body(body)) = self.actor { Some(body) } else { None }
    }

    pub fn character(&self) -> Option<Character> {
        if let Some(Actor::Character(character)) = self.actor { Some(character) } else { None }
    }

    /// Whether its body or its character sets its world pose, whatever its parent does.
    pub fn is_driven(&self) -> bool {
        self.driving_pose.is_some()
    }

    /// Where steps record the pose of its body, unless that is static.
    pub fn body_pose(&self) -> Option<BodyPoseId> {
        self.driving_pose.or(self.kinematic_pose)
    }

    pub fn take_teleport(&mut self) -> Teleport {
        std::mem::take(&mut self.teleport)
    }
}
