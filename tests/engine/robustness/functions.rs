//! Every public function, with the kinds of its arguments. Each kind is a method of [`Arguments`].

use b3d_api::*;

use super::answers::Answer;
use super::arguments::Arguments;
use crate::source::assert_lists_every;

pub struct Function {
    pub name: &'static str,
    /// Generates random arguments, adds them to a trace, and makes the call.
    pub call: fn(&mut Arguments, &mut String) -> Box<dyn Answer>,
}

macro_rules! functions {
    ($($name:ident($($kind:ident $(($($detail:expr),*))?),*);)*) => {
        &[$(Function {
            name: stringify!($name),
            call: |_arguments, _trace| Box::new($name($(traced(_arguments.$kind($($($detail),*)?), _trace)),*)),
        }),*]
    };
}

fn traced<T: std::fmt::Debug>(argument: T, trace: &mut String) -> T {
    *trace += &format!(" {argument:?}");
    argument
}

/// Those whose whole effect a snapshot undoes, when they are given entities that have bodies or characters.
pub const UNDONE: &[Function] = functions! {
    b3d_create_pivot();
    b3d_create_cube();
    b3d_copy_entity(entity);
    b3d_free_entity(entity);
    b3d_set_parent(entity, space);
    b3d_attach_entity(entity, space);
    b3d_align_to_vector(entity, vector, vector, fraction);
    b3d_set_position(entity, x, x, x);
    b3d_set_rotation(entity, angle, angle, angle);
    b3d_set_scale(entity, size, size, size);
    b3d_translate_entity(entity, x, x, x);
    b3d_move_entity(entity, x, x, x);
    b3d_turn_entity(entity, angle, angle, angle);
    b3d_point_entity(entity, space);
    b3d_point_entity_at(entity, x, x, x);
    b3d_set_world_position(entity, x, x, x);
    b3d_set_world_orientation(entity, orientation);
    b3d_set_position_vec(entity, vector);
    b3d_set_rotation_vec(entity, vector);
    b3d_set_scale_vec(entity, scale);
    b3d_translate_entity_vec(entity, vector);
    b3d_move_entity_vec(entity, vector);
    b3d_set_world_position_vec(entity, vector);
    b3d_point_entity_at_vec(entity, vector);
    b3d_solve_two_bone_ik(entity, entity, entity, vector, vector);

    b3d_set_gravity(x, real(-20.0..=0.0), x);
    b3d_set_physics_rate(real(30.0..=120.0));
    b3d_set_time_scale(real(0.0..=2.0));
    b3d_set_physics_bounce_threshold(size);
    b3d_set_physics_threads(int(0..=4));
    b3d_step_physics();
    b3d_physics_stats();
    b3d_physics_checksum();
    b3d_contact_events();
    b3d_get_contacts(entity);
    b3d_get_contact_points(entity);
    b3d_ray_cast(vector, vector, bits);
    b3d_ray_cast_all(vector, vector, bits);
    b3d_sphere_cast(vector, vector, size, bits);
    b3d_overlap_sphere(x, x, x, size, bits);
    b3d_ray_cast_ignoring(vector, vector, bits, entities);
    b3d_ray_cast_from_inside(vector, vector, bits);
    b3d_ray_cast_batch(rays, bits);
    b3d_shape_cast(one_of(&[0, 1, 2, 3, 4, 8]), sizes, vector, vector, vector, bits);
    b3d_shape_cast_all(one_of(&[0, 1, 2, 3, 4, 8]), sizes, vector, vector, vector, bits);
    b3d_body_cast(body, vector, bits);
    b3d_overlap_shape(one_of(&[0, 1, 2, 3, 4, 8]), sizes, vector, vector, bits);
    b3d_overlap_box(vector, vector, bits);
    b3d_overlap_body(body, bits);
    b3d_overlap_point(x, x, x, bits);
    b3d_closest_point(body, vector);
    b3d_nearest_body(vector, size, bits);
    b3d_body_separation(body, body);
    b3d_get_physics_body_bounds(body);

    b3d_create_physics_body(entity, one_of(&[0, 1, 2, 3, 4, 5, 6, 8]), mass, any_size, any_size, any_size);
    b3d_add_physics_body_shape(body, one_of(&[0, 1, 2, 3, 4, 8]), sizes, vector, vector);
    b3d_free_physics_body(body);
    b3d_set_physics_body_mode(body, int(0..=2));
    b3d_set_physics_body_mass(body, mass);
    b3d_set_physics_body_center_of_mass(body, fraction, fraction, fraction);
    b3d_set_physics_body_locks(body, bits);
    b3d_set_physics_body_friction(body, fraction);
    b3d_set_physics_body_restitution(body, fraction);
    b3d_set_physics_body_damping(body, fraction, fraction);
    b3d_set_physics_body_gravity_scale(body, x);
    b3d_set_physics_body_can_sleep(body, on);
    b3d_set_physics_body_material(body, int(0..=9));
    b3d_set_physics_body_ccd(body, on);
    b3d_set_physics_body_position(body, x, x, x);
    b3d_set_physics_body_rotation(body, angle, angle, angle);
    b3d_set_physics_body_velocity(body, x, x, x);
    b3d_set_physics_body_angular_velocity(body, angle, angle, angle);
    b3d_set_physics_body_enabled(body, on);
    b3d_set_physics_body_sensor(body, on);
    b3d_set_physics_body_layers(body, bits, bits);
    b3d_ignore_collision(entity, entity, on);
    b3d_apply_physics_force(body, angle, angle, angle);
    b3d_apply_physics_torque(body, x, x, x);
    b3d_apply_physics_impulse(body, angle, angle, angle);
    b3d_apply_physics_impulse_at(body, vector, vector);
    b3d_apply_physics_force_at(body, vector, vector);
    b3d_set_physics_body_inertia(body, size, size, size);
    b3d_sleep_physics_body(body);
    b3d_wake_physics_body(body);
    b3d_set_physics_body_constant_force(body, x, x, x);
    b3d_set_physics_body_constant_torque(body, x, x, x);
    b3d_set_physics_body_target(body, vector, orientation, budget, budget);
    b3d_set_physics_body_target_velocity(body, vector, vector);
    b3d_clear_physics_body_target(body);
    b3d_set_physics_body_position_vec(body, vector);
    b3d_set_physics_body_velocity_vec(body, vector);
    b3d_set_physics_body_angular_velocity_vec(body, vector);
    b3d_apply_physics_force_vec(body, vector);
    b3d_apply_physics_torque_vec(body, vector);
    b3d_apply_physics_impulse_vec(body, vector);
    b3d_explode(vector, real(0.5..=9.0), angle, bits, bits);
    b3d_set_physics_body_rolling_resistance(body, fraction);
    b3d_set_physics_body_surface_velocity(body, x, x, x);
    b3d_set_physics_body_one_way(body, x, x, x);
    b3d_set_physics_body_combine(body, int(0..=5), int(0..=5));
    b3d_add_physics_body_hull(body, points);
    b3d_add_physics_body_hulls(body, entity, one_of(&[1, 1, 1, 1, 1, 1, 1, 2]));
    b3d_set_physics_part_pose(body, part, vector, vector);
    b3d_remove_physics_part(body, part);
    b3d_set_physics_part_friction(body, part, fraction);
    b3d_set_physics_part_restitution(body, part, fraction);
    b3d_set_physics_part_material(body, part, int(0..=9));
    b3d_set_physics_part_layers(body, part, bits, bits);
    b3d_set_physics_part_sensor(body, part, on);
    b3d_clear_physics_part_settings(body, part);
    b3d_copy_physics_part_settings(body, part, part, part);

    b3d_create_pin_joint(support, body, vector);
    b3d_create_hinge_joint(support, body, vector, vector);
    b3d_create_slider_joint(support, body, vector);
    b3d_create_cone_twist_joint(support, body, vector, vector, bound(0.0..=180.0), bound(0.0..=180.0));
    b3d_create_weld_joint(support, body);
    b3d_create_distance_joint(support, body, vector, vector);
    b3d_create_6dof_joint(support, body, vector);
    b3d_free_joint(joint);
    b3d_set_joint_limits(joint, bound(-1.0..=1.0), bound(0.0..=9.0));
    b3d_set_joint_cone(joint, bound(0.0..=180.0), bound(0.0..=180.0));
    b3d_set_joint_motor(joint, x, budget);
    b3d_set_joint_servo(joint, x, size, fraction, budget);
    b3d_set_joint_target_orientation(joint, orientation, size, fraction, budget);
    b3d_set_joint_axis_limits(joint, int(0..=5), bound(-1.0..=1.0), bound(0.0..=9.0));
    b3d_set_joint_axis_motor(joint, int(0..=5), x, budget);
    b3d_set_joint_axis_servo(joint, int(0..=5), x, size, fraction, budget);
    b3d_set_joint_break_limits(joint, budget, budget);
    b3d_set_joint_collide_connected(joint, on);
    b3d_set_joint_spring(joint, x, level, size);
    b3d_set_joint_limit_spring(joint, level, size);
    b3d_set_joint_axis_spring(joint, int(0..=5), x, level, size);
    b3d_set_joint_axis_limit_spring(joint, int(0..=5), level, size);
    b3d_set_joint_twist_limits(joint, real(-180.0..=20.0), real(0.0..=180.0));
    b3d_set_joint_oval_cone(joint, vector, bound(0.0..=180.0), bound(0.0..=180.0));
    b3d_set_joint_frames(joint, vector, orientation, vector, orientation);
    b3d_create_gear_joint(joint, joint, x);
    b3d_create_pulley_joint(joint, joint, size);
    b3d_set_joint_ratio(joint, x);
    b3d_set_joint_rope_length(joint, real(0.0..=9.0));
    b3d_joint_breaks();

    b3d_create_character_controller(entity, size, size);
    b3d_free_character_controller(character);
    b3d_set_character_controller_shape(any_character, int(0..=3), any_size, any_size);
    b3d_character_shape_fits(character, int(0..=3), size, any_size);
    b3d_set_character_height(character, any_size);
    b3d_move_character(character, x, x, x);
    b3d_character_jump(character, size);
    b3d_set_character_position(character, x, x, x);
    b3d_set_character_velocity(character, x, x, x);
    b3d_apply_character_impulse(character, angle, angle, angle);
    b3d_set_character_wind(character, angle, angle, angle);
    b3d_set_character_wind_resistance(character, fraction);
    b3d_set_character_custom_force(character, angle, angle, angle);
    b3d_set_character_gravity_scale(character, x);
    b3d_set_character_mass(character, level);
    b3d_set_character_max_strength(character, budget);
    b3d_set_character_max_slope(character, real(0.0..=90.0));
    b3d_set_character_step_height(character, fraction);
    b3d_set_character_floor_snap(character, fraction);
    b3d_set_character_padding(character, real(0.0..=0.1));
    b3d_set_character_recovery_speed(character, fraction);
    b3d_set_character_predictive_distance(character, fraction);
    b3d_set_character_back_faces(character, on);
    b3d_set_character_layers(character, bits, bits);
    b3d_set_character_up(character, x, x, x);
    b3d_set_character_enabled(character, on);
    b3d_move_character_vec(character, vector);
    b3d_set_character_position_vec(character, vector);
    b3d_set_character_velocity_vec(character, vector);
};

/// Those that are slow or destroy much of the state, and so are called seldom.
pub const DRASTIC: &[Function] = functions! {
    b3d_graphics_3d(int(1..=48), int(1..=48), one_of(&[GRAPHICS_OFFSCREEN]));
    b3d_clear_world();
    b3d_end();
};

pub const OTHERS: &[Function] = functions! {
    b3d_running();
    b3d_render_world();
    b3d_advance_world();
    b3d_draw_world();
    b3d_flip();
    b3d_delta_time();
    b3d_set_frame_time(real(0.0..=0.05));
    b3d_get_time_scale();
    b3d_unscaled_delta_time();
    b3d_last_error();
    b3d_graphics_width();
    b3d_graphics_height();
    b3d_adapter_name();
    b3d_set_window_title(text);
    b3d_save_screenshot(file(&["screenshot.png"]));
    b3d_read_pixel(int(0..=9), int(0..=9));
    b3d_render_stats();
    b3d_set_color(level, level, level, fraction);
    b3d_set_text_size(level);
    b3d_measure_text(text);
    b3d_text(x, x, text);
    b3d_rect(x, x, level, level);
    b3d_line_3d(vector, vector);
    b3d_draw_image(texture, x, x);
    b3d_draw_image_tinted(texture, x, x, level, level);
    b3d_set_multisampling(on);
    b3d_get_multisampling();
    b3d_set_shadow_distance(level);
    b3d_get_shadow_distance();
    b3d_set_shadow_resolution(one_of(&[256, 512]));
    b3d_get_shadow_resolution();
    b3d_set_gpu_memory_limit(one_of(&[0, 0, 1, 512]));
    b3d_set_physics_debug_draw(on);
    b3d_get_physics_debug_draw();
    b3d_key_down(int(0..=255));
    b3d_key_hit(int(0..=255));
    b3d_key_released(int(0..=255));
    b3d_mouse_down(int(0..=5));
    b3d_mouse_hit(int(0..=5));
    b3d_mouse_released(int(0..=5));
    b3d_mouse_x();
    b3d_mouse_y();
    b3d_mouse_x_speed();
    b3d_mouse_y_speed();
    b3d_mouse_z_speed();
    b3d_capture_mouse(on);

    b3d_clone_entity(entity);
    b3d_entity_exists(any_entity);
    b3d_get_parent(entity);
    b3d_get_children(space);
    b3d_find_child(space, text);
    b3d_set_entity_name(entity, text);
    b3d_get_entity_name(entity);
    b3d_hide_entity(entity);
    b3d_show_entity(entity);
    b3d_is_entity_hidden(entity);
    b3d_entity_x(entity);
    b3d_entity_y(entity);
    b3d_entity_z(entity);
    b3d_entity_pitch(entity);
    b3d_entity_yaw(entity);
    b3d_entity_roll(entity);
    b3d_get_position(entity);
    b3d_get_rotation(entity);
    b3d_get_scale(entity);
    b3d_get_world_position(space);
    b3d_get_world_orientation(space);
    b3d_entity_forward(space);
    b3d_entity_right(space);
    b3d_entity_up(space);
    b3d_get_drawn_position(entity);
    b3d_get_drawn_orientation(entity);
    b3d_transform_point(x, x, x, space, space);
    b3d_transform_vector(x, x, x, space, space);
    b3d_entity_distance(space, space);

    b3d_create_sphere(int(2..=6));
    b3d_create_cylinder(int(3..=9));
    b3d_create_cone(int(3..=9));
    b3d_create_capsule(size, size);
    b3d_load_mesh(file(&["wedge.obj", "sheet.glb"]), int(0..=1));
    b3d_load_anim_mesh(file(&["wedge.obj", "sheet.glb"]), int(0..=1));
    b3d_animation_names(entity);
    b3d_animate(figure, text, int(0..=3), x, fraction);
    b3d_set_animation_time(figure, x);
    b3d_get_animation_time(figure);
    b3d_set_animation_speed(figure, x);
    b3d_get_animation_speed(figure);
    b3d_get_animation_name(figure);
    b3d_get_animation_length(figure, text);
    b3d_is_animating(figure);
    b3d_get_animated_position(bone);
    b3d_get_animated_orientation(bone);
    b3d_create_ragdoll(figure, mass);
    b3d_set_ragdoll_strength(figure, fraction);
    b3d_get_ragdoll_strength(figure);
    b3d_get_ragdoll_bodies(entity);
    b3d_free_ragdoll(figure);
    b3d_copy_mesh(mesh);
    b3d_create_mesh();
    b3d_add_vertex(mesh, x, x, x, fraction, fraction);
    b3d_add_triangle(mesh, int(0..=9), int(0..=9), int(0..=9));
    b3d_set_vertex_position(mesh, int(0..=9), x, x, x);
    b3d_get_vertex_position(mesh, int(0..=9));
    b3d_count_vertices(mesh);
    b3d_count_triangles(mesh);
    b3d_get_mesh_bounds(mesh);
    b3d_update_normals(mesh);
    b3d_load_texture(file(&["quarters.png"]), one_of(&[0, TEXTURE_CLAMP_U, TEXTURE_NEAREST]));
    b3d_create_texture(int(2..=2), int(2..=2), texels);
    b3d_create_texture_with_flags(int(2..=2), int(2..=2), texels, one_of(&[0, TEXTURE_NEAREST]));
    b3d_free_texture(texture);
    b3d_get_texture_size(texture);
    b3d_set_entity_texture(mesh, texture);
    b3d_clear_entity_texture(mesh);
    b3d_set_entity_color(mesh, level, level, level);
    b3d_get_entity_color(mesh);
    b3d_set_entity_tint(mesh, level, level, level);
    b3d_get_entity_tint(mesh);
    b3d_set_entity_alpha(mesh, fraction);
    b3d_get_entity_alpha(mesh);
    b3d_set_entity_surface(mesh, fraction, fraction);
    b3d_set_entity_uv(mesh, x, x, x, x);
    b3d_set_entity_fx(mesh, one_of(&[0, FX_FULL_BRIGHT, FX_NO_FOG, FX_TWO_SIDED, FX_NO_SHADOW]));
    b3d_get_entity_fx(mesh);
    b3d_set_entity_blend(mesh, int(1..=3));
    b3d_get_entity_blend(mesh);
    b3d_create_billboard(texture, int(1..=4));
    b3d_set_billboard_mode(billboard, int(1..=4));
    b3d_get_billboard_mode(billboard);

    b3d_create_camera();
    b3d_set_camera_fov(camera, real(10.0..=170.0));
    b3d_get_camera_fov(camera);
    b3d_set_camera_range(camera, fraction, level);
    b3d_get_camera_range(camera);
    b3d_set_camera_fog(camera, size, level, level, level, level);
    b3d_set_camera_viewport(camera, int(0..=9), int(0..=9), int(1..=60), int(1..=60));
    b3d_set_camera_clear_color(camera, level, level, level);
    b3d_camera_project(camera, x, x, x);
    b3d_camera_pick(camera, level, level);
    b3d_camera_pick_layers(camera, level, level, bits);
    b3d_camera_ray(camera, level, level);
    b3d_create_light(int(1..=3));
    b3d_get_light_kind(light);
    b3d_set_light_color(light, level, level, level);
    b3d_get_light_color(light);
    b3d_set_light_range(light, level);
    b3d_get_light_range(light);
    b3d_set_light_cone(light, real(0.0..=60.0), real(40.0..=170.0));
    b3d_set_light_shadows(light, on);
    b3d_set_light_intensity(light, size);
    b3d_get_light_intensity(light);
    b3d_set_ambient_light(level, level, level);

    b3d_set_entity_type(entity, int(0..=2));
    b3d_get_entity_type(entity);
    b3d_set_entity_collision_mode(entity, int(0..=3));
    b3d_get_entity_collision_mode(entity);
    b3d_set_entity_radius(entity, size);
    b3d_get_entity_radius(entity);
    b3d_set_entity_box(entity, vector, vector);
    b3d_get_entity_box(entity);
    b3d_collisions(int(1..=2), int(1..=2), int(0..=3), int(1..=3));
    b3d_clear_collisions();
    b3d_update_world();
    b3d_reset_entity(entity);
    b3d_entity_collisions(entity);
    b3d_entity_collided(entity, int(1..=2));

    b3d_init_physics();
    b3d_get_gravity();
    b3d_get_physics_rate();
    b3d_get_physics_bounce_threshold();
    b3d_set_physics_auto_step(on);
    b3d_physics_steps_due();
    b3d_save_physics();
    b3d_restore_physics(snapshot);
    b3d_free_snapshot(snapshot);
    b3d_get_entity_body(space);
    b3d_get_physics_body_entity(support);
    b3d_physics_body_exists(any_body);
    b3d_get_physics_body_mode(body);
    b3d_get_physics_body_mass(body);
    b3d_get_physics_body_center_of_mass(body);
    b3d_get_physics_body_inertia(body);
    b3d_get_physics_body_velocity_at(body, vector);
    b3d_get_physics_body_locks(body);
    b3d_get_physics_body_friction(body);
    b3d_get_physics_body_restitution(body);
    b3d_get_physics_body_damping(body);
    b3d_get_physics_body_gravity_scale(body);
    b3d_get_physics_body_can_sleep(body);
    b3d_get_physics_body_material(body);
    b3d_get_physics_body_ccd(body);
    b3d_get_physics_body_position(body);
    b3d_get_physics_body_rotation(body);
    b3d_get_physics_body_velocity(body);
    b3d_get_physics_body_angular_velocity(body);
    b3d_is_physics_body_sleeping(body);
    b3d_get_physics_body_enabled(body);
    b3d_get_physics_body_sensor(body);
    b3d_get_physics_body_layers(body);
    b3d_is_collision_ignored(entity, entity);
    b3d_get_physics_body_constant_force(body);
    b3d_get_physics_body_constant_torque(body);
    b3d_get_physics_body_target(body);
    b3d_get_physics_body_target_velocity(body);
    b3d_get_physics_body_joints(body);
    b3d_get_physics_body_shape(body);
    b3d_get_physics_body_rolling_resistance(body);
    b3d_get_physics_body_surface_velocity(body);
    b3d_get_physics_body_one_way(body);
    b3d_get_physics_body_combine(body);
    b3d_count_physics_parts(body);
    b3d_get_physics_part_pose(body, part);
    b3d_get_physics_part_friction(body, part);
    b3d_get_physics_part_restitution(body, part);
    b3d_get_physics_part_material(body, part);
    b3d_get_physics_part_layers(body, part);
    b3d_get_physics_part_sensor(body, part);

    b3d_joint_exists(any_joint);
    b3d_get_joint_bodies(joint);
    b3d_get_joint_position(joint);
    b3d_get_joint_speed(joint);
    b3d_get_joint_axis_position(joint, int(0..=5));
    b3d_get_joint_limits(joint);
    b3d_get_joint_axis_limits(joint, int(0..=5));
    b3d_get_joint_cone(joint);
    b3d_get_joint_anchors(joint);
    b3d_get_joint_force(joint);
    b3d_get_joint_torque(joint);
    b3d_get_joint_break_limits(joint);
    b3d_is_joint_broken(joint);
    b3d_get_joint_collide_connected(joint);
    b3d_get_joint_spring(joint);
    b3d_get_joint_limit_spring(joint);
    b3d_get_joint_twist_limits(joint);
    b3d_get_joint_oval_cone(joint);
    b3d_get_joint_frames(joint);
    b3d_get_joint_ratio(joint);
    b3d_get_joint_rope_length(joint);
    b3d_get_joint_couplings(joint);
    b3d_get_coupled_joints(joint);
    b3d_get_joint_axis_spring(joint, int(0..=5));
    b3d_get_joint_axis_limit_spring(joint, int(0..=5));

    b3d_character_exists(any_character);
    b3d_get_entity_character(entity);
    b3d_get_character_entity(character);
    b3d_get_character_controller_shape(character);
    b3d_get_character_height(character);
    b3d_get_character_wanted_velocity(character);
    b3d_is_character_grounded(character);
    b3d_get_character_ground_normal(character);
    b3d_get_character_ground_velocity(character);
    b3d_get_character_ground_entity(character);
    b3d_get_character_position(character);
    b3d_get_character_velocity(character);
    b3d_get_character_wind(character);
    b3d_get_character_wind_resistance(character);
    b3d_get_character_custom_force(character);
    b3d_get_character_gravity_scale(character);
    b3d_get_character_mass(character);
    b3d_get_character_max_strength(character);
    b3d_get_character_max_slope(character);
    b3d_get_character_step_height(character);
    b3d_get_character_floor_snap(character);
    b3d_get_character_padding(character);
    b3d_get_character_recovery_speed(character);
    b3d_get_character_predictive_distance(character);
    b3d_get_character_back_faces(character);
    b3d_get_character_layers(character);
    b3d_get_character_up(character);
    b3d_get_character_enabled(character);
    b3d_get_character_ground_part(character);
};

pub fn all() -> impl Iterator<Item = &'static Function> {
    [UNDONE, OTHERS, DRASTIC].into_iter().flatten()
}

pub fn named(name: &str) -> &'static Function {
    all().find(|function| function.name == name).unwrap()
}

#[test]
fn no_public_function_is_missing_from_the_tables() {
    assert_lists_every(&["fn"], all().map(|function| function.name));
}
