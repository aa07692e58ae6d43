//! No bumps where separate bodies meet flush.
//!
//! A manifold sees only its own two shapes, so to a sliding box the side of the next floor tile is a
//! wall. This stage looks at all of a body's manifolds with what cannot be pushed, and mutes those whose
//! obstacle does not rise above the plane of another.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use smallvec::SmallVec;

use crate::body::Bodies;
use crate::collide;
use crate::colouring::Graph;
use crate::contacts::{Contact, Contacts, Manifold};
use crate::parallel::{PerThread, Workers};
use crate::tuning::SAME_PLANE;

/// A contact, and one of its manifolds.
type Place = (u32, usize);

#[derive(Clone, Debug, Default)]
pub(crate) struct Seams {
    suspects: Vec<u32>,
    ghosts: PerThread<Vec<Place>>,
}

impl Seams {
    pub fn filter(&mut self, contacts: &mut Contacts, bodies: &Bodies, graph: &Graph, workers: &Workers) {
        self.suspects.clear();
        self.suspects.extend(bodies.awake.iter().filter(|&body| graph.has_several_anchors(body)));
        let lists = self.ghosts.first(workers.worth_using(self.suspects.len()));
        workers.share(lists, self.suspects.chunks(64), |ghosts, chunk| {
            chunk.iter().for_each(|&body| find_ghosts(body, contacts, bodies, &mut ghosts.0));
        });
        for (contact, manifold) in self.ghosts.iter_mut().flat_map(|ghosts| ghosts.drain(..)) {
            contacts.all[contact].manifolds[manifold].mute();
        }
    }
}

fn find_ghosts(body: u32, contacts: &Contacts, bodies: &Bodies, ghosts: &mut Vec<Place>) {
    let mut standing = SmallVec::<[(Place, &Contact, &Manifold); 16]>::new();
    for (index, contact) in contacts.of(body).iter().map(|&index| (index, &contacts.all[index])) {
        if !bodies.all[contact.a].is_dynamic() {
            standing.extend(
                contact.manifolds.iter().enumerate().map(|(i, manifold)| ((index, i), contact, manifold)),
            );
        }
    }
    let mut next = 0;
    while let Some(&(place, contact, manifold)) = standing.get(next) {
        // The parts of one shape have been through this already.
        let mut others = standing.iter().filter(|other| other.0.0 != place.0);
        if others.any(|&(_, other, support)| covers((other, support), (contact, manifold), bodies)) {
            ghosts.push(standing.remove(next).0);
        } else {
            next += 1;
        }
    }
}

/// Whether staying above the plane of `support` keeps the body clear of what `manifold` touches.
fn covers(
    (under, support): (&Contact, &Manifold),
    (contact, manifold): (&Contact, &Manifold),
    bodies: &Bodies,
) -> bool {
    if support.normal.dot(manifold.normal) > SAME_PLANE {
        return false;
    }
    // In the obstacle's axes, from the body's centre of mass.
    let (obstacle, body) = (&bodies.all[contact.a], &bodies.all[contact.b]);
    let to_obstacle = obstacle.pose.rotation.conjugate();
    let surface = |owner: &Contact, manifold: &Manifold, i: usize| {
        let (arm, gap) = (body.pose.rotation * manifold.points[i].truncate(), manifold.points[i].w);
        let now = (body.pose.position - bodies.all[owner.a].pose.position).as_vec3();
        to_obstacle
            * if manifold.time > 0.0 { arm + (manifold.offset - now) } else { arm - manifold.normal * gap }
    };
    let nearest = |manifold: &Manifold| {
        (0..manifold.points().len()).min_by(|&i, &j| manifold.points[i].w.total_cmp(&manifold.points[j].w))
    };

    let up: Vec3 = to_obstacle * support.normal;
    let level = surface(under, support, nearest(support).unwrap_or(0)).dot(up);
    let touched = Aabb::from_points((0..manifold.points().len()).map(|i| surface(contact, manifold, i)));
    let origin = obstacle.shape_offset - body.pose.relative_to(&obstacle.pose).position.as_vec3();
    let highest = collide::highest_part(&obstacle.shape, origin, &touched.loosened(contact.slop()), up);
    highest.is_some_and(|height| height <= level + contact.slop())
}
