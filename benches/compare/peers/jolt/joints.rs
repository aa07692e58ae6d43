//! Jolt's constraints, whose settings are in world space by default.

use std::collections::HashMap;

use glam::Vec3;
use oxijolt_sys::*;

use super::{output, vector};
use crate::scenes::{Joint, JointType, SceneDef, Servo};

/// Stops joined bodies from colliding, which a constraint does not do by itself.
pub struct Filter {
    table: *mut JPH_GroupFilterTable,
    /// For each body of the scene that needs one, its row of the table.
    rows: HashMap<usize, u32>,
}

impl Filter {
    pub fn new(scene: &SceneDef) -> Self {
        let pairs = scene.joints.iter().map(|joint| joint.bodies);
        let pairs = pairs.filter(|pair| pair.iter().all(|&body| !scene.bodies[body].ghost));
        let mut rows = HashMap::new();
        for body in pairs.clone().flatten() {
            let next = rows.len() as u32;
            rows.entry(body).or_insert(next);
        }
        // SAFETY: the rows are within the table, and a joint's two differ.
        let table = unsafe {
            let table = JPH_GroupFilterTable_Create(rows.len() as u32);
            pairs.for_each(|[a, b]| JPH_GroupFilterTable_DisableCollision(table, rows[&a], rows[&b]));
            table
        };
        Self { table, rows }
    }

    pub fn group(&self, body: usize) -> Option<JPH_CollisionGroup> {
        Some(JPH_CollisionGroup {
            groupFilter: self.table.cast(),
            groupID: 0,
            subGroupID: *self.rows.get(&body)?,
        })
    }
}

impl Drop for Filter {
    fn drop(&mut self) {
        // SAFETY: this gives up the reference that making the table returned. Each body in a group has its own.
        unsafe { JPH_GroupFilter_Destroy(self.table.cast()) }
    }
}

fn set_spring(motor: &mut JPH_MotorSettings, hertz: f32) {
    motor.springSettings = JPH_SpringSettings {
        mode: JPH_SpringMode_FrequencyAndDamping,
        frequencyOrStiffness: hertz,
        damping: 1.0,
    };
}

fn limit_torque(motor: &mut JPH_MotorSettings, max_torque: f32) {
    (motor.minTorqueLimit, motor.maxTorqueLimit) = (-max_torque, max_torque);
}

pub fn add(system: *mut JPH_PhysicsSystem, joint: &Joint, [a, b]: [*mut JPH_Body; 2]) {
    let anchors = [vector(joint.anchor); 2];
    let both = |axis: Vec3| [vector(axis); 2];
    // SAFETY: the system and the bodies are live, and the settings are plain structures that start from Jolt's defaults.
    // Each kind of constraint derives from its base alone, so the casts keep the address. The system keeps its own reference.
    unsafe {
        let hinge = |axis: Vec3| {
            let mut settings = output(|settings| JPH_HingeConstraintSettings_Init(settings));
            [settings.point1, settings.point2] = anchors;
            [settings.hingeAxis1, settings.hingeAxis2] = both(axis);
            [settings.normalAxis1, settings.normalAxis2] = both(axis.any_orthonormal_vector());
            settings
        };
        let constraint: *mut JPH_Constraint = match joint.joint_type {
            JointType::Pin => {
                let mut settings = output(|settings| JPH_PointConstraintSettings_Init(settings));
                [settings.point1, settings.point2] = anchors;
                JPH_PointConstraint_Create(&settings, a, b).cast()
            }
            JointType::Hinge { low, high } => {
                let settings =
                    JPH_HingeConstraintSettings { limitsMin: low, limitsMax: high, ..hinge(Vec3::Z) };
                JPH_HingeConstraint_Create(&settings, a, b).cast()
            }
            JointType::Cone { swing, twist } => {
                let mut settings = output(|settings| JPH_SwingTwistConstraintSettings_Init(settings));
                [settings.position1, settings.position2] = anchors;
                [settings.twistAxis1, settings.twistAxis2] = both(Vec3::Y);
                [settings.planeAxis1, settings.planeAxis2] = both(Vec3::X);
                (settings.normalHalfConeAngle, settings.planeHalfConeAngle) = (swing, swing);
                (settings.twistMinAngle, settings.twistMaxAngle) = (-twist, twist);
                JPH_SwingTwistConstraint_Create(&settings, a, b).cast()
            }
            JointType::Weld => {
                let mut settings = output(|settings| JPH_FixedConstraintSettings_Init(settings));
                [settings.point1, settings.point2] = anchors;
                JPH_FixedConstraint_Create(&settings, a, b).cast()
            }
            JointType::Axle { axis, servo: None } => JPH_HingeConstraint_Create(&hinge(axis), a, b).cast(),
            JointType::Axle { axis, servo: Some(Servo { target, hertz, max_torque }) } => {
                let mut settings = hinge(axis);
                set_spring(&mut settings.motorSettings, hertz);
                limit_torque(&mut settings.motorSettings, max_torque);
                let made = JPH_HingeConstraint_Create(&settings, a, b);
                JPH_HingeConstraint_SetMotorState(made, JPH_MotorState_Position);
                JPH_HingeConstraint_SetTargetAngle(made, target);
                made.cast()
            }
            JointType::Motor { speed, max_torque } => {
                let mut settings = hinge(Vec3::Z);
                limit_torque(&mut settings.motorSettings, max_torque);
                let made = JPH_HingeConstraint_Create(&settings, a, b);
                JPH_HingeConstraint_SetMotorState(made, JPH_MotorState_Velocity);
                JPH_HingeConstraint_SetTargetAngularVelocity(made, speed);
                made.cast()
            }
            JointType::Slider { hertz } => {
                let mut settings = output(|settings| JPH_SliderConstraintSettings_Init(settings));
                [settings.point1, settings.point2] = anchors;
                [settings.sliderAxis1, settings.sliderAxis2] = both(Vec3::Y);
                [settings.normalAxis1, settings.normalAxis2] = both(Vec3::X);
                set_spring(&mut settings.motorSettings, hertz);
                let made = JPH_SliderConstraint_Create(&settings, a, b);
                JPH_SliderConstraint_SetMotorState(made, JPH_MotorState_Position);
                made.cast()
            }
            JointType::Wheel { hertz, travel, speed, max_torque } => {
                let (lift, axle) =
                    (JPH_SixDOFConstraintAxis_TranslationY, JPH_SixDOFConstraintAxis_RotationX);
                let mut settings = output(|settings| JPH_SixDOFConstraintSettings_Init(settings));
                [settings.position1, settings.position2] = anchors;
                // Only the twist axis, X, can turn without end.
                [settings.axisX1, settings.axisX2] = both(Vec3::Z);
                [settings.axisY1, settings.axisY2] = both(Vec3::Y);
                (0..6).for_each(|axis| JPH_SixDOFConstraintSettings_MakeFixedAxis(&mut settings, axis));
                JPH_SixDOFConstraintSettings_SetLimitedAxis(&mut settings, lift, -travel, travel);
                JPH_SixDOFConstraintSettings_MakeFreeAxis(&mut settings, axle);
                set_spring(&mut settings.motorSettings[lift as usize], hertz);
                limit_torque(&mut settings.motorSettings[axle as usize], max_torque);
                let made = JPH_SixDOFConstraint_Create(&settings, a, b);
                JPH_SixDOFConstraint_SetMotorState(made, lift, JPH_MotorState_Position);
                JPH_SixDOFConstraint_SetMotorState(made, axle, JPH_MotorState_Velocity);
                JPH_SixDOFConstraint_SetTargetAngularVelocityCS(made, &mut vector(speed * Vec3::X));
                made.cast()
            }
        };
        JPH_PhysicsSystem_AddConstraint(system, constraint);
        JPH_Constraint_Destroy(constraint);
    }
}
