//! The solver on its own: a character walks through a swing door, and a ball knocks a stack over. The
//! world is then rolled back and played again.

use b3d_physics::{BodyDef, BodyId, CharacterShape, JointDef, JointId, Motor, Result, Shape, Vec3, World};

/// The length of a step (s).
const DT: f32 = 1.0 / 60.0;

fn main() -> Result<()> {
    let mut world = World::new();
    world.add_body(BodyDef::fixed(Shape::cuboid([40.0, 1.0, 40.0])?).position([0.0, -0.5, 0.0]))?;
    let top_crate = add_stack(&mut world)?;
    let hinge = add_door(&mut world)?;
    let hero = world.add_character(CharacterShape::Capsule { radius: 0.3, height: 1.8 }, [0.2, 0.0, -2.0])?;
    let ball = world.add_body(BodyDef::dynamic(Shape::sphere(0.3)?, 20.0).position([5.0, 0.8, -4.0]))?;

    // A query sees a body as soon as it is added.
    let hit = world.ray_cast([5.0, 10.0, 0.0], [0.0, -20.0, 0.0], |body| body.is_dynamic())?;
    let hit = hit.expect("the stack is under the ray");
    println!("A ray finds the top of the stack at a height of {:.2} m.", hit.point.y);
    assert_eq!(hit.body, top_crate);

    let start = world.save();
    play(&mut world, hero, ball)?;
    let hardest = world.take_events().filter(|event| event.began && [event.a, event.b].contains(&ball));
    let hardest = hardest.map(|event| event.speed).max_by(f32::total_cmp).unwrap_or(0.0);
    let (fallen_to, angle) = (world.body(top_crate)?.position().y, world.joint(hinge)?.position()?);
    let feet = world.character(hero)?.position();
    println!("The ball struck at {hardest:.1} m/s, and the top crate now lies at {fallen_to:.2} m.");
    println!("The character has walked to {feet:.2}, and left the door at {:.0}°.", angle.to_degrees());
    assert!(fallen_to < 1.0 && feet.z > 1.0 && angle.abs() > 1.0);

    // The same calls from the same state give the same bits.
    let first_time = world.checksum();
    world.restore(&start);
    play(&mut world, hero, ball)?;
    println!("The checksum is {first_time:016x}, and after a rollback {:016x}.", world.checksum());
    assert_eq!(world.checksum(), first_time);
    Ok(())
}

/// Adds four crates, one on another, and returns the top one.
fn add_stack(world: &mut World) -> Result<BodyId> {
    let def = BodyDef::dynamic(Shape::cuboid([0.5; 3])?, 5.0).friction(0.6);
    for height in [0.25, 0.75, 1.25] {
        world.add_body(def.clone().position([5.0, height, 0.0]))?;
    }
    world.add_body(def.position([5.0, 1.75, 0.0]))
}

/// Adds a door that is hinged to the world, and returns the hinge.
fn add_door(world: &mut World) -> Result<JointId> {
    let door = BodyDef::dynamic(Shape::cuboid([1.0, 2.0, 0.05])?, 15.0).position([0.0, 1.05, 0.0]);
    let door = world.add_body(door)?;
    let hinge = world.add_joint(JointDef::hinge(None, door, [-0.5, 1.05, 0.0], Vec3::Y))?;
    let mut joint = world.joint_mut(hinge)?;
    joint.set_limits(-2.0, 2.0)?;
    // A motor that seeks no speed is friction.
    joint.set_motor(Motor::new(0.0, 10.0))?;
    Ok(hinge)
}

/// Throws the ball, sets the character walking, and steps for three seconds.
fn play(world: &mut World, hero: BodyId, ball: BodyId) -> Result<()> {
    world.body_mut(ball)?.apply_impulse([0.0, 20.0, 300.0])?;
    world.character_mut(hero)?.walk([0.0, 0.0, 1.5])?;
    (0..180).try_for_each(|_| world.step(DT))
}
