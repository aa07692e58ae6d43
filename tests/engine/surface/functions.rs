//! The family and the signature of every function.
//!
//! `U`, `V` and `W` each stand for any `impl Into<Vec3>`, `Q` for any `impl Into<Quat>`, and `P` for any
//! `impl AsRef<Path>`. The names of the arguments count too, because errors give them.

use std::path::{Path, PathBuf};

use b3d_api::*;

macro_rules! functions {
    ($($family:ident { $($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)* })*) => {
        pub const FAMILIES: &[&str] = &[$(stringify!($family)),*];

        /// Each function's name, and those of its arguments.
        pub const FUNCTIONS: &[(&str, &[&str])] =
            &[$($((stringify!($name), &[$(stringify!($argument)),*]),)*)*];

        const fn coerce<U: Into<Vec3>, V: Into<Vec3>, W: Into<Vec3>, Q: Into<Quat>, P: AsRef<Path>>() {
            $($(let _: [fn($($type),*) $(-> $result)?; 2] = [$name, functions::$family::$name];)*)*
        }
    };
}

type Array = [f32; 3];
type Vector = nalgebra::Vector3<f32>;

const _: [fn(); 3] = [
    coerce::<Array, Vec3, Vector, Quat, &str>,
    coerce::<Vec3, Vector, Array, nalgebra::UnitQuaternion<f32>, PathBuf>,
    coerce::<Vector, Array, Vec3, Quat, &Path>,
];

functions! {
    billboards {
        b3d_create_billboard(texture: Texture, mode: i32) -> Entity;
        b3d_set_billboard_mode(billboard: Entity, mode: i32);
        b3d_get_billboard_mode(billboard: Entity) -> i32;
    }
    bodies {
        b3d_create_physics_body(
            entity: Entity, shape: i32, mass: f32, width: f32, height: f32, depth: f32
        ) -> Body;
        b3d_add_physics_body_shape(body: Body, shape: i32, size: U, position: V, angles: W) -> bool;
        b3d_free_physics_body(body: Body);
        b3d_physics_body_exists(body: Body) -> bool;
        b3d_get_entity_body(entity: Entity) -> Body;
        b3d_get_physics_body_entity(body: Body) -> Entity;
        b3d_set_physics_body_mode(body: Body, mode: i32);
        b3d_get_physics_body_mode(body: Body) -> i32;
        b3d_set_physics_body_mass(body: Body, mass: f32);
        b3d_get_physics_body_mass(body: Body) -> f32;
        b3d_set_physics_body_center_of_mass(body: Body, x: f32, y: f32, z: f32);
        b3d_get_physics_body_center_of_mass(body: Body) -> Vec3;
        b3d_set_physics_body_inertia(body: Body, x: f32, y: f32, z: f32);
        b3d_get_physics_body_inertia(body: Body) -> Vec3;
        b3d_get_physics_body_velocity_at(body: Body, point: U) -> Vec3;
        b3d_sleep_physics_body(body: Body);
        b3d_wake_physics_body(body: Body);
        b3d_set_physics_body_locks(body: Body, locks: u32);
        b3d_get_physics_body_locks(body: Body) -> u32;
        b3d_set_physics_body_position(body: Body, x: f32, y: f32, z: f32);
        b3d_get_physics_body_position(body: Body) -> Vec3;
        b3d_set_physics_body_rotation(body: Body, pitch: f32, yaw: f32, roll: f32);
        b3d_get_physics_body_rotation(body: Body) -> Vec3;
        b3d_set_physics_body_velocity(body: Body, x: f32, y: f32, z: f32);
        b3d_get_physics_body_velocity(body: Body) -> Vec3;
        b3d_set_physics_body_angular_velocity(body: Body, x: f32, y: f32, z: f32);
        b3d_get_physics_body_angular_velocity(body: Body) -> Vec3;
        b3d_is_physics_body_sleeping(body: Body) -> bool;
        b3d_set_physics_body_friction(body: Body, friction: f32);
        b3d_get_physics_body_friction(body: Body) -> f32;
        b3d_set_physics_body_restitution(body: Body, restitution: f32);
        b3d_get_physics_body_restitution(body: Body) -> f32;
        b3d_set_physics_body_damping(body: Body, linear: f32, angular: f32);
        b3d_get_physics_body_damping(body: Body) -> (f32, f32);
        b3d_set_physics_body_gravity_scale(body: Body, scale: f32);
        b3d_get_physics_body_gravity_scale(body: Body) -> f32;
        b3d_set_physics_body_can_sleep(body: Body, can: bool);
        b3d_get_physics_body_can_sleep(body: Body) -> bool;
        b3d_set_physics_body_material(body: Body, tag: i32);
        b3d_get_physics_body_material(body: Body) -> i32;
        b3d_set_physics_body_ccd(body: Body, on: bool);
        b3d_get_physics_body_ccd(body: Body) -> bool;
        b3d_set_physics_body_enabled(body: Body, enabled: bool);
        b3d_get_physics_body_enabled(body: Body) -> bool;
        b3d_set_physics_body_sensor(body: Body, sensor: bool);
        b3d_get_physics_body_sensor(body: Body) -> bool;
        b3d_set_physics_body_layers(body: Body, layers: u32, mask: u32);
        b3d_get_physics_body_layers(body: Body) -> (u32, u32);
        b3d_ignore_collision(a: Entity, b: Entity, ignore: bool);
        b3d_is_collision_ignored(a: Entity, b: Entity) -> bool;
        b3d_apply_physics_force(body: Body, x: f32, y: f32, z: f32);
        b3d_apply_physics_torque(body: Body, x: f32, y: f32, z: f32);
        b3d_apply_physics_impulse(body: Body, x: f32, y: f32, z: f32);
        b3d_apply_physics_impulse_at(body: Body, impulse: U, point: V);
        b3d_apply_physics_force_at(body: Body, force: U, point: V);
        b3d_set_physics_body_constant_force(body: Body, x: f32, y: f32, z: f32);
        b3d_get_physics_body_constant_force(body: Body) -> Vec3;
        b3d_set_physics_body_constant_torque(body: Body, x: f32, y: f32, z: f32);
        b3d_get_physics_body_constant_torque(body: Body) -> Vec3;
        b3d_set_physics_body_target(body: Body, position: U, orientation: Q, max_force: f32, max_torque: f32);
        b3d_get_physics_body_target(body: Body) -> Option<(Vec3, Quat, f32, f32)>;
        b3d_set_physics_body_target_velocity(body: Body, linear: U, angular: V);
        b3d_get_physics_body_target_velocity(body: Body) -> (Vec3, Vec3);
        b3d_clear_physics_body_target(body: Body);
        b3d_add_physics_body_hull(body: Body, points: &[Vec3]) -> bool;
        b3d_add_physics_body_hulls(body: Body, mesh: Entity, max_hulls: i32) -> i32;
        b3d_count_physics_parts(body: Body) -> i32;
        b3d_set_physics_part_pose(body: Body, part: i32, position: U, angles: V);
        b3d_get_physics_part_pose(body: Body, part: i32) -> (Vec3, Vec3);
        b3d_remove_physics_part(body: Body, part: i32);
        b3d_get_physics_body_shape(body: Body) -> i32;
        b3d_apply_physics_force_vec(body: Body, force: U);
        b3d_apply_physics_torque_vec(body: Body, torque: U);
        b3d_apply_physics_impulse_vec(body: Body, impulse: U);
        b3d_explode(center: U, radius: f32, impulse: f32, mask: u32, wall_mask: u32) -> Vec<(Entity, Vec3)>;
        b3d_set_physics_part_friction(body: Body, part: i32, friction: f32);
        b3d_get_physics_part_friction(body: Body, part: i32) -> f32;
        b3d_set_physics_part_restitution(body: Body, part: i32, restitution: f32);
        b3d_get_physics_part_restitution(body: Body, part: i32) -> f32;
        b3d_set_physics_part_material(body: Body, part: i32, tag: i32);
        b3d_get_physics_part_material(body: Body, part: i32) -> i32;
        b3d_set_physics_part_layers(body: Body, part: i32, layers: u32, mask: u32);
        b3d_get_physics_part_layers(body: Body, part: i32) -> (u32, u32);
        b3d_set_physics_part_sensor(body: Body, part: i32, sensor: bool);
        b3d_get_physics_part_sensor(body: Body, part: i32) -> bool;
        b3d_clear_physics_part_settings(body: Body, part: i32);
        b3d_copy_physics_part_settings(body: Body, part: i32, first: i32, count: i32);
        b3d_set_physics_body_position_vec(body: Body, position: U);
        b3d_set_physics_body_velocity_vec(body: Body, velocity: U);
        b3d_set_physics_body_angular_velocity_vec(body: Body, velocity: U);
        b3d_set_physics_body_rolling_resistance(body: Body, coefficient: f32);
        b3d_get_physics_body_rolling_resistance(body: Body) -> f32;
        b3d_set_physics_body_surface_velocity(body: Body, x: f32, y: f32, z: f32);
        b3d_get_physics_body_surface_velocity(body: Body) -> Vec3;
        b3d_set_physics_body_fluid(sensor: Body, density: f32, drag: f32);
        b3d_get_physics_body_fluid(body: Body) -> (f32, f32);
        b3d_set_physics_body_current(body: Body, x: f32, y: f32, z: f32);
        b3d_get_physics_body_current(body: Body) -> Vec3;
        b3d_get_physics_body_submerged_volume(body: Body) -> f32;
        b3d_get_character_depth(character: Character) -> f32;
        b3d_fluid_depth(x: f32, y: f32, z: f32) -> f32;
        b3d_set_physics_body_one_way(body: Body, x: f32, y: f32, z: f32);
        b3d_get_physics_body_one_way(body: Body) -> Vec3;
        b3d_set_physics_body_combine(body: Body, friction: i32, restitution: i32);
        b3d_get_physics_body_combine(body: Body) -> (i32, i32);
        b3d_update_physics_body_mesh(body: Body);
    }
    cameras {
        b3d_create_camera() -> Entity;
        b3d_set_camera_fov(camera: Entity, vertical_degrees: f32);
        b3d_get_camera_fov(camera: Entity) -> f32;
        b3d_set_camera_range(camera: Entity, near: f32, far: f32);
        b3d_get_camera_range(camera: Entity) -> (f32, f32);
        b3d_set_camera_fog(camera: Entity, near: f32, far: f32, r: f32, g: f32, b: f32);
        b3d_set_camera_viewport(camera: Entity, x: i32, y: i32, width: i32, height: i32);
        b3d_set_camera_clear_color(camera: Entity, r: f32, g: f32, b: f32);
        b3d_camera_project(camera: Entity, x: f32, y: f32, z: f32) -> Option<(f32, f32)>;
        b3d_set_camera_exposure(camera: Entity, exposure: f32);
        b3d_get_camera_exposure(camera: Entity) -> f32;
        b3d_set_camera_tone_map(camera: Entity, tone_map: i32);
        b3d_get_camera_tone_map(camera: Entity) -> i32;
        b3d_set_camera_ambient_occlusion(camera: Entity, strength: f32, radius: f32);
        b3d_get_camera_ambient_occlusion(camera: Entity) -> (f32, f32);
        b3d_set_camera_orthographic(camera: Entity, height: f32);
        b3d_get_camera_orthographic(camera: Entity) -> f32;
        b3d_set_camera_target(camera: Entity, texture: Texture);
        b3d_clear_camera_target(camera: Entity);
        b3d_set_camera_view_layers(camera: Entity, layers: u32);
        b3d_get_camera_view_layers(camera: Entity) -> u32;
        b3d_set_camera_clear_mode(camera: Entity, color: bool, depth: bool);
        b3d_get_camera_clear_mode(camera: Entity) -> (bool, bool);
        b3d_set_camera_wireframe(camera: Entity, on: bool);
        b3d_get_camera_wireframe(camera: Entity) -> bool;
        b3d_get_camera_target(camera: Entity) -> Texture;
        b3d_set_camera_enabled(camera: Entity, enabled: bool);
        b3d_is_camera_enabled(camera: Entity) -> bool;
        b3d_set_camera_occlusion_culling(camera: Entity, on: bool);
        b3d_is_camera_occlusion_culling(camera: Entity) -> bool;
        b3d_set_camera_level_tolerance(camera: Entity, pixels: f32);
        b3d_get_camera_level_tolerance(camera: Entity) -> f32;
    }
    characters {
        b3d_create_character_controller(entity: Entity, radius: f32, height: f32) -> Character;
        b3d_free_character_controller(character: Character);
        b3d_character_exists(character: Character) -> bool;
        b3d_get_entity_character(entity: Entity) -> Character;
        b3d_get_character_entity(character: Character) -> Entity;
        b3d_set_character_controller_shape(character: Character, shape: i32, radius: f32, height: f32);
        b3d_get_character_controller_shape(character: Character) -> (i32, f32, f32);
        b3d_character_shape_fits(character: Character, shape: i32, radius: f32, height: f32) -> bool;
        b3d_set_character_height(character: Character, height: f32);
        b3d_get_character_height(character: Character) -> f32;
        b3d_move_character(character: Character, x: f32, y: f32, z: f32);
        b3d_get_character_wanted_velocity(character: Character) -> Vec3;
        b3d_character_jump(character: Character, speed: f32);
        b3d_is_character_grounded(character: Character) -> bool;
        b3d_get_character_ground_normal(character: Character) -> Vec3;
        b3d_get_character_ground_velocity(character: Character) -> Vec3;
        b3d_get_character_ground_entity(character: Character) -> Entity;
        b3d_set_character_position(character: Character, x: f32, y: f32, z: f32);
        b3d_get_character_position(character: Character) -> Vec3;
        b3d_set_character_velocity(character: Character, x: f32, y: f32, z: f32);
        b3d_get_character_velocity(character: Character) -> Vec3;
        b3d_apply_character_impulse(character: Character, x: f32, y: f32, z: f32);
        b3d_set_character_wind(character: Character, x: f32, y: f32, z: f32);
        b3d_get_character_wind(character: Character) -> Vec3;
        b3d_set_character_wind_resistance(character: Character, resistance: f32);
        b3d_get_character_wind_resistance(character: Character) -> f32;
        b3d_set_character_custom_force(character: Character, x: f32, y: f32, z: f32);
        b3d_get_character_custom_force(character: Character) -> Vec3;
        b3d_set_character_gravity_scale(character: Character, scale: f32);
        b3d_get_character_gravity_scale(character: Character) -> f32;
        b3d_set_character_mass(character: Character, mass: f32);
        b3d_get_character_mass(character: Character) -> f32;
        b3d_set_character_max_strength(character: Character, force: f32);
        b3d_get_character_max_strength(character: Character) -> f32;
        b3d_set_character_max_slope(character: Character, degrees: f32);
        b3d_get_character_max_slope(character: Character) -> f32;
        b3d_set_character_step_height(character: Character, height: f32);
        b3d_get_character_step_height(character: Character) -> f32;
        b3d_set_character_floor_snap(character: Character, distance: f32);
        b3d_get_character_floor_snap(character: Character) -> f32;
        b3d_set_character_padding(character: Character, padding: f32);
        b3d_get_character_padding(character: Character) -> f32;
        b3d_set_character_recovery_speed(character: Character, fraction: f32);
        b3d_get_character_recovery_speed(character: Character) -> f32;
        b3d_set_character_predictive_distance(character: Character, distance: f32);
        b3d_get_character_predictive_distance(character: Character) -> f32;
        b3d_set_character_back_faces(character: Character, collide: bool);
        b3d_get_character_back_faces(character: Character) -> bool;
        b3d_set_character_layers(character: Character, layers: u32, mask: u32);
        b3d_get_character_layers(character: Character) -> (u32, u32);
        b3d_set_character_enabled(character: Character, enabled: bool);
        b3d_get_character_enabled(character: Character) -> bool;
        b3d_move_character_vec(character: Character, velocity: U);
        b3d_get_character_ground_part(character: Character) -> i32;
        b3d_set_character_position_vec(character: Character, position: U);
        b3d_set_character_velocity_vec(character: Character, velocity: U);
        b3d_set_character_up(character: Character, x: f32, y: f32, z: f32);
        b3d_get_character_up(character: Character) -> Vec3;
    }
    collisions {
        b3d_set_entity_type(entity: Entity, kind: i32);
        b3d_get_entity_type(entity: Entity) -> i32;
        b3d_set_entity_collision_mode(entity: Entity, mode: i32);
        b3d_get_entity_collision_mode(entity: Entity) -> i32;
        b3d_set_entity_radius(entity: Entity, radius: f32);
        b3d_get_entity_radius(entity: Entity) -> f32;
        b3d_set_entity_box(entity: Entity, min: U, max: V);
        b3d_get_entity_box(entity: Entity) -> (Vec3, Vec3);
        b3d_collisions(source: i32, target: i32, method: i32, response: i32);
        b3d_clear_collisions();
        b3d_update_world();
        b3d_reset_entity(entity: Entity);
        b3d_entity_collisions(entity: Entity) -> Vec<Hit>;
        b3d_entity_collided(entity: Entity, kind: i32) -> Entity;
    }
    contacts {
        b3d_contact_events() -> Vec<ContactEvent>;
        b3d_get_contacts(entity: Entity) -> Vec<ContactEvent>;
        b3d_get_contact_points(entity: Entity) -> Vec<ContactPoint>;
    }
    entities {
        b3d_create_pivot() -> Entity;
        b3d_copy_entity(entity: Entity) -> Entity;
        b3d_clone_entity(entity: Entity) -> Entity;
        b3d_free_entity(entity: Entity);
        b3d_entity_exists(entity: Entity) -> bool;
        b3d_set_parent(entity: Entity, parent: Entity);
        b3d_attach_entity(entity: Entity, parent: Entity);
        b3d_align_to_vector(entity: Entity, axis: U, direction: V, rate: f32);
        b3d_entity_forward(entity: Entity) -> Vec3;
        b3d_entity_right(entity: Entity) -> Vec3;
        b3d_entity_up(entity: Entity) -> Vec3;
        b3d_get_parent(entity: Entity) -> Entity;
        b3d_get_children(entity: Entity) -> Vec<Entity>;
        b3d_find_child(entity: Entity, name: &str) -> Entity;
        b3d_set_entity_name(entity: Entity, name: &str);
        b3d_get_entity_name(entity: Entity) -> String;
        b3d_hide_entity(entity: Entity);
        b3d_show_entity(entity: Entity);
        b3d_is_entity_hidden(entity: Entity) -> bool;
        b3d_set_position(entity: Entity, x: f32, y: f32, z: f32);
        b3d_set_rotation(entity: Entity, pitch: f32, yaw: f32, roll: f32);
        b3d_set_scale(entity: Entity, x: f32, y: f32, z: f32);
        b3d_translate_entity(entity: Entity, x: f32, y: f32, z: f32);
        b3d_move_entity(entity: Entity, x: f32, y: f32, z: f32);
        b3d_turn_entity(entity: Entity, pitch: f32, yaw: f32, roll: f32);
        b3d_get_position(entity: Entity) -> Vec3;
        b3d_get_rotation(entity: Entity) -> Vec3;
        b3d_entity_x(entity: Entity) -> f32;
        b3d_entity_y(entity: Entity) -> f32;
        b3d_entity_z(entity: Entity) -> f32;
        b3d_entity_pitch(entity: Entity) -> f32;
        b3d_entity_yaw(entity: Entity) -> f32;
        b3d_entity_roll(entity: Entity) -> f32;
        b3d_get_scale(entity: Entity) -> Vec3;
        b3d_set_world_position(entity: Entity, x: f32, y: f32, z: f32);
        b3d_get_world_position(entity: Entity) -> Vec3;
        b3d_set_world_orientation(entity: Entity, orientation: Q);
        b3d_get_world_orientation(entity: Entity) -> Quat;
        b3d_get_drawn_position(entity: Entity) -> Vec3;
        b3d_get_drawn_orientation(entity: Entity) -> Quat;
        b3d_point_entity(entity: Entity, target: Entity);
        b3d_point_entity_at(entity: Entity, x: f32, y: f32, z: f32);
        b3d_transform_point(x: f32, y: f32, z: f32, from: Entity, to: Entity) -> Vec3;
        b3d_transform_vector(x: f32, y: f32, z: f32, from: Entity, to: Entity) -> Vec3;
        b3d_entity_distance(a: Entity, b: Entity) -> f32;
        b3d_set_world_position_vec(entity: Entity, position: U);
        b3d_point_entity_at_vec(entity: Entity, point: U);
        b3d_set_position_vec(entity: Entity, position: U);
        b3d_set_rotation_vec(entity: Entity, angles: U);
        b3d_set_scale_vec(entity: Entity, scale: U);
        b3d_translate_entity_vec(entity: Entity, offset: U);
        b3d_move_entity_vec(entity: Entity, offset: U);
        b3d_get_entity_property(entity: Entity, name: &str) -> Option<String>;
        b3d_get_entity_property_number(entity: Entity, name: &str) -> Option<f32>;
        b3d_set_entity_property(entity: Entity, name: &str, value: &str);
        b3d_entity_property_names(entity: Entity) -> Vec<String>;
        b3d_find_children_with_property(entity: Entity, name: &str) -> Vec<Entity>;
    }
    files {
        b3d_mount_file(path: P, bytes: &[u8]);
        b3d_unmount_file(path: P);
        b3d_is_file_mounted(path: P) -> bool;
        b3d_preload_mesh(path: P);
        b3d_preload_anim_mesh(path: P);
        b3d_preload_texture(path: P, flags: i32);
        b3d_loading_progress() -> f32;
        b3d_cancel_loading();
    }
    frame {
        b3d_running() -> bool;
        b3d_render_world();
        b3d_advance_world();
        b3d_draw_world();
        b3d_flip();
        b3d_delta_time() -> f32;
        b3d_set_frame_time(seconds: f32);
        b3d_set_time_scale(scale: f32);
        b3d_get_time_scale() -> f32;
        b3d_unscaled_delta_time() -> f32;
        b3d_clear_world();
        b3d_end();
        b3d_last_error() -> Option<Error>;
        b3d_set_log_level(level: i32);
        b3d_get_log_level() -> i32;
    }
    hands {
        b3d_grab(hand: Body, thing: Body) -> Joint;
        b3d_grab_at(hand: Body, thing: Body, position: U, orientation: Q) -> Joint;
        b3d_let_go(hand: Body);
        b3d_get_grabbed(hand: Body) -> Body;
        b3d_set_hand_torso(hand: Body, torso: Body);
        b3d_clear_hand_torso(hand: Body);
        b3d_get_hand_torso(hand: Body) -> Body;
        b3d_is_climbing(body: Body) -> bool;
    }
    vr {
        b3d_graphics_vr(width: i32, height: i32, mode: i32) -> Result<(), Error>;
        b3d_vr_available() -> bool;
        b3d_vr_active() -> bool;
        b3d_vr_focused() -> bool;
        b3d_vr_name() -> Option<String>;
        b3d_set_vr_mirror(mode: i32);
        b3d_get_vr_mirror() -> i32;
        b3d_vr_down(hand: i32, button: i32) -> bool;
        b3d_vr_hit(hand: i32, button: i32) -> bool;
        b3d_vr_released(hand: i32, button: i32) -> bool;
        b3d_vr_axis(hand: i32, axis: i32) -> f32;
        b3d_vr_vibrate(hand: i32, strength: f32, seconds: f32) -> bool;
        b3d_vr_rig() -> Entity;
        b3d_vr_head() -> Entity;
        b3d_vr_hand(hand: i32) -> Entity;
        b3d_vr_aim(hand: i32) -> Entity;
        b3d_vr_tracked(entity: Entity) -> bool;
        b3d_vr_velocity(entity: Entity) -> Vec3;
        b3d_vr_angular_velocity(entity: Entity) -> Vec3;
        b3d_vr_panel() -> Entity;
        b3d_vr_pointer(hand: i32) -> Option<(f32, f32)>;
    }
    gamepads {
        b3d_pads() -> Vec<i32>;
        b3d_pad_name(pad: i32) -> Option<String>;
        b3d_pad_plugged(pad: i32) -> bool;
        b3d_pad_unplugged(pad: i32) -> bool;
        b3d_pad_down(pad: i32, button: i32) -> bool;
        b3d_pad_hit(pad: i32, button: i32) -> bool;
        b3d_pad_released(pad: i32, button: i32) -> bool;
        b3d_pad_buttons_hit(pad: i32) -> Vec<i32>;
        b3d_pad_button_name(button: i32) -> String;
        b3d_pad_axis(pad: i32, axis: i32) -> f32;
        b3d_set_pad_dead_zone(fraction: f32);
        b3d_get_pad_dead_zone() -> f32;
        b3d_rumble_pad(pad: i32, strong: f32, weak: f32, seconds: f32) -> bool;
        b3d_inject_pad_button(pad: i32, button: i32, down: bool);
        b3d_inject_pad_axis(pad: i32, axis: i32, value: f32);
        b3d_inject_pad_unplug(pad: i32);
    }
    input {
        b3d_key_down(key: i32) -> bool;
        b3d_key_hit(key: i32) -> bool;
        b3d_key_released(key: i32) -> bool;
        b3d_mouse_down(button: i32) -> bool;
        b3d_mouse_hit(button: i32) -> bool;
        b3d_mouse_released(button: i32) -> bool;
        b3d_mouse_x() -> f32;
        b3d_mouse_y() -> f32;
        b3d_mouse_x_speed() -> f32;
        b3d_mouse_y_speed() -> f32;
        b3d_mouse_z_speed() -> f32;
        b3d_capture_mouse(captured: bool);
        b3d_key_repeated(key: i32) -> bool;
        b3d_keys_hit() -> Vec<i32>;
        b3d_key_name(key: i32) -> String;
        b3d_typed_text() -> String;
        b3d_edit_text(text: &str, max_characters: i32) -> String;
        b3d_set_text_input(on: bool);
        b3d_get_text_input() -> bool;
        b3d_move_mouse(x: f32, y: f32);
        b3d_inject_key(key: i32, down: bool);
        b3d_inject_text(text: &str);
        b3d_inject_mouse_button(button: i32, down: bool);
        b3d_inject_mouse_motion(x: f32, y: f32, z: f32);
    }
    joints {
        b3d_create_pin_joint(a: Body, b: Body, anchor: U) -> Joint;
        b3d_create_hinge_joint(a: Body, b: Body, anchor: U, axis: V) -> Joint;
        b3d_create_slider_joint(a: Body, b: Body, axis: U) -> Joint;
        b3d_create_cone_twist_joint(a: Body, b: Body, anchor: U, axis: V, swing: f32, twist: f32) -> Joint;
        b3d_create_weld_joint(a: Body, b: Body) -> Joint;
        b3d_create_distance_joint(a: Body, b: Body, anchor_a: U, anchor_b: V) -> Joint;
        b3d_create_6dof_joint(a: Body, b: Body, anchor: U) -> Joint;
        b3d_free_joint(joint: Joint);
        b3d_joint_exists(joint: Joint) -> bool;
        b3d_get_joint_bodies(joint: Joint) -> (Body, Body);
        b3d_get_physics_body_joints(body: Body) -> Vec<Joint>;
        b3d_set_joint_limits(joint: Joint, low: f32, high: f32);
        b3d_get_joint_limits(joint: Joint) -> (f32, f32);
        b3d_get_joint_axis_limits(joint: Joint, axis: i32) -> (f32, f32);
        b3d_get_joint_cone(joint: Joint) -> (f32, f32);
        b3d_set_joint_motor(joint: Joint, speed: f32, max_force: f32);
        b3d_set_joint_servo(joint: Joint, target: f32, hertz: f32, damping: f32, max_force: f32);
        b3d_set_joint_target_orientation(joint: Joint, target: Q, hertz: f32, damping: f32, max_torque: f32);
        b3d_set_joint_cone(joint: Joint, swing: f32, twist: f32);
        b3d_set_joint_axis_limits(joint: Joint, axis: i32, low: f32, high: f32);
        b3d_set_joint_axis_motor(joint: Joint, axis: i32, speed: f32, max_force: f32);
        b3d_set_joint_axis_servo(
            joint: Joint, axis: i32, target: f32, hertz: f32, damping: f32, max_force: f32
        );
        b3d_get_joint_position(joint: Joint) -> f32;
        b3d_get_joint_speed(joint: Joint) -> f32;
        b3d_get_joint_axis_position(joint: Joint, axis: i32) -> f32;
        b3d_get_joint_anchors(joint: Joint) -> (Vec3, Vec3);
        b3d_get_joint_force(joint: Joint) -> Vec3;
        b3d_get_joint_torque(joint: Joint) -> Vec3;
        b3d_set_joint_break_limits(joint: Joint, force: f32, torque: f32);
        b3d_get_joint_break_limits(joint: Joint) -> (f32, f32);
        b3d_is_joint_broken(joint: Joint) -> bool;
        b3d_set_joint_collide_connected(joint: Joint, collide: bool);
        b3d_get_joint_collide_connected(joint: Joint) -> bool;
        b3d_create_gear_joint(first: Joint, second: Joint, ratio: f32) -> Joint;
        b3d_create_pulley_joint(first: Joint, second: Joint, ratio: f32) -> Joint;
        b3d_set_joint_ratio(joint: Joint, ratio: f32);
        b3d_get_joint_ratio(joint: Joint) -> f32;
        b3d_set_joint_rope_length(joint: Joint, length: f32);
        b3d_get_joint_rope_length(joint: Joint) -> f32;
        b3d_get_coupled_joints(joint: Joint) -> (Joint, Joint);
        b3d_get_joint_couplings(joint: Joint) -> Vec<Joint>;
        b3d_set_joint_twist_limits(joint: Joint, low: f32, high: f32);
        b3d_get_joint_twist_limits(joint: Joint) -> (f32, f32);
        b3d_set_joint_oval_cone(joint: Joint, direction: U, along: f32, across: f32);
        b3d_get_joint_oval_cone(joint: Joint) -> (Vec3, f32, f32);
        b3d_set_joint_frames(joint: Joint, anchor_a: U, orientation_a: Q, anchor_b: V, orientation_b: Q);
        b3d_get_joint_frames(joint: Joint) -> (Vec3, Quat, Vec3, Quat);
        b3d_set_joint_spring(joint: Joint, rest: f32, stiffness: f32, damping: f32);
        b3d_get_joint_spring(joint: Joint) -> (f32, f32, f32);
        b3d_set_joint_limit_spring(joint: Joint, stiffness: f32, damping: f32);
        b3d_get_joint_limit_spring(joint: Joint) -> (f32, f32);
        b3d_set_joint_axis_spring(joint: Joint, axis: i32, rest: f32, stiffness: f32, damping: f32);
        b3d_get_joint_axis_spring(joint: Joint, axis: i32) -> (f32, f32, f32);
        b3d_set_joint_axis_limit_spring(joint: Joint, axis: i32, stiffness: f32, damping: f32);
        b3d_get_joint_axis_limit_spring(joint: Joint, axis: i32) -> (f32, f32);
        b3d_joint_breaks() -> Vec<JointBreak>;
    }
    lights {
        b3d_create_light(kind: i32) -> Entity;
        b3d_get_light_kind(light: Entity) -> i32;
        b3d_set_light_color(light: Entity, r: f32, g: f32, b: f32);
        b3d_get_light_color(light: Entity) -> Vec3;
        b3d_set_light_range(light: Entity, range: f32);
        b3d_get_light_range(light: Entity) -> f32;
        b3d_set_light_cone(light: Entity, inner: f32, outer: f32);
        b3d_set_light_shadows(light: Entity, casts: bool);
        b3d_set_light_intensity(light: Entity, intensity: f32);
        b3d_get_light_intensity(light: Entity) -> f32;
        b3d_set_ambient_light(r: f32, g: f32, b: f32);
        b3d_set_light_inverse_square(light: Entity, on: bool);
        b3d_is_light_inverse_square(light: Entity) -> bool;
    }
    materials {
        b3d_set_entity_texture(entity: Entity, texture: Texture);
        b3d_clear_entity_texture(entity: Entity);
        b3d_set_entity_color(entity: Entity, r: f32, g: f32, b: f32);
        b3d_get_entity_color(entity: Entity) -> Vec3;
        b3d_set_entity_tint(entity: Entity, r: f32, g: f32, b: f32);
        b3d_get_entity_tint(entity: Entity) -> Vec3;
        b3d_set_entity_alpha(entity: Entity, alpha: f32);
        b3d_get_entity_alpha(entity: Entity) -> f32;
        b3d_set_entity_surface(entity: Entity, metallic: f32, roughness: f32);
        b3d_set_entity_uv(entity: Entity, scale_u: f32, scale_v: f32, offset_u: f32, offset_v: f32);
        b3d_set_entity_fx(entity: Entity, flags: i32);
        b3d_get_entity_fx(entity: Entity) -> i32;
        b3d_set_entity_blend(entity: Entity, blend: i32);
        b3d_get_entity_blend(entity: Entity) -> i32;
        b3d_set_entity_emissive(entity: Entity, r: f32, g: f32, b: f32, strength: f32);
        b3d_get_entity_emissive(entity: Entity) -> (Vec3, f32);
        b3d_set_entity_map(entity: Entity, map: i32, texture: Texture);
        b3d_clear_entity_map(entity: Entity, map: i32);
        b3d_set_entity_light_map_intensity(entity: Entity, intensity: f32);
        b3d_get_entity_light_map_intensity(entity: Entity) -> f32;
        b3d_set_entity_glass(entity: Entity, transmission: f32, index_of_refraction: f32, thickness: f32);
        b3d_get_entity_glass(entity: Entity) -> Option<(f32, f32, f32)>;
        b3d_set_entity_order(entity: Entity, order: i32);
        b3d_get_entity_order(entity: Entity) -> i32;
        b3d_set_entity_view_layers(entity: Entity, layers: u32);
        b3d_get_entity_view_layers(entity: Entity) -> u32;
        b3d_clear_entity_emissive(entity: Entity);
        b3d_get_entity_map(entity: Entity, map: i32) -> Texture;
    }
    meshes {
        b3d_create_cube() -> Entity;
        b3d_create_sphere(segments: i32) -> Entity;
        b3d_create_cylinder(segments: i32) -> Entity;
        b3d_create_cone(segments: i32) -> Entity;
        b3d_create_capsule(radius: f32, height: f32) -> Entity;
        b3d_load_mesh(path: P, flags: i32) -> Entity;
        b3d_copy_mesh(entity: Entity) -> Entity;
        b3d_create_mesh() -> Entity;
        b3d_add_vertex(mesh: Entity, x: f32, y: f32, z: f32, u: f32, v: f32) -> i32;
        b3d_add_triangle(mesh: Entity, a: i32, b: i32, c: i32) -> i32;
        b3d_set_vertex_position(mesh: Entity, index: i32, x: f32, y: f32, z: f32);
        b3d_get_vertex_position(mesh: Entity, index: i32) -> Vec3;
        b3d_count_vertices(mesh: Entity) -> i32;
        b3d_count_triangles(mesh: Entity) -> i32;
        b3d_get_mesh_bounds(mesh: Entity) -> (Vec3, Vec3);
        b3d_update_normals(mesh: Entity);
        b3d_set_vertex_second_uv(mesh: Entity, index: i32, u: f32, v: f32);
        b3d_get_vertex_second_uv(mesh: Entity, index: i32) -> (f32, f32);
        b3d_set_vertex_normal(mesh: Entity, index: i32, x: f32, y: f32, z: f32);
        b3d_get_vertex_normal(mesh: Entity, index: i32) -> Vec3;
        b3d_set_vertex_uv(mesh: Entity, index: i32, u: f32, v: f32);
        b3d_get_vertex_uv(mesh: Entity, index: i32) -> (f32, f32);
        b3d_set_vertex_color(mesh: Entity, index: i32, r: f32, g: f32, b: f32, alpha: f32);
        b3d_get_vertex_color(mesh: Entity, index: i32) -> (Vec3, f32);
        b3d_create_plane(segments: i32) -> Entity;
        b3d_make_mesh_levels(mesh: Entity) -> i32;
        b3d_add_mesh_level(mesh: Entity, level: Entity, distance: f32);
        b3d_clear_mesh_levels(mesh: Entity);
        b3d_count_mesh_levels(mesh: Entity) -> i32;
        b3d_position_mesh(mesh: Entity, x: f32, y: f32, z: f32);
        b3d_rotate_mesh(mesh: Entity, pitch: f32, yaw: f32, roll: f32);
        b3d_scale_mesh(mesh: Entity, x: f32, y: f32, z: f32);
        b3d_fit_mesh(mesh: Entity, min: U, max: V, uniform: bool);
        b3d_flip_mesh(mesh: Entity);
        b3d_merge_mesh(mesh: Entity, source: Entity);
        b3d_get_triangle(mesh: Entity, index: i32) -> (i32, i32, i32);
    }
    overlay {
        b3d_set_color(r: f32, g: f32, b: f32, alpha: f32);
        b3d_set_text_size(pixels: f32);
        b3d_measure_text(text: &str) -> (f32, f32);
        b3d_text(x: f32, y: f32, text: &str);
        b3d_rect(x: f32, y: f32, width: f32, height: f32);
        b3d_line_3d(start: U, end: V);
        b3d_draw_image(texture: Texture, x: f32, y: f32);
        b3d_draw_image_tinted(texture: Texture, x: f32, y: f32, width: f32, height: f32);
        b3d_draw_image_part(texture: Texture, part: [f32; 4], x: f32, y: f32, width: f32, height: f32);
        b3d_draw_sprite(
            texture: Texture, part: [f32; 4], x: f32, y: f32, width: f32, height: f32, degrees: f32
        );
        b3d_rounded_rect(x: f32, y: f32, width: f32, height: f32, radius: f32);
        b3d_oval(x: f32, y: f32, width: f32, height: f32);
        b3d_line(x1: f32, y1: f32, x2: f32, y2: f32, width: f32);
        b3d_set_outline(width: f32);
        b3d_get_outline() -> f32;
        b3d_set_clip(x: f32, y: f32, width: f32, height: f32);
        b3d_clear_clip();
        b3d_get_clip() -> Option<[f32; 4]>;
        b3d_load_font(path: P) -> Font;
        b3d_free_font(font: Font);
        b3d_set_font(font: Font);
        b3d_get_font() -> Font;
        b3d_get_text_size() -> f32;
        b3d_set_text_align(align: i32);
        b3d_get_text_align() -> i32;
        b3d_set_text_wrap(width: f32);
        b3d_get_text_wrap() -> f32;
    }
    physics {
        b3d_set_physics_debug_draw(on: bool);
        b3d_get_physics_debug_draw() -> bool;
        b3d_init_physics();
        b3d_set_gravity(x: f32, y: f32, z: f32);
        b3d_get_gravity() -> Vec3;
        b3d_set_physics_rate(hertz: f32);
        b3d_get_physics_rate() -> f32;
        b3d_set_physics_bounce_threshold(speed: f32);
        b3d_get_physics_bounce_threshold() -> f32;
        b3d_set_physics_threads(threads: i32);
        b3d_set_physics_auto_step(on: bool);
        b3d_physics_steps_due() -> i32;
        b3d_step_physics();
        b3d_physics_stats() -> PhysicsStats;
    }
    queries {
        b3d_ray_cast(origin: U, delta: V, mask: u32) -> Option<Hit>;
        b3d_ray_cast_all(origin: U, delta: V, mask: u32) -> Vec<Hit>;
        b3d_sphere_cast(origin: U, delta: V, radius: f32, mask: u32) -> Option<Hit>;
        b3d_overlap_sphere(x: f32, y: f32, z: f32, radius: f32, mask: u32) -> Vec<Entity>;
        b3d_camera_pick(camera: Entity, x: f32, y: f32) -> Option<Hit>;
        b3d_camera_pick_layers(camera: Entity, x: f32, y: f32, mask: u32) -> Option<Hit>;
        b3d_ray_cast_ignoring(origin: U, delta: V, mask: u32, ignored: &[Entity]) -> Option<Hit>;
        b3d_ray_cast_from_inside(origin: U, delta: V, mask: u32) -> Option<Hit>;
        b3d_ray_cast_batch(rays: &[(Vec3, Vec3)], mask: u32) -> Vec<Option<Hit>>;
        b3d_shape_cast(shape: i32, size: U, origin: V, angles: W, delta: U, mask: u32) -> Option<Hit>;
        b3d_shape_cast_all(shape: i32, size: U, origin: V, angles: W, delta: U, mask: u32) -> Vec<Hit>;
        b3d_body_cast(body: Body, delta: U, mask: u32) -> Option<Hit>;
        b3d_overlap_shape(shape: i32, size: U, position: V, angles: W, mask: u32) -> Vec<Entity>;
        b3d_overlap_box(corner: U, opposite: V, mask: u32) -> Vec<Entity>;
        b3d_overlap_body(body: Body, mask: u32) -> Vec<Entity>;
        b3d_overlap_point(x: f32, y: f32, z: f32, mask: u32) -> Vec<Entity>;
        b3d_closest_point(body: Body, point: U) -> Option<Hit>;
        b3d_nearest_body(point: U, range: f32, mask: u32) -> Option<Hit>;
        b3d_body_separation(body: Body, other: Body) -> Option<Hit>;
        b3d_get_physics_body_bounds(body: Body) -> (Vec3, Vec3);
        b3d_camera_ray(camera: Entity, x: f32, y: f32) -> Option<(Vec3, Vec3)>;
    }
    screen {
        b3d_graphics_3d(width: i32, height: i32, mode: i32) -> Result<(), Error>;
        b3d_graphics_width() -> i32;
        b3d_graphics_height() -> i32;
        b3d_adapter_name() -> Option<String>;
        b3d_set_window_title(title: &str);
        b3d_save_screenshot(path: P) -> bool;
        b3d_read_pixel(x: i32, y: i32) -> [u8; 4];
        b3d_render_stats() -> RenderStats;
        b3d_set_multisampling(on: bool);
        b3d_get_multisampling() -> bool;
        b3d_set_shadow_distance(distance: f32);
        b3d_get_shadow_distance() -> f32;
        b3d_set_shadow_resolution(texels: i32);
        b3d_get_shadow_resolution() -> i32;
        b3d_set_gpu_memory_limit(mebibytes: i32);
        b3d_set_window_size(width: i32, height: i32);
        b3d_set_fullscreen(on: bool);
        b3d_get_fullscreen() -> bool;
        b3d_displays() -> Vec<DisplayInfo>;
        b3d_set_display(index: i32);
        b3d_get_display() -> i32;
        b3d_window_scale() -> f32;
        b3d_set_vsync(on: bool);
        b3d_get_vsync() -> bool;
        b3d_window_focused() -> bool;
        b3d_window_minimized() -> bool;
        b3d_close_requested() -> bool;
        b3d_set_auto_close(on: bool);
        b3d_get_auto_close() -> bool;
        b3d_set_bloom(strength: f32);
        b3d_get_bloom() -> f32;
        b3d_set_render_scale(scale: f32);
        b3d_get_render_scale() -> f32;
        b3d_warm_up();
        b3d_set_pipeline_cache(path: P);
        b3d_get_pipeline_cache() -> Option<PathBuf>;
    }
    shaders {
        b3d_create_shader(source: &str) -> Shader;
        b3d_load_shader(path: P) -> Shader;
        b3d_set_shader_source(shader: Shader, source: &str) -> bool;
        b3d_reload_shader(shader: Shader) -> bool;
        b3d_copy_shader(shader: Shader) -> Shader;
        b3d_free_shader(shader: Shader);
        b3d_set_shader_parameter(shader: Shader, name: &str, values: &[f32]);
        b3d_get_shader_parameter(shader: Shader, name: &str) -> Vec<f32>;
        b3d_set_shader_texture(shader: Shader, slot: i32, texture: Texture);
        b3d_set_shader_reach(shader: Shader, reach: f32);
        b3d_set_entity_shader(entity: Entity, shader: Shader);
        b3d_clear_entity_shader(entity: Entity);
        b3d_set_screen_effects(effects: &[Shader]);
        b3d_get_shader_source(shader: Shader) -> String;
        b3d_get_shader_texture(shader: Shader, slot: i32) -> Texture;
        b3d_get_shader_reach(shader: Shader) -> Option<f32>;
        b3d_get_entity_shader(entity: Entity) -> Shader;
        b3d_get_screen_effects() -> Vec<Shader>;
    }
    skeletons {
        b3d_solve_two_bone_ik(upper: Entity, lower: Entity, end: Entity, target: U, pole: V) -> bool;
        b3d_load_anim_mesh(path: P, flags: i32) -> Entity;
        b3d_animation_names(entity: Entity) -> Vec<String>;
        b3d_animate(entity: Entity, name: &str, mode: i32, speed: f32, fade_seconds: f32) -> bool;
        b3d_set_animation_time(entity: Entity, seconds: f32);
        b3d_get_animation_time(entity: Entity) -> f32;
        b3d_set_animation_speed(entity: Entity, speed: f32);
        b3d_get_animation_speed(entity: Entity) -> f32;
        b3d_get_animation_name(entity: Entity) -> String;
        b3d_get_animation_length(entity: Entity, name: &str) -> f32;
        b3d_is_animating(entity: Entity) -> bool;
        b3d_get_animated_position(bone: Entity) -> Vec3;
        b3d_get_animated_orientation(bone: Entity) -> Quat;
        b3d_create_ragdoll(entity: Entity, mass: f32) -> bool;
        b3d_set_ragdoll_strength(entity: Entity, strength: f32);
        b3d_get_ragdoll_strength(entity: Entity) -> f32;
        b3d_get_ragdoll_bodies(entity: Entity) -> Vec<Body>;
        b3d_free_ragdoll(entity: Entity);
        b3d_create_animation_blend(entity: Entity, name: &str, clips: &[(&str, f32)]);
        b3d_set_animation_parameter(entity: Entity, name: &str, value: f32);
        b3d_get_animation_parameter(entity: Entity, name: &str) -> f32;
        b3d_add_animation_event(entity: Entity, clip: &str, seconds: f32, name: &str);
        b3d_clear_animation_events(entity: Entity, clip: &str);
        b3d_animation_events(entity: Entity) -> Vec<String>;
        b3d_animate_layer(entity: Entity, layer: i32, name: &str, mode: i32, speed: f32, fade_seconds: f32) -> bool;
        b3d_is_layer_animating(entity: Entity, layer: i32) -> bool;
        b3d_set_animation_layer_weight(entity: Entity, layer: i32, weight: f32);
        b3d_get_animation_layer_weight(entity: Entity, layer: i32) -> f32;
        b3d_set_animation_layer_additive(entity: Entity, layer: i32, additive: bool);
        b3d_is_animation_layer_additive(entity: Entity, layer: i32) -> bool;
        b3d_set_animation_layer_mask(entity: Entity, layer: i32, bone: Entity, weight: f32);
        b3d_get_animation_layer_mask(entity: Entity, layer: i32, bone: Entity) -> f32;
        b3d_clear_animation_layer_mask(entity: Entity, layer: i32);
        b3d_morph_names(entity: Entity) -> Vec<String>;
        b3d_set_morph_weight(entity: Entity, name: &str, weight: f32);
        b3d_get_morph_weight(entity: Entity, name: &str) -> f32;
        b3d_set_root_motion(entity: Entity, bone: Entity, flags: i32);
        b3d_get_root_motion(entity: Entity) -> (Entity, i32);
    }
    sky {
        b3d_set_sky_atmosphere();
        b3d_set_sky_gradient(zenith: U, horizon: V, ground: W);
        b3d_set_sky_panorama(texture: Texture);
        b3d_set_sky_cube_map(faces: [Texture; 6]);
        b3d_clear_sky();
        b3d_set_sky_intensity(intensity: f32);
        b3d_get_sky_intensity() -> f32;
        b3d_set_sky_rotation(yaw: f32);
        b3d_get_sky_rotation() -> f32;
        b3d_create_reflection_probe() -> Entity;
        b3d_update_reflection_probe(probe: Entity);
        b3d_get_sky_atmosphere() -> bool;
        b3d_get_sky_gradient() -> Option<(Vec3, Vec3, Vec3)>;
        b3d_get_sky_panorama() -> Texture;
    }
    snapshots {
        b3d_save_physics() -> Snapshot;
        b3d_restore_physics(snapshot: Snapshot) -> bool;
        b3d_free_snapshot(snapshot: Snapshot);
        b3d_physics_checksum() -> u64;
    }
    sounds {
        b3d_play_sound(sound: Sound) -> Channel;
        b3d_emit_sound(sound: Sound, entity: Entity) -> Channel;
        b3d_emit_sound_at(sound: Sound, point: U) -> Channel;
        b3d_stop_channel(channel: Channel);
        b3d_channel_playing(channel: Channel) -> bool;
        b3d_fade_channel(channel: Channel, volume: f32, seconds: f32);
        b3d_fade_out_channel(channel: Channel, seconds: f32);
        b3d_set_channel_volume(channel: Channel, volume: f32);
        b3d_get_channel_volume(channel: Channel) -> f32;
        b3d_set_channel_pitch(channel: Channel, pitch: f32);
        b3d_get_channel_pitch(channel: Channel) -> f32;
        b3d_set_channel_pan(channel: Channel, pan: f32);
        b3d_get_channel_pan(channel: Channel) -> f32;
        b3d_set_channel_loop(channel: Channel, looping: bool);
        b3d_get_channel_loop(channel: Channel) -> bool;
        b3d_set_channel_paused(channel: Channel, paused: bool);
        b3d_get_channel_paused(channel: Channel) -> bool;
        b3d_set_channel_position(channel: Channel, seconds: f32);
        b3d_get_channel_position(channel: Channel) -> f32;
        b3d_load_sound(path: P) -> Sound;
        b3d_load_music(path: P) -> Sound;
        b3d_create_sound(samples: &[f32], channels: i32, rate: i32) -> Sound;
        b3d_free_sound(sound: Sound);
        b3d_get_sound_length(sound: Sound) -> f32;
        b3d_set_sound_volume(sound: Sound, volume: f32);
        b3d_get_sound_volume(sound: Sound) -> f32;
        b3d_set_sound_loop(sound: Sound, looping: bool);
        b3d_get_sound_loop(sound: Sound) -> bool;
        b3d_set_sound_group(sound: Sound, group: i32);
        b3d_get_sound_group(sound: Sound) -> i32;
        b3d_set_sound_range(sound: Sound, metres: f32);
        b3d_get_sound_range(sound: Sound) -> f32;
        b3d_set_master_volume(volume: f32);
        b3d_get_master_volume() -> f32;
        b3d_set_sound_group_volume(group: i32, volume: f32);
        b3d_get_sound_group_volume(group: i32) -> f32;
        b3d_set_sound_group_paused(group: i32, paused: bool);
        b3d_get_sound_group_paused(group: i32) -> bool;
        b3d_set_listener(entity: Entity);
        b3d_get_listener() -> Entity;
        b3d_set_doppler_factor(factor: f32);
        b3d_get_doppler_factor() -> f32;
        b3d_has_sound_device() -> bool;
        b3d_record_sound(on: bool);
        b3d_take_recorded_sound() -> Vec<f32>;
    }
    vehicles {
        b3d_create_vehicle(chassis: Body) -> Vehicle;
        b3d_free_vehicle(vehicle: Vehicle);
        b3d_get_vehicle_chassis(vehicle: Vehicle) -> Body;
        b3d_get_physics_body_vehicle(body: Body) -> Vehicle;
        b3d_drive_vehicle(vehicle: Vehicle, throttle: f32, brake: f32, steering: f32, handbrake: f32);
        b3d_get_vehicle_controls(vehicle: Vehicle) -> (f32, f32, f32, f32);
        b3d_set_vehicle_gear(vehicle: Vehicle, gear: i32);
        b3d_get_vehicle_gear(vehicle: Vehicle) -> i32;
        b3d_get_vehicle_speed(vehicle: Vehicle) -> f32;
        b3d_get_vehicle_rpm(vehicle: Vehicle) -> f32;
        b3d_set_vehicle_kind(vehicle: Vehicle, kind: i32);
        b3d_get_vehicle_kind(vehicle: Vehicle) -> i32;
        b3d_set_vehicle_grip(vehicle: Vehicle, friction: f32);
        b3d_get_vehicle_grip(vehicle: Vehicle) -> f32;
        b3d_set_vehicle_max_steering(vehicle: Vehicle, degrees: f32);
        b3d_get_vehicle_max_steering(vehicle: Vehicle) -> f32;
        b3d_set_vehicle_suspension(vehicle: Vehicle, frequency: f32, damping: f32, travel: f32);
        b3d_get_vehicle_suspension(vehicle: Vehicle) -> (f32, f32, f32);
        b3d_set_vehicle_anti_roll(vehicle: Vehicle, stiffness: f32);
        b3d_get_vehicle_anti_roll(vehicle: Vehicle) -> f32;
        b3d_set_vehicle_engine(vehicle: Vehicle, power: f32, max_rpm: f32);
        b3d_get_vehicle_engine(vehicle: Vehicle) -> (f32, f32);
        b3d_set_vehicle_gear_ratios(vehicle: Vehicle, ratios: &[f32]);
        b3d_get_vehicle_gear_ratios(vehicle: Vehicle) -> Vec<f32>;
        b3d_set_vehicle_differential(vehicle: Vehicle, lock: f32);
        b3d_get_vehicle_differential(vehicle: Vehicle) -> f32;
        b3d_set_vehicle_brakes(vehicle: Vehicle, force: f32);
        b3d_get_vehicle_brakes(vehicle: Vehicle) -> f32;
        b3d_set_vehicle_drag(vehicle: Vehicle, area: f32, rolling: f32);
        b3d_get_vehicle_drag(vehicle: Vehicle) -> (f32, f32);
        b3d_set_vehicle_assists(vehicle: Vehicle, flags: i32);
        b3d_get_vehicle_assists(vehicle: Vehicle) -> i32;
        b3d_add_vehicle_wheel(vehicle: Vehicle, wheel: Entity, radius: f32, flags: u32) -> i32;
        b3d_set_vehicle_wheel(vehicle: Vehicle, wheel: i32, radius: f32, width: f32, flags: u32);
        b3d_count_vehicle_wheels(vehicle: Vehicle) -> i32;
        b3d_get_vehicle_wheel(vehicle: Vehicle, wheel: i32) -> Wheel;
    }
    terrains {
        b3d_create_terrain(columns: i32, rows: i32) -> Entity;
        b3d_load_terrain(path: P) -> Entity;
        b3d_get_terrain_size(terrain: Entity) -> (i32, i32);
        b3d_set_terrain_tolerance(terrain: Entity, pixels: f32);
        b3d_get_terrain_tolerance(terrain: Entity) -> f32;
        b3d_set_terrain_height(terrain: Entity, column: i32, row: i32, height: f32);
        b3d_set_terrain_heights(terrain: Entity, column: i32, row: i32, width: i32, heights: &[f32]);
        b3d_get_terrain_height(terrain: Entity, column: i32, row: i32) -> f32;
        b3d_terrain_y(terrain: Entity, x: f32, z: f32) -> f32;
        b3d_set_terrain_hole(terrain: Entity, column: i32, row: i32, hole: bool);
        b3d_get_terrain_hole(terrain: Entity, column: i32, row: i32) -> bool;
        b3d_set_terrain_material(terrain: Entity, column: i32, row: i32, material: i32);
        b3d_get_terrain_material(terrain: Entity, column: i32, row: i32) -> i32;
        b3d_set_terrain_layer(terrain: Entity, layer: i32, texture: Texture, size: f32);
        b3d_get_terrain_layer(terrain: Entity, layer: i32) -> (Texture, f32);
        b3d_clear_terrain_layer(terrain: Entity, layer: i32);
        b3d_set_terrain_layer_heights(terrain: Entity, layer: i32, min: f32, max: f32, fade: f32);
        b3d_get_terrain_layer_heights(terrain: Entity, layer: i32) -> (f32, f32, f32);
        b3d_set_terrain_layer_slopes(terrain: Entity, layer: i32, min: f32, max: f32, fade: f32);
        b3d_get_terrain_layer_slopes(terrain: Entity, layer: i32) -> (f32, f32, f32);
        b3d_set_terrain_layer_splat(terrain: Entity, layer: i32, channel: i32);
        b3d_get_terrain_layer_splat(terrain: Entity, layer: i32) -> i32;
        b3d_set_terrain_layer_normal_map(terrain: Entity, layer: i32, texture: Texture);
        b3d_get_terrain_layer_normal_map(terrain: Entity, layer: i32) -> Texture;
        b3d_clear_terrain_layer_normal_map(terrain: Entity, layer: i32);
        b3d_set_terrain_splat_map(terrain: Entity, texture: Texture);
        b3d_get_terrain_splat_map(terrain: Entity) -> Texture;
        b3d_clear_terrain_splat_map(terrain: Entity);
    }
    textures {
        b3d_load_texture(path: P, flags: i32) -> Texture;
        b3d_create_texture(width: i32, height: i32, rgba: &[u8]) -> Texture;
        b3d_create_texture_with_flags(width: i32, height: i32, rgba: &[u8], flags: i32) -> Texture;
        b3d_free_texture(texture: Texture);
        b3d_get_texture_size(texture: Texture) -> (i32, i32);
        b3d_set_texture_pixels(texture: Texture, x: i32, y: i32, width: i32, height: i32, rgba: &[u8]);
        b3d_get_texture_pixels(texture: Texture, x: i32, y: i32, width: i32, height: i32) -> Vec<u8>;
        b3d_create_render_texture(width: i32, height: i32) -> Texture;
    }
    water {
        b3d_create_water(width: f32, depth: f32) -> Entity;
        b3d_set_water_waves(water: Entity, height: f32, length: f32);
        b3d_get_water_waves(water: Entity) -> (f32, f32);
        b3d_set_water_flow(water: Entity, x: f32, z: f32);
        b3d_get_water_flow(water: Entity) -> (f32, f32);
        b3d_set_water_clarity(water: Entity, depth: f32);
        b3d_get_water_clarity(water: Entity) -> f32;
        b3d_set_water_foam(water: Entity, depth: f32);
        b3d_get_water_foam(water: Entity) -> f32;
    }
}
