//! Putting islands to sleep and waking them. A sleeper is in none of the sets that a step visits.

use smallvec::SmallVec;

use crate::body::Bodies;
use crate::colouring::Graph;
use crate::contacts::Contacts;
use crate::islands::Islands;
use crate::tuning::SLEEP_TIME;

/// The stores that sleep concerns.
pub(crate) struct Sleep<'a> {
    pub bodies: &'a mut Bodies,
    pub contacts: &'a mut Contacts,
    pub graph: &'a mut Graph,
}

impl Sleep<'_> {
    /// Wakes a body and all that it touches, directly or through other dynamic bodies.
    pub fn wake(&mut self, index: u32) {
        let mut pending = SmallVec::<[u32; 32]>::from_elem(index, 1);
        while let Some(body) = pending.pop() {
            if self.bodies.all[body].is_dynamic() && self.bodies.awake.insert(body) {
                self.bodies.all[body].rest_time = 0.0;
                self.graph.changed = true;
                self.contacts.wake(body, self.graph);
                pending
                    .extend(self.contacts.touching(body).filter(|&other| !self.bodies.awake.contains(other)));
            }
        }
    }

    /// Wakes a body that was changed by hand and, if it is static, what rests on it.
    pub fn disturb(&mut self, index: u32) {
        self.bodies.all[index].rest_time = 0.0;
        if self.bodies.all[index].is_dynamic() {
            return self.wake(index);
        }
        for neighbour in self.contacts.touching(index).collect::<Vec<_>>() {
            self.bodies.all[neighbour].rest_time = 0.0;
            self.wake(neighbour);
        }
    }

    /// Puts to sleep the islands whose bodies have all rested long enough.
    pub fn settle(&mut self, islands: &Islands, dt: f32) {
        for island in &islands.all {
            let members = islands.bodies(island);
            // Half a step of grace, since the sum of the steps is rounded.
            if members.iter().any(|&body| self.bodies.all[body].rest_time + 0.5 * dt < SLEEP_TIME) {
                continue;
            }
            for &index in members {
                let body = &mut self.bodies.all[index];
                (body.velocity, body.angular_velocity) = Default::default();
                self.bodies.awake.remove(index);
                self.contacts.sleep(index, self.bodies, self.graph);
            }
            self.graph.changed = true;
        }
    }
}
