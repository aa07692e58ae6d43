//! Deforming the mesh of a body.

use glam::{Mat3A, Vec3};

use super::BodyMut;
use crate::base::aabb::Aabb;
use crate::base::error::Result;
use crate::base::math::rotated_extents;
use crate::base::portable::Reduce;
use crate::solver::sleep;

/// Bodies this near to the triangles that move are woken, which is more than any resting gap (m).
pub(super) const WAKE_MARGIN: f32 = 0.02;

impl BodyMut<'_> {
    /// Gives new corners to some triangles of its mesh, each by its number, and wakes what lies on them.
    ///
    /// It takes time in proportion to those triangles and to the body's contacts, except that a mesh which another body or a snapshot
    /// shares is copied first, and so is one whose triangles have layers of their own. The mass properties stay as they were, and the triangles give no speed to what they touch.
    ///
    /// It returns false, and changes nothing, if the shape is not a mesh, if a triangle would lose its area, or if one that was left out
    /// has an area. Use [`set_shape`](Self::set_shape) then.
    ///
    /// # Errors
    /// If there is no such triangle, or a coordinate is beyond [`MAX_SIZE`](crate::MAX_SIZE).
    pub fn move_triangles(&mut self, moved: &[(u32, [Vec3; 3])]) -> Result<bool> {
        let index = self.index;
        let stores = &mut self.world.state.stores;
        let body = &mut stores.bodies.all[index];
        let Some(deformation) = body.shape.plan_deformation(moved)? else { return Ok(false) };
        if deformation.region.size().fmin_element() < 0.0 {
            return Ok(true);
        }
        body.reshape(|body| {
            body.shape.deform(&deformation);
            // This drops the copies that have only the triangles of some layers.
            body.replace_shape(body.shape.clone());
        });
        let pose = body.shape_pose();
        let half_extents =
            rotated_extents(&Mat3A::from_quat(pose.rotation), deformation.region.half_extents());
        let region = Aabb::in_world(pose.point(deformation.region.center().into()), half_extents);
        if body.is_dynamic() {
            sleep::wake_with_dependents(stores, index);
        }

        // The contacts keep their warm start, so that a stack elsewhere on the mesh does not notice.
        stores.contacts.promote_where(index, &stores.bodies, |_| true);

        for contact in stores.contacts.of(index).to_vec() {
            stores.contacts.clear_shape_cache(contact);
            let contact = &stores.contacts.all[contact];
            let other = if contact.a == index { contact.b } else { contact.a };
            let body = &stores.bodies.all[other];
            if (body.is_dynamic() || body.character.is_some()) && body.aabb(WAKE_MARGIN).intersects(&region) {
                sleep::wake_with_dependents(stores, other);
            }
        }
        for chassis in stores.vehicles.asleep_in(&region, &stores.bodies, &stores.broad_phase) {
            sleep::wake_with_dependents(stores, chassis);
        }
        self.world.update_broad_phase(index);
        Ok(true)
    }
}
