//! The stores that the stages of a step read and write.

use educe::Educe;

use crate::base::arena::IndexSet;
use crate::bodies::Bodies;
use crate::constraint_graph::ConstraintGraph;
use crate::contacts::{BroadPhase, Contacts};
use crate::fluids::Immersions;
use crate::joints::Joints;
use crate::vehicles::Vehicles;

/// Bodies, and all that refers to them by index. A stage that needs several stores takes this.
#[derive(Default, Educe)]
#[educe(Clone)]
pub(crate) struct Stores {
    pub bodies: Bodies,
    pub joints: Joints,
    pub broad_phase: BroadPhase,
    pub contacts: Contacts,
    pub graph: ConstraintGraph,
    pub vehicles: Vehicles,
    pub immersions: Immersions,
}

impl Stores {
    /// Exchanges the sets of awake bodies, contacts, joints and links for others.
    pub fn swap_awake(&mut self, others: &mut [IndexSet; 4]) {
        let sets =
            [&mut self.bodies.awake, &mut self.contacts.awake, &mut self.joints.awake, &mut self.graph.awake];
        sets.into_iter().zip(others).for_each(|(set, other)| std::mem::swap(set, other));
    }
}
