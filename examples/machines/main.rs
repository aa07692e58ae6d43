//! A small factory. Gears drive a belt, whose parcels weigh down a pulley until a blast clears the tray. Marbles hop along drums
//! on springs, and a cradle clicks.
//!
//! A click sets off a blast, Up and Down change the motor's speed, T slows time, and Space starts again.

mod blast;
mod conveyor;
mod cradle;
mod drums;
mod fittings;
mod hoist;

use b3d_api::*;
use common::props::*;

use crate::blast::Blast;
use crate::conveyor::Conveyor;
use crate::cradle::Cradle;
use crate::drums::Drums;
use crate::hoist::Hoist;

fn main() -> Result<(), Error> {
    b3d_set_window_title("Machines");
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
    b3d_init_physics();
    let mut hud =
        common::Hud::new(&["Click: blast", "Up, Down: motor", "Hold T: slow motion", "Space: start again"]);
    let mut factory = Factory::new();
    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        if b3d_key_hit(KEY_SPACE) {
            b3d_clear_world();
            factory = Factory::new();
        }
        b3d_set_time_scale(if b3d_key_down(KEY_T) { 0.2 } else { 1.0 });
        factory.update();
        b3d_advance_world();
        factory.follow_bodies();
        hud.finish_frame();
    }
    println!("The hoist was cleared {} times", factory.hoist.loads);
    println!("{} of {} marbles reached the bin", factory.drums.caught, factory.drums.finished);
    b3d_end();
    Ok(())
}

struct Factory {
    camera: Entity,
    conveyor: Conveyor,
    hoist: Hoist,
    drums: Drums,
    cradle: Cradle,
    blast: Blast,
}

impl Factory {
    fn new() -> Self {
        let camera = outdoors(16.0, 0.0, [150.0, 176.0, 190.0]);
        place(camera, [0.4, 7.0, -13.2]);
        b3d_set_rotation(camera, 18.5, 4.0, 0.0);
        b3d_set_camera_fov(camera, 36.0);
        Self {
            camera,
            conveyor: Conveyor::new(Vec3::new(-8.0, 0.6, 2.5), Vec3::new(0.6, 4.0, 2.5)),
            hoist: Hoist::new(Vec3::new(1.95, 3.0, 2.5)),
            drums: Drums::new(Vec3::new(-6.6, 2.7, -1.5)),
            cradle: Cradle::new(Vec3::new(3.7, 1.9, -2.0)),
            blast: Blast::new(),
        }
    }

    fn update(&mut self) {
        self.conveyor.update(common::key_axis(KEY_DOWN, KEY_UP));
        self.drums.update();
        self.blast.update();
        if let Some(center) = self.hoist.update() {
            self.blast.set_off(center, conveyor::PARCEL_LAYER);
        }
        if b3d_mouse_hit(MOUSE_LEFT)
            && let Some(hit) = b3d_camera_pick(self.camera, b3d_mouse_x(), b3d_mouse_y())
        {
            self.blast.set_off(hit.point + 0.05 * hit.normal, u32::MAX);
        }
    }

    /// Ropes and coils have no bodies, and are fitted to those that they join.
    fn follow_bodies(&self) {
        self.hoist.follow_bodies();
        self.drums.follow_bodies();
        self.cradle.follow_bodies();
    }
}
