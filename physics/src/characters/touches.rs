//! The surfaces that a character touches.

use super::Character;
use super::controller::Controller;
use super::obstacles::contact_point;
use crate::base::step::StepContext;
use crate::base::tuning::CHARACTER_TOUCH_DISTANCE;
use crate::contacts::ContactPoint;
use crate::stores::Stores;

/// One point for each, where the character stands now.
pub(crate) fn touched_points(
    stores: &Stores,
    step: &StepContext,
    character: &Character,
) -> Vec<ContactPoint> {
    if !stores.bodies.all[character.body].enabled {
        return Vec::new();
    }
    let mut character = character.clone();
    let mut controller = Controller::new(stores, step, &mut character);
    let (swept_shape, padding) = (controller.shape.clone(), controller.padding());
    let shape = swept_shape.at(controller.position, controller.rotation);
    let contacts = controller.obstacles.surface_contacts(&shape, CHARACTER_TOUCH_DISTANCE);
    let points = contacts.iter().map(|contact| {
        let point = contact_point(&shape, controller.up, contact.normal, contact.separation + padding);
        ContactPoint {
            other: stores.bodies.id(contact.body),
            parts: [0, contact.part],
            point: controller.obstacles.origin + point.as_dvec3(),
            normal: contact.normal,
            separation: contact.separation,
            impulse: 0.0,
        }
    });
    points.collect()
}
