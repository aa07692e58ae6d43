//! Editing the height field of a body.

use std::sync::Arc;

use glam::{DVec3, Mat3A, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::BodyMut;
use super::body_mesh::WAKE_MARGIN;
use crate::base::aabb::Aabb;
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::{Pose, rotated_extents};
use crate::base::portable::{MinMax, Rotation};
use crate::bodies::{Body, ShapePair};
use crate::contacts::BodyMotion;
use crate::geometry::shape::{FieldSurface, Geometry, HeightField, Shape};
use crate::queries::cast_shape_at;
use crate::solver::sleep;
use crate::stores::Stores;

/// A body rests on another if the cosine between their normal and the vertical is above this.
const MIN_BEARING: f32 = 0.3;

impl BodyMut<'_> {
    /// Gives its height field other heights, holes and materials, at the same scale. It wakes what lies where they differ. Where the
    /// ground rises into a body or a character, that is moved up, with what stands on it, and is given no speed.
    ///
    /// For an edited clone of its field, it takes time in proportion to the edits and to the bodies near them.
    ///
    /// # Errors
    /// If its shape is not a height field, or a coordinate would be beyond [`MAX_SIZE`](crate::MAX_SIZE).
    pub fn set_height_field(&mut self, field: HeightField) -> Result<()> {
        let (index, shape) = (self.index, self.get().shape().clone());
        let Geometry::HeightField(old) = shape.geometry() else { return Err(Error::NotAHeightField) };
        if (field.columns(), field.rows()) != (old.field.columns(), old.field.rows()) {
            let resized = FieldSurface::new(field, old.scale.into(), old.origin.into())?;
            self.set_shape(shape.with_geometry(Geometry::HeightField(Arc::new(resized))));
            return Ok(());
        }
        let new = Arc::new(old.with_field(field)?);
        let stores = &mut self.world.state.stores;
        let body = &mut stores.bodies.all[index];
        body.replace_shape(shape.with_geometry(Geometry::HeightField(new.clone())));
        body.update_shape_properties();
        let frame = body.shape_pose();
        if body.enabled && stores.broad_phase.contains(index, &body.aabb(0.0)) {
            stores.broad_phase.set_motion(index, BodyMotion::of(body));
        } else if body.enabled {
            stores.broad_phase.insert(index, body);
        }
        if body.is_dynamic() {
            sleep::wake_with_dependents(stores, index);
        }

        let mut lifts = FxHashMap::default();

        for cells in new.field.differences(&old.field) {
            let local = old.aabb_of(&cells).merged(new.aabb_of(&cells));
            let half_extents = rotated_extents(&Mat3A::from_quat(frame.rotation), local.half_extents());
            let region = Aabb::in_world(frame.point(local.center().into()), half_extents);

            wake_vehicles(stores, (index, &new), &local, &mut lifts);
            for other in stores.broad_phase.query(&region).filter(|&other| other != index) {
                if let Some(contact) = stores.contacts.between(index, other) {
                    stores.contacts.clear_shape_cache(contact);
                }
                let body = &stores.bodies.all[other];
                if (body.is_dynamic() || body.character.is_some())
                    && body.aabb(WAKE_MARGIN).intersects(&region)
                {
                    if let Some(lift) = lift_out(stores, [index, other], &shape, &local) {
                        add_lift(stores, &mut lifts, other, lift);
                    }
                    sleep::wake_with_dependents(stores, other);
                }
            }
        }
        let mut lifts = Vec::from_iter(lifts);
        lifts.sort_unstable_by_key(|lift| lift.0);
        for (index, lift) in lifts {
            let pose = self.world.state.stores.bodies.all[index].pose;
            let position = (pose.position + lift.as_dvec3())
                .clamp(DVec3::splat(-MAX_COORDINATE), DVec3::splat(MAX_COORDINATE));
            let mut body = BodyMut { world: self.world, index };
            body.teleport(Pose { position, ..pose });
            body.teleport_children();
        }
        Ok(())
    }
}

/// The translation that puts a body back on a field, if it was above the `old` surface and is now in or under the new one. All that has
/// changed is in `region`, in the field's space.
fn lift_out(
    Stores { bodies, .. }: &Stores,
    [ground, index]: [u32; 2],
    old: &Shape,
    region: &Aabb,
) -> Option<Vec3> {
    let pair @ [field, body]: [&Body; 2] = [&bodies.all[ground], &bodies.all[index]];
    let Geometry::HeightField(surface) = old.geometry() else { return None };
    if body.sensor || field.sensor || !bodies.passes_filter(ground, index) {
        return None;
    }
    let frame = field.shape_pose();
    let center = body.pose.relative_to(&frame).position.as_vec3a();
    let up = Vec3A::Y * surface.scale.y.signum();
    let clear = (region.min - center).dot(up).fmax((region.max - center).dot(up))
        + body.bounding_radius
        + WAKE_MARGIN;
    let path = frame.rotation.rotate(Vec3::from(up)) * clear.fmax(0.0);
    let start = Pose { position: body.shape_pose().position + path.as_dvec3(), ..body.pose };
    let [new, mover] = ShapePair::solids(pair).shapes;
    let height_on = |ground: &Shape| {
        cast_shape_at(field, [ground, mover], &start, -path.as_dvec3())
            .map(|hit| (1.0 - hit.fraction) as f32 * clear)
    };
    let height = height_on(new)?;
    // Contacts let a body sink in a little. One that is deeper is in a cave, or in its mouth.
    let before = height_on(old).unwrap_or(0.0);
    let was_under = before > body.inner_radius || surface.depth_of(center).is_some_and(|depth| depth > 0.0);
    (!was_under && height > before).then(|| path * (height / clear))
}

/// Lifts a body and all that rests on it or is joined to it, unless they are lifted further already.
fn add_lift(stores: &Stores, lifts: &mut FxHashMap<u32, Vec3>, first: u32, lift: Vec3) {
    let mut pending = vec![first];
    while let Some(index) = pending.pop() {
        let body = &stores.bodies.all[index];
        let known = lifts.get(&index).map_or(0.0, |known| known.length_squared());
        if known >= lift.length_squared() || !body.is_dynamic() && body.character.is_none() {
            continue;
        }
        lifts.insert(index, lift);
        pending.extend(stores.graph.wheels.on(index).chain(stores.joints.linked(index)));
        for contact in stores.contacts.of(index).iter().map(|&contact| &stores.contacts.all[contact]) {
            let away = if contact.a == index { lift.normalize() } else { -lift.normalize() };
            if contact.manifolds.iter().any(|manifold| manifold.normal.dot(away) > MIN_BEARING) {
                pending.push(contact.a ^ contact.b ^ index);
            }
        }
    }
}

/// Wakes the vehicles that have a wheel on a `region` of a field, in its space, and lifts them by the most that it has risen under one.
fn wake_vehicles(
    stores: &mut Stores,
    (ground, surface): (u32, &FieldSurface),
    region: &Aabb,
    lifts: &mut FxHashMap<u32, Vec3>,
) {
    let body = &stores.bodies.all[ground];
    let (offset, up) =
        (Vec3A::from(body.shape_offset), body.pose.rotation.rotate(Vec3::Y) * surface.scale.y.signum());
    for chassis in Vec::from_iter(stores.graph.wheels.on(ground)) {
        let Some(vehicle) = stores.vehicles.of_mut(chassis) else { continue };
        let rises = vehicle.wheels.iter().filter_map(|wheel| {
            let point = wheel.ground.filter(|it| it.body == ground)?.point - offset;
            Aabb::from_center(point, Vec3A::splat(wheel.def.radius))
                .intersects(region)
                .then(|| surface.depth_of(point).unwrap_or(0.0))
        });
        if let Some(rise) = rises.reduce(f32::fmax) {
            vehicle.is_ground_edited = true;
            if rise > vehicle.tuning.droop {
                add_lift(stores, lifts, chassis, up * rise);
            }
            sleep::wake_with_dependents(stores, chassis);
        }
    }
}
