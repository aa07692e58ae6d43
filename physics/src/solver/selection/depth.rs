//! Counts the layers of an island by what rests on what. Its height alone would make a tower of a row of dominoes.

use super::load_paths::pushes;
use super::softness::SoftContacts;
use crate::base::arena::IndexSet;
use crate::stores::Stores;

/// A manifold bears weight if the cosine between its normal and the vertical is above this.
pub(super) const MIN_BEARING: f32 = 0.5;

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct Depth {
    /// Layer by layer.
    reached: Vec<u32>,
    is_reached: IndexSet,
}

impl Depth {
    /// The most bodies on any shortest chain of supports to the ground, or else how many each grounded body bears.
    /// One that `is_soft` and has no such chain counts as a layer more.
    pub fn layers(
        &mut self,
        members: &[u32],
        is_soft: impl Fn(u32) -> bool,
        stores: &Stores,
        soft: &SoftContacts,
    ) -> usize {
        let Self { reached, is_reached } = self;
        let up = soft.up.as_vec3();
        // The bodies that one presses on along a direction.
        let pressed = |body: u32, along| {
            pushes(body, stores).filter_map(move |(contact, manifold, other, direction)| {
                (direction.dot(along) > MIN_BEARING && contact.is_close(manifold)).then_some(other)
            })
        };
        let is_dynamic = |body: u32| stores.bodies.all[body].is_dynamic();
        reached.extend(members.iter().filter(|&&body| pressed(body, -up).any(|other| !is_dynamic(other))));
        reached.iter().for_each(|&body| _ = is_reached.insert(body));
        let grounded = reached.len();
        let (mut layers, mut start) = (0, 0);
        while start < reached.len() {
            layers += 1;
            let layer = std::mem::replace(&mut start, reached.len())..start;
            if reached.len() < members.len() {
                for place in layer {
                    let above = pressed(reached[place], up).filter(|&other| is_dynamic(other));
                    reached.extend(above.filter(|&other| is_reached.insert(other)));
                }
            }
        }
        let unsupported = members.iter().filter(|&&body| !is_reached.contains(body) && is_soft(body)).count();
        let borne = reached.len() / grounded.max(1);
        reached.drain(..).for_each(|body| _ = is_reached.remove(body));
        layers.max(borne) + unsupported
    }
}
