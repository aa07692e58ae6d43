//! Buoyancy and drag.
//!
//! | | Module |
//! |---|---|
//! | Which bodies are near which fluids | this one |
//! | A fluid as planes, and clipping by them | [`regions`] |
//! | The submerged volume, the waterplane and the wetted surface | [`hydrostatics`] |
//! | A fast body's path through them | [`passage`] |
//!
//! The solver turns those into impulses.

mod hydrostatics;
mod passage;
mod regions;

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use crate::base::step::StepContext;
use crate::bodies::Bodies;
use crate::geometry::{Ray, ray};
use crate::stores::Stores;
pub(crate) use hydrostatics::Hydrostatics;
use regions::Region;

/// The awake bodies that are in a fluid or may enter one in this step, in ascending order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Immersions(pub Vec<Immersion>);

#[derive(Clone, Debug)]
pub(crate) struct Immersion {
    pub body: u32,
    /// Where the regions are measured from.
    origin: DVec3,
    /// The densest first. Where they overlap, the first counts.
    regions: SmallVec<[Region; 1]>,
    /// The warm start: the force and the torque besides buoyancy (N, N·m).
    pub drag: [Vec3; 2],
}

/// Working memory.
#[derive(Default)]
pub(crate) struct FluidScratch {
    /// Each body with a fluid that it is near.
    pairs: Vec<(u32, u32)>,
    last: Vec<Immersion>,
}

/// The dynamic bodies that a fluid has a contact with.
pub(crate) fn held_by(fluid: u32, Stores { bodies, contacts, .. }: &Stores) -> impl Iterator<Item = u32> {
    let others = contacts.of(fluid).iter().map(move |&contact| {
        let [a, b] = contacts.cached_axes[contact as usize].bodies;
        a ^ b ^ fluid
    });
    others.filter(|&other| can_float(other, bodies))
}

#[inline]
fn can_float(body: u32, bodies: &Bodies) -> bool {
    !bodies.sensors.contains(body) && !bodies.kinematic.contains(body)
}

/// Brings [`Stores::immersions`] up to date for a step.
pub(crate) fn update(
    stores: &mut Stores,
    step: &StepContext,
    FluidScratch { pairs, last }: &mut FluidScratch,
) {
    if stores.bodies.fluids.len() == 0 && stores.immersions.0.is_empty() {
        return;
    }
    pairs.clear();
    for fluid in stores.bodies.fluids.iter() {
        let Stores { bodies, contacts, .. } = &*stores;
        let pair = |body: u32| bodies.passes_filter(fluid, body).then_some((body, fluid));
        // The shorter list is searched, so that a sea of sleeping bodies costs nothing.
        if 4 * bodies.awake.len() < contacts.of(fluid).len() {
            let is_held = |&body: &u32| can_float(body, bodies) && contacts.between(fluid, body).is_some();
            pairs.extend(bodies.awake.iter().filter(is_held).filter_map(pair));
        } else {
            pairs.extend(held_by(fluid, stores).filter(|&body| bodies.awake.contains(body)).filter_map(pair));
        }
    }
    let Stores { bodies, immersions, graph, .. } = stores;
    let density = |fluid: u32| bodies.all[fluid].fluid().map_or(0.0, |fluid| fluid.density);
    pairs.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0).then_with(|| density(b.1).total_cmp(&density(a.1))).then(a.1.cmp(&b.1))
    });

    std::mem::swap(last, &mut immersions.0);
    immersions.0.clear();
    last.iter().for_each(|old| _ = graph.immersed.remove(old.body));
    for pairs in pairs.chunk_by(|a, b| a.0 == b.0) {
        let (index, mut regions) = (pairs[0].0, SmallVec::new());
        let body = &bodies.all[index];
        // Buoyancy may speed a body up a great deal within the step.
        let travel =
            2.0 * (body.velocity.length() + step.gravity.length() * step.dt) * step.dt + body.inner_radius;
        for &(_, fluid) in pairs {
            Region::add_all(&bodies.all[fluid], body, body.bounding_radius + travel, &mut regions);
        }
        if !regions.is_empty() {
            let old = last.binary_search_by_key(&index, |old| old.body);
            let drag = old.map_or([Vec3::ZERO; 2], |nth| last[nth].drag);
            immersions.0.push(Immersion { body: index, origin: body.pose.position, regions, drag });
            graph.immersed.insert(index);
        }
    }
    graph.changed |= !last.iter().map(|old| old.body).eq(immersions.0.iter().map(|new| new.body));
}

impl Immersion {
    /// In no fluid. It carries a warm start to the next step.
    pub fn with_drag(body: u32, drag: [Vec3; 2]) -> Self {
        Self { body, origin: DVec3::ZERO, regions: SmallVec::new(), drag }
    }

    /// Of any body, with the fluids that it collides with, as it is now.
    pub fn now(index: u32, bodies: &Bodies) -> Self {
        let (body, mut regions) = (&bodies.all[index], SmallVec::new());
        for fluid in
            bodies.fluids.iter().filter(|&fluid| fluid != index && bodies.passes_filter(fluid, index))
        {
            Region::add_all(&bodies.all[fluid], body, body.bounding_radius, &mut regions);
        }
        Self { body: index, origin: body.pose.position, regions, drag: [Vec3::ZERO; 2] }
    }
}

/// How far a point is under the surface of the fluids that pass a test, along the unit vector `up`, and the fluid that it is in. Fluids
/// that abut or overlap count as one (m).
pub(crate) fn depth_at(
    point: DVec3,
    up: Vec3,
    bodies: &Bodies,
    accepts: impl Fn(u32) -> bool,
) -> Option<(f32, u32)> {
    let fluids = || bodies.fluids.iter().filter(|&fluid| bodies.all[fluid].enabled && accepts(fluid));
    let local = |fluid: u32, delta: DVec3| {
        let frame = bodies.all[fluid].shape_pose();
        let inverse = frame.rotation.conjugate().as_dquat();
        Ray { origin: inverse * (point - frame.position), delta: inverse * delta }
    };
    let inside = fluids()
        .find(|&fluid| ray::contains(bodies.all[fluid].shape.geometry(), local(fluid, DVec3::ZERO).origin))?;
    let reach = fluids().map(|fluid| 4.0 * bodies.all[fluid].bounding_radius).sum::<f32>();
    let mut spans = Vec::new();
    for fluid in fluids() {
        local(fluid, (up * reach).as_dvec3()).spans(&bodies.all[fluid].shape, |span| spans.push((span, ())));
    }
    ray::exit(&mut spans).map(|(hit, ())| ((hit.fraction * f64::from(reach)) as f32, inside))
}
