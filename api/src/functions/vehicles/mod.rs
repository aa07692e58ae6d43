//! Cars, tracked vehicles and motorcycles.
//!
//! A vehicle is a dynamic body, its *chassis*, on wheels. It faces the body's +Z. Its springs, engine and brakes follow from the chassis' mass
//! and the size of the wheels, so this is all that a car needs:
//!
//! ```
//! use b3d_api::*;
//!
//! b3d_init_physics();
//! let (road, body) = (b3d_create_pivot(), b3d_create_pivot());
//! b3d_set_position(road, 0.0, -0.5, 0.0);
//! b3d_create_physics_body(road, BODY_BOX, 0.0, 400.0, 1.0, 400.0);
//! b3d_set_position(body, 0.0, 0.65, 0.0);
//! let car = b3d_create_vehicle(b3d_create_physics_body(body, BODY_BOX, 1200.0, 1.8, 0.6, 4.0));
//! for (x, z) in [(-0.8, 1.3), (0.8, 1.3), (-0.8, -1.3), (0.8, -1.3)] {
//!     let wheel = b3d_create_pivot();
//!     b3d_set_position(wheel, x, 0.35, z);
//!     b3d_add_vehicle_wheel(car, wheel, 0.35, if z > 0.0 { WHEEL_STEERED } else { WHEEL_DRIVEN });
//! }
//! b3d_drive_vehicle(car, 1.0, 0.0, 0.0, 0.0);
//! for _ in 0..300 {
//!     b3d_step_physics();
//! }
//! assert!(b3d_get_vehicle_speed(car) > 15.0);
//! ```

mod access;
mod creation;
mod driving;
mod settings;
mod wheels;

pub use self::creation::*;
pub use self::driving::*;
pub use self::settings::*;
pub use self::wheels::*;
