//! Saving and loading the bodies, with their moves and their attachments.

use std::sync::Arc;

use glam::{BVec3, Vec3};

use super::format::{self, KinematicMove, Rule, Sleep, Slots};
use super::shapes::ShapeTable;
use super::{Resolver, State, load_pose, save_pose};
use crate::base::arena::IndexSet;
use crate::base::error::{Error, Result};
use crate::base::kinds::BodyMode;
use crate::base::limits::{MAX_ANGULAR_SPEED, MAX_BODIES, MAX_SPEED};
use crate::base::stored::{damaged, in_range, is_arm, is_unit, require};
use crate::bodies::{AppliedLoads, Body, BodyDef, Fluid, Locks, PartTable, SurfaceSettings, check};
use crate::geometry::shape::Shape;
use crate::solver::KinematicTarget;
use crate::stores::Stores;

pub(super) fn save(state: &State, shapes: &mut ShapeTable) -> Slots<format::Body> {
    let (bodies, disturbed) = (&state.stores.bodies, disturbed(&state.stores));
    Slots::of(&bodies.all, |index, body| format::Body {
        serial: body.serial,
        user_data: body.user_data,
        shape: shapes.index_of(&body.shape, (body.id(index), body.user_data)),
        mode: bodies.mode(index),
        pose: save_pose(body.pose),
        center: body.local_center(),
        velocity: body.velocity,
        angular_velocity: body.angular_velocity,
        sleep: match bodies.awake.contains(index) {
            true => Sleep::Awake,
            false if disturbed.contains(index) => Sleep::Disturbed,
            false => Sleep::Asleep,
        },
        rest_time: body.rest_time,
        mass: body.mass,
        friction: body.friction,
        restitution: body.restitution,
        damping: [body.linear_damping, body.angular_damping],
        gravity_scale: body.gravity_scale,
        layers: body.layers,
        mask: body.mask,
        is_enabled: body.enabled,
        is_sensor: body.sensor,
        can_sleep: body.can_sleep,
        has_ccd: body.ccd,
        has_own_center: body.center_of_mass().is_some(),
        locks: (body.locks.translation.bitmask() | body.locks.rotation.bitmask() << 3) as u8,
        radii: body.has_own_inertia.then_some(body.inertia.radii),
        loads: body
            .loads
            .as_ref()
            .map(|it| Box::new([it.force, it.torque, it.constant_force, it.constant_torque])),
        surface: body.surface.as_deref().map(save_surface).map(Box::new),
        kinematic_move: state.kinematics.targets.get(&index).map(|target| match *target {
            KinematicTarget::To(pose) => Box::new(KinematicMove::To(save_pose(pose))),
            KinematicTarget::Arrived => Box::new(KinematicMove::Arrived),
        }),
    })
}

/// The dynamic bodies near one that is not dynamic, and that was added, moved or filled after the last step.
fn disturbed(Stores { bodies, broad_phase, .. }: &Stores) -> IndexSet {
    let mut disturbed = IndexSet::default();
    let is_at_rest = |&index: &u32| !bodies.all[index].is_dynamic() && !bodies.awake.contains(index);
    for edited in broad_phase.searching().chain(bodies.changed_fluids.iter()).filter(is_at_rest) {
        broad_phase.visit_movers_near(edited, |other| {
            if bodies.all[other].is_dynamic() && !bodies.put_to_sleep.contains(other) {
                disturbed.insert(other);
            }
        });
    }
    disturbed
}

fn save_surface(surface: &SurfaceSettings) -> format::Surface {
    let runs = surface.parts.iter().flat_map(|table| table.runs());
    format::Surface {
        rolling_resistance: surface.rolling_resistance,
        velocity: surface.velocity,
        one_way: surface.one_way,
        friction_rule: surface.friction_rule.map(Rule),
        restitution_rule: surface.restitution_rule.map(Rule),
        has_hook: surface.hook.is_some(),
        fluid: surface.fluid.map(|Fluid { density, drag, current }| (density, drag, current)),
        parts: runs
            .map(|(parts, settings)| format::Parts { first: parts.start, end: parts.end, settings })
            .collect(),
    }
}

pub(super) fn save_attachments(state: &State) -> Vec<format::Attachment> {
    let attachments = state.kinematics.attachments.iter().map(|(child, attachment)| format::Attachment {
        child,
        parent: attachment.parent,
        pose: save_pose(attachment.local),
        target: attachment.target.map(save_pose),
    });
    attachments.collect()
}

pub(super) fn load(
    saved: &format::World,
    shapes: &[Shape],
    resolver: &mut dyn Resolver,
    state: &mut State,
) -> Result<()> {
    let bodies = &mut state.stores.bodies;
    bodies.all = saved.bodies.load((MAX_BODIES, "bodies"), |body| load_body(body, shapes))?;
    let indices: Vec<u32> = bodies.all.iter().map(|(index, _)| index).collect();
    for (index, saved) in indices.into_iter().zip(&saved.bodies.items) {
        let (body, user_data) = (&mut bodies.all[index], saved.user_data);
        in_range((1..=bodies.created).contains(&body.serial), "the serial number of a body")?;
        if saved.surface.as_ref().is_some_and(|surface| surface.has_hook) {
            let hook = resolver
                .hook(body.id(index), user_data)
                .ok_or(Error::Unresolved { user_data, missing: "a hook" })?;
            body.change_surface(|surface| surface.hook = Some(hook));
        }
        if saved.sleep == Sleep::Awake {
            require(body.enabled, "a disabled body is awake")?;
            bodies.awake.insert(index);
        }
        let target = match saved.kinematic_move.as_deref() {
            Some(&KinematicMove::To(pose)) => Some(KinematicTarget::To(load_pose(pose)?)),
            Some(KinematicMove::Arrived) => Some(KinematicTarget::Arrived),
            None => None,
        };
        state.kinematics.targets.extend(target.map(|target| (index, target)));
        bodies.update_sets(index);
    }

    require(
        saved.ignored.is_sorted_by(|earlier, later| earlier < later),
        "the ignored pairs are out of order",
    )?;
    for &[a, b] in &saved.ignored {
        require(a < b, "a body ignores itself").and(bodies.stored(a)).and(bodies.stored(b))?;
        bodies.add_ignored(a, b);
    }
    Ok(())
}

fn load_body(saved: &format::Body, shapes: &[Shape]) -> Result<Body> {
    let shape = shapes
        .get(saved.shape as usize)
        .ok_or_else(|| damaged(format_args!("there is no shape {}", saved.shape)))?;
    let [translation, rotation] =
        [saved.locks, saved.locks >> 3].map(|bits| BVec3::from([1, 2, 4].map(|bit| bits & bit != 0)));
    let mut def = BodyDef::fixed(shape.clone())
        .friction(saved.friction)
        .restitution(saved.restitution)
        .damping(saved.damping[0], saved.damping[1])
        .gravity_scale(saved.gravity_scale)
        .layers(saved.layers, saved.mask)
        .sensor(saved.is_sensor)
        .can_sleep(saved.can_sleep)
        .ccd(saved.has_ccd)
        .locks(Locks { translation, rotation })
        .user_data(saved.user_data);
    if saved.has_own_center {
        def = def.local_center_of_mass(saved.center);
    }
    let mut body = def.build()?;
    (body.serial, body.mode, body.enabled) = (saved.serial, saved.mode, saved.is_enabled);
    if body.is_dynamic() || saved.mass != 0.0 {
        body.mass = check::mass(saved.mass)?;
    }
    if let Some(saved) = &saved.surface {
        let surface = load_surface(saved, shape)?;
        body.change_surface(|plain| *plain = surface);
    }
    if saved.radii.is_some() || body.has_part_filters() {
        let is_valid = |radii: Vec3| radii.is_finite() && radii.min_element() > 0.0;
        in_range(saved.radii.is_none_or(is_valid), "the inertia of a body")?;
        body.set_inertia(saved.radii);
    }

    // A speed that was clamped may be a rounding error over its limit.
    let is_slow = saved.velocity.length() <= 1.01 * MAX_SPEED
        && saved.angular_velocity.length() <= 1.01 * MAX_ANGULAR_SPEED;
    in_range(is_slow && saved.rest_time >= 0.0 && is_arm(saved.center), "the motion of a body")?;
    (body.pose, body.rest_time) = (load_pose(saved.pose)?, saved.rest_time);
    body.set_velocities(saved.velocity, saved.angular_velocity);
    if let Some(&loads @ [force, torque, constant_force, constant_torque]) = saved.loads.as_deref() {
        loads.into_iter().try_for_each(|load| check::load("a force", load).map(drop))?;
        body.loads = Some(Box::new(AppliedLoads {
            force,
            torque,
            constant_force,
            constant_torque,
            riders: Vec::new(),
        }));
    }
    Ok(body)
}

/// Without its hook.
fn load_surface(saved: &format::Surface, shape: &Shape) -> Result<SurfaceSettings> {
    in_range(saved.one_way.is_none_or(is_unit), "the direction of a one-way surface")?;
    let (mut table, mut last_end) = (PartTable::default(), 0);
    for &format::Parts { first, end, settings } in &saved.parts {
        in_range(
            std::mem::replace(&mut last_end, end) <= first && first < end && end <= shape.part_count(),
            "a run of parts",
        )?;
        table.check_room(&(first..end), &settings.checked()?)?;
        table.set(first..end, settings);
    }
    Ok(SurfaceSettings {
        rolling_resistance: check::rolling_resistance(saved.rolling_resistance)?,
        velocity: check::velocity(saved.velocity)?,
        one_way: saved.one_way,
        friction_rule: saved.friction_rule.map(|rule| rule.0),
        restitution_rule: saved.restitution_rule.map(|rule| rule.0),
        hook: None,
        parts: (!table.is_empty()).then(|| Arc::new(table)),
        fluid: saved
            .fluid
            .map(|(density, drag, current)| Fluid { density, drag, current }.checked())
            .transpose()?,
    })
}

/// It also checks that no other static body moves.
#[allow(clippy::disallowed_methods, reason = "the order of the checks does not matter")]
pub(super) fn load_attachments(saved: &[format::Attachment], state: &mut State) -> Result<()> {
    let (bodies, kinematics) = (&mut state.stores.bodies, &mut state.kinematics);
    for &format::Attachment { child, parent, pose, target } in saved {
        let (body, attachments) =
            (bodies.stored(parent).and(bodies.stored(child))?, &mut kinematics.attachments);
        let is_nested = [child, parent].iter().any(|&it| attachments.get(it).is_some())
            || !attachments.children(child).is_empty();
        require(child != parent && !is_nested, "attachments are nested")?;
        require(!body.is_dynamic() && body.character.is_none(), "a dynamic body or a character is attached")?;
        attachments.insert(child, parent, load_pose(pose)?);
        if let Some(target) = target {
            attachments.set_target(child, load_pose(target)?);
        }
        if !body.sensor {
            bodies.count_joint(child, parent, true);
        }
        let mode = std::mem::replace(&mut bodies.all[child].mode, BodyMode::Kinematic);
        bodies.attached_statics.set(child, mode == BodyMode::Static);
        bodies.update_sets(child);
    }
    for (index, body) in bodies.all.iter() {
        let moves =
            bodies.awake.contains(index) || (body.velocity, body.angular_velocity) != Default::default();
        require(body.mode != BodyMode::Static || !moves, "a static body moves")?;
    }
    require(
        kinematics.targets.keys().all(|&body| bodies.kinematic.contains(body)),
        "a body that is not kinematic has a move",
    )
}

/// Keeps the origin and the anchors of each body in place, if its shape gives another centre of mass than in the release that saved it.
pub(super) fn follow_centers(saved: &Slots<format::Body>, State { stores, kinematics, .. }: &mut State) {
    let shifts = stores
        .bodies
        .all
        .iter()
        .zip(&saved.items)
        .map(|((index, body), saved)| (index, body.local_center() - saved.center));
    let shifts: Vec<_> = shifts.filter(|(_, shift)| *shift != Vec3::ZERO).collect();
    for &(index, shift) in &shifts {
        let pose = &mut stores.bodies.all[index].pose;
        pose.position = pose.point(shift);
        kinematics.recentre(index, shift);
        stores.joints.change_all(index, |joint| {
            joint.recentre(index, shift);
            joint.measure(&stores.bodies);
        });
    }
}
