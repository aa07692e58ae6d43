//! The list of families.

mod bounces;
pub mod cars;
mod characters;
mod containers;
mod crushes;
mod gears;
pub mod hands;
mod heaps;
mod impacts;
pub mod joints;
mod loads;
mod meshes;
mod rebounds;
mod rolling;
pub mod servos;
mod stacks;
mod sweeps;

use super::trial::{Setup, Trial};

/// Something that not every engine has.
#[derive(Clone, Copy, PartialEq)]
pub enum Feature {
    /// A drive that takes a body to a pose with limited force, and brakes in time.
    Targets,
    /// A character controller whose weight rests on dynamic bodies.
    CharacterWeight,
    /// Triangle meshes on dynamic and kinematic bodies, which collide with every shape.
    MovingMeshes,
    /// Ready-made vehicles.
    Vehicles,
}

impl Feature {
    pub const ALL: &[Self] = &[Self::Targets, Self::CharacterWeight, Self::MovingMeshes, Self::Vehicles];
}

pub struct Family {
    pub name: &'static str,
    /// What an engine must do, in a line.
    pub claim: &'static str,
    pub needs: Option<Feature>,
    member: fn(&mut Trial),
}

impl Family {
    const fn new(name: &'static str, member: fn(&mut Trial), claim: &'static str) -> Self {
        Self { name, claim, needs: None, member }
    }

    const fn needs(self, feature: Feature) -> Self {
        Self { needs: Some(feature), ..self }
    }

    /// Draws the member of `seed`, and runs it.
    pub fn run(&self, seed: u32, setup: Setup) -> Trial {
        let mut trial = Trial::new(self.name, seed, setup);
        (self.member)(&mut trial);
        trial
    }
}

pub fn family(name: &str) -> Option<&'static Family> {
    FAMILIES.iter().find(|family| family.name == name)
}

#[rustfmt::skip]
pub const FAMILIES: &[Family] = &[
    Family::new("tower", stacks::tower, "up to 40 cubes stand, within 1% of their height"),
    Family::new("coins", stacks::coins, "up to 25 coins stand, within 1% of their height"),
    Family::new("cards", stacks::cards, "a deck of up to 52 cards is within 1% of its height"),
    Family::new("jenga", stacks::jenga, "up to 18 layers of three blocks stand, within 1% of their height"),
    Family::new("column", stacks::column, "30 to 60 aligned boxes are within 0.5% of their height"),
    Family::new("wall", stacks::wall, "a wall of up to 40 courses, one brick thick, stands within 1% of its height"),
    Family::new("load", loads::load, "a load sinks a crate by under 2%"),
    Family::new("heap", loads::heap, "the same among up to 2,000 crates"),
    Family::new("bystander", loads::bystander, "a body that is added and removed changes nothing"),
    Family::new("drop", bounces::drop, "with restitution 0, a body lands and does not hop"),
    Family::new("landing", bounces::landing, "the same on a lighter body"),
    Family::new("bounce", bounces::bounce, "a ball rebounds to e² of its height, and gains no energy"),
    Family::new("rattle", bounces::rattle, "bodies that bounce in a box gain no energy, and stay inside"),
    Family::new("cradle", impacts::cradle, "in Newton's cradle the last ball alone leaves"),
    Family::new("pool", impacts::pool, "a break scatters the pack, keeps momentum and symmetry, and gains no energy"),
    Family::new("bullet", sweeps::bullet, "a bullet does not pass through a wall"),
    Family::new("slide", sweeps::slide, "a box does not catch on the internal edges of a floor"),
    Family::new("container", containers::container, "nothing leaves a shut static, kinematic or dynamic box, at up to 300 m/s"),
    Family::new("corner", rebounds::corner, "a ball that hits two or three walls in a step leaves as at 2,000 steps a second"),
    Family::new("ricochet", rebounds::ricochet, "a bullet that rebounds into a body hands over its momentum in that step"),
    Family::new("hill", rolling::hill, "a body on a faceted hill loses at most 3% more energy than at 2,000 steps a second"),
    Family::new("putt", rolling::putt, "a ball drops into a gap, or crosses it, as at 2,000 steps a second"),
    Family::new("gears", gears::gears, "toothed wheels keep their ratio at up to 1,200 rpm"),
    Family::new("meshes", meshes::meshes, "dynamic meshes and compounds land on each other, and rest touching").needs(Feature::MovingMeshes),
    Family::new("crush", crushes::crush, "a crushed body does not pass through a thin floor"),
    Family::new("beads", heaps::beads, "a heap of balls settles to the same relative height at any size, and sleeps"),
    Family::new("barrels", heaps::barrels, "up to 150 cylinders, capsules or balls in a bin fall asleep"),
    Family::new("coast", rolling::coast, "sleep stops neither a ball on a slight slope nor a slow drift"),
    Family::new("beam", joints::beam, "a welded cantilever dips by under 1%"),
    Family::new("chain", joints::chain, "a loaded chain of up to 600 links stretches by under 1%"),
    Family::new("swing", joints::swing, "a swinging chain stretches by under 1%, and gains no energy"),
    Family::new("rotor", joints::rotor, "a blade on a hinge, or a ball on an arm, keeps its speed"),
    Family::new("hub", joints::hub, "2 to 100 joints on one body stay closed"),
    Family::new("springs", servos::springs, "2 to 100 servos on one body each sag by g/(2πf)²"),
    Family::new("strut", servos::strut, "a load on a servo on a light foot sags by g/(2πf)²"),
    Family::new("hoist", servos::hoist, "a servo with a welded or hanging load sags by g/(2πf)²"),
    Family::new("suspension", cars::suspension, "a car on four servos sags by g/(2πf)²"),
    Family::new("car", cars::car, "a car drives straight at its motors' speed, with closed joints"),
    Family::new("steering", cars::steering, "servos steer the wheels of a loaded car"),
    Family::new("hand", hands::hand, "a hand holds or lifts the crate that it is welded to").needs(Feature::Targets),
    Family::new("sword", hands::sword, "a hand lowers a sword to level, with no overshoot").needs(Feature::Targets),
    Family::new("press", hands::press, "a hand sinks under 5% into a block that it presses").needs(Feature::Targets),
    Family::new("bridge", characters::bridge, "a plank bridge under a still character rests, and sleeps").needs(Feature::CharacterWeight),
    Family::new("rubble", characters::rubble, "loose bricks under a character sleep").needs(Feature::CharacterWeight),
];
