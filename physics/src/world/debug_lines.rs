//! The world as lines, for any renderer.

use glam::{DVec3, Mat3, Vec3, Vec3Swizzles};

use super::{BodyRef, JointRef, VehicleRef, World};
use crate::base::kinds::BodyMode;
use crate::base::portable::{MinMax, Rotation};
use crate::geometry::shape::Shape;

/// The length of a contact's normal, and the width of the cross at a joint's anchor (m).
const MARK_SIZE: f64 = 0.2;

/// What a line of [`World::debug_lines`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugLine {
    /// The outline of a static body.
    Static,
    /// The outline of a kinematic body, or of a character.
    Kinematic,
    /// The outline of a dynamic body that is awake.
    Awake,
    /// The outline of a dynamic body that is asleep.
    Asleep,
    /// The outline of a sensor, or of a sensor part.
    Sensor,
    /// The normal of a contact.
    Contact,
    /// The anchors of a joint, and their lines to the centres of its bodies.
    Joint,
}

impl World {
    /// Gives `line` the ends of each line of a wire model of the world (m), and what it shows. The contacts and the joints come
    /// last, to lie on top. Disabled bodies and broken joints are left out.
    pub fn debug_lines(&self, mut line: impl FnMut(DVec3, DVec3, DebugLine)) {
        let bodies = || self.bodies().filter(BodyRef::is_enabled);
        bodies().for_each(|body| outline(body, &mut line));
        self.vehicles()
            .filter(|vehicle| vehicle.chassis().is_enabled())
            .for_each(|vehicle| outline_wheels(vehicle, &mut line));
        for body in bodies() {
            for contact in body.contacts().filter(|contact| !contact.sensor && contact.a == body.id()) {
                let half = 0.5 * MARK_SIZE * contact.normal.as_dvec3();
                line(contact.point - half, contact.point + half, DebugLine::Contact);
            }
        }
        for joint in self.joints().filter(|joint| !joint.is_broken()) {
            self.trace_joint(joint, |start, end| line(start, end, DebugLine::Joint));
        }
    }

    /// A cross at each anchor, and a path from one body's centre through both anchors to the other's.
    fn trace_joint(&self, joint: JointRef<'_>, mut line: impl FnMut(DVec3, DVec3)) {
        let (anchors, (a, b)) = (joint.anchors(), joint.bodies());
        line(anchors[0], anchors[1]);
        for (anchor, body) in anchors.into_iter().zip([a, Some(b)]) {
            for arm in DVec3::AXES.map(|axis| 0.5 * MARK_SIZE * axis) {
                line(anchor - arm, anchor + arm);
            }
            if let Some(Ok(body)) = body.map(|id| self.body(id)) {
                line(anchor, body.center_of_mass());
            }
        }
    }
}

fn outline(body: BodyRef<'_>, line: &mut impl FnMut(DVec3, DVec3, DebugLine)) {
    let kind = match body.mode() {
        _ if body.is_sensor() => DebugLine::Sensor,
        BodyMode::Static => DebugLine::Static,
        BodyMode::Kinematic => DebugLine::Kinematic,
        BodyMode::Dynamic if body.is_sleeping() => DebugLine::Asleep,
        BodyMode::Dynamic => DebugLine::Awake,
    };
    let (origin, axes) = (body.position(), Mat3::from_quat(body.rotation()));
    let sensors = body.body.has_part_filters().then(|| body.body.shape_where(|filter| filter.is_sensor_part));
    for (shape, kind) in
        [(body.body.solid_shape(), kind)].into_iter().chain(sensors.zip(Some(DebugLine::Sensor)))
    {
        shape.outline(|start, end| {
            line(origin + (axes * start).as_dvec3(), origin + (axes * end).as_dvec3(), kind)
        });
    }
}

fn outline_wheels(vehicle: VehicleRef<'_>, line: &mut impl FnMut(DVec3, DVec3, DebugLine)) {
    let chassis = vehicle.chassis();
    let kind = if chassis.is_sleeping() { DebugLine::Asleep } else { DebugLine::Awake };
    for (nth, wheel) in vehicle.wheels().enumerate() {
        let Ok(shape) = vehicle
            .wheel_def(nth)
            .and_then(|def| Shape::cylinder(def.radius, def.width.fmax(0.01 * def.radius)))
        else {
            continue;
        };
        // A cylinder lies along Y, and a wheel along X.
        let place = |point: Vec3| {
            chassis.position()
                + chassis.rotation().rotate(wheel.position + wheel.rotation.rotate(point.yxz())).as_dvec3()
        };
        shape.outline(|start, end| line(place(start), place(end), kind));
    }
}
