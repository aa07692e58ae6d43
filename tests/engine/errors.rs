//! Handles, errors and the log.

use std::sync::Mutex;

use b3d_api::*;

use crate::support::*;

#[test]
fn an_error_names_the_function_the_argument_the_reason_and_the_line() {
    let entity = at(b3d_create_pivot(), 1.0, 2.0, 3.0);
    let line = line!() + 1;
    b3d_set_position(entity, 0.0, f32::INFINITY, 0.0);
    let error: Box<dyn std::error::Error + Send + Sync> = b3d_last_error().unwrap().into();
    let expected = format!("b3d_set_position: argument `y`: must be finite, not inf (at {}:{line})", file!());
    assert_eq!(error.to_string(), expected);
    assert_eq!(position(entity), Vec3::new(1.0, 2.0, 3.0));
    assert_no_error();
}

#[test]
fn the_callers_line_is_kept_through_every_kind_of_function() {
    let line_of_error = || b3d_last_error().map(|error| (error.location().file(), error.location().line()));
    assert_eq!((b3d_entity_x(Entity::NULL), line_of_error()), (0.0, Some((file!(), line!()))));
    assert_eq!((b3d_count_vertices(Entity::NULL), line_of_error()), (0, Some((file!(), line!()))));
    assert_eq!((b3d_get_physics_body_mass(Body::NULL), line_of_error()), (0.0, Some((file!(), line!()))));
    assert_eq!((b3d_set_physics_body_mass(Body::NULL, 1.0), line_of_error()), ((), Some((file!(), line!()))));
    assert_eq!((b3d_save_screenshot("none.png"), line_of_error()), (false, Some((file!(), line!()))));
}

#[test]
fn checked_gives_the_latest_error_without_taking_it() {
    let pivot = b3d_create_pivot();
    assert_eq!(pivot.checked(), Ok(pivot));
    let error = b3d_create_light(99).checked().unwrap_err();
    assert_eq!((error.function(), error.argument()), ("b3d_create_light", Some("kind")));
    assert_eq!(b3d_last_error(), Some(error));
    assert_eq!(Body::NULL.checked().unwrap_err().reason(), "the handle is null");
}

#[test]
fn null_stale_made_up_and_foreign_handles_reach_nothing() {
    let stale = b3d_create_pivot();
    b3d_free_entity(stale);
    let live = b3d_create_pivot();
    let foreign = std::thread::spawn(b3d_create_pivot).join().unwrap();
    for entity in [Entity::NULL, Entity::WORLD, stale, foreign, Entity(i32::MIN), Entity(i32::MAX)] {
        b3d_set_position(entity, 1.0, 1.0, 1.0);
        assert_error("`entity`");
        assert_eq!(b3d_copy_entity(entity), Entity::NULL);
        assert_error("b3d_copy_entity");
        assert!(!b3d_entity_exists(entity));
        assert_no_error();
    }
    assert_eq!(position(live), Vec3::ZERO);
}

#[test]
fn another_threads_handles_of_every_kind_reach_nothing_and_its_errors_stay_there() {
    let make = || {
        let (_, body) = block(1.0, [1.0; 3], [0.0; 3]);
        let made = (
            body,
            b3d_create_weld_joint(Body::WORLD, body),
            walker([5.0; 3]).1,
            b3d_create_texture(1, 1, &[0; 4]),
        );
        b3d_free_entity(Entity::NULL);
        made
    };
    make();
    b3d_last_error();
    let (body, joint, character, texture) = std::thread::spawn(make).join().unwrap();
    assert_no_error();
    let frees: [(&dyn Fn(), &str); 4] = [
        (&|| b3d_free_physics_body(body), "body"),
        (&|| b3d_free_joint(joint), "joint"),
        (&|| b3d_free_character_controller(character), "character"),
        (&|| b3d_free_texture(texture), "texture"),
    ];
    for (free, argument) in frees {
        free();
        assert_blames(argument);
    }
    let PhysicsStats { bodies, joints, characters, .. } = b3d_physics_stats();
    assert_eq!([bodies, joints, characters], [1; 3]);
}

#[test]
fn a_refusal_is_logged_as_exactly_one_line() {
    let line = line!() + 2;
    let stderr = isolated(&[], || {
        b3d_set_physics_rate(0.0);
        b3d_load_mesh("two\nlines.obj", 0);
    });
    let Some(stderr) = stderr else { return };
    let reason = "argument `hertz`: must be from 1.0 to 10000.0, not 0.0";
    let expected = format!("b3d error: b3d_set_physics_rate: {reason} (at {}:{line})", file!());
    assert_eq!((stderr.lines().next(), stderr.lines().count()), (Some(&*expected), 2), "{stderr}");
}

#[test]
fn each_kind_of_handle_counts_from_one_and_a_failure_uses_none() {
    isolated(&[], || {
        b3d_init_physics();
        let cube = b3d_create_cube();
        b3d_copy_entity(Entity(77));
        b3d_create_physics_body(cube, BODY_BOX, -1.0, 0.0, 0.0, 0.0);
        assert_eq!((cube, b3d_copy_entity(cube)), (Entity(1), Entity(2)));
        assert_eq!(b3d_create_physics_body(cube, BODY_BOX, 1.0, 0.0, 0.0, 0.0), Body(1));
        assert_eq!(b3d_create_texture(1, 1, &[0; 4]), Texture(1));
        b3d_create_weld_joint(Body(1), Body(1));
        assert_eq!(b3d_create_weld_joint(Body::WORLD, Body(1)), Joint(1));
        b3d_create_character_controller(cube, -1.0, 1.0);
        assert_eq!(
            (b3d_create_character_controller(cube, 1.0, 1.0), b3d_save_physics()),
            (Character(1), Snapshot(1))
        );
        b3d_end();
        assert_eq!(b3d_create_pivot(), Entity(3));
        assert_eq!(std::thread::spawn(b3d_create_pivot).join().unwrap(), Entity(4));
    });
}

#[test]
fn a_number_that_is_not_finite_is_refused_by_every_setter() {
    b3d_init_physics();
    let (cube, camera, light) = (b3d_create_cube(), b3d_create_camera(), b3d_create_light(LIGHT_DIRECTIONAL));
    let body = b3d_create_physics_body(cube, BODY_BOX, 1.0, 0.0, 0.0, 0.0);
    let setters: [&dyn Fn(f32); 43] = [
        &|bad| b3d_set_position(cube, bad, 0.0, 0.0),
        &|bad| b3d_set_rotation(cube, 0.0, bad, 0.0),
        &|bad| b3d_set_scale(cube, 1.0, 1.0, bad),
        &|bad| b3d_translate_entity(cube, bad, 0.0, 0.0),
        &|bad| b3d_move_entity(cube, bad, 0.0, 0.0),
        &|bad| b3d_turn_entity(cube, 0.0, 0.0, bad),
        &|bad| b3d_set_world_position(cube, bad, 0.0, 0.0),
        &|bad| b3d_set_world_orientation(cube, Quat::from_xyzw(bad, 0.0, 0.0, 1.0)),
        &|bad| b3d_set_vertex_position(cube, 0, bad, 0.0, 0.0),
        &|bad| b3d_set_entity_color(cube, bad, 0.0, 0.0),
        &|bad| b3d_set_entity_tint(cube, 0.0, bad, 0.0),
        &|bad| b3d_set_entity_uv(cube, 1.0, 1.0, bad, 0.0),
        &|bad| b3d_set_entity_alpha(cube, bad),
        &|bad| b3d_set_entity_surface(cube, 0.0, bad),
        &|bad| b3d_set_light_range(light, bad),
        &|bad| b3d_set_light_cone(light, bad, 90.0),
        &|bad| b3d_set_camera_fog(camera, 1.0, bad, 0.0, 0.0, 0.0),
        &|bad| b3d_set_camera_fov(camera, bad),
        &|bad| b3d_set_camera_range(camera, 1.0, bad),
        &|bad| b3d_set_camera_clear_color(camera, 0.0, 0.0, bad),
        &|bad| b3d_set_light_color(light, bad, 0.0, 0.0),
        &|bad| b3d_set_light_intensity(light, bad),
        &|bad| b3d_set_ambient_light(bad, 0.0, 0.0),
        &|bad| b3d_set_frame_time(bad),
        &|bad| b3d_set_gravity(0.0, bad, 0.0),
        &|bad| b3d_set_physics_rate(bad),
        &|bad| b3d_set_physics_bounce_threshold(bad),
        &|bad| b3d_set_physics_body_position(body, bad, 0.0, 0.0),
        &|bad| b3d_set_physics_body_rotation(body, bad, 0.0, 0.0),
        &|bad| b3d_set_physics_body_velocity(body, bad, 0.0, 0.0),
        &|bad| b3d_set_physics_body_angular_velocity(body, bad, 0.0, 0.0),
        &|bad| b3d_set_physics_body_mass(body, bad),
        &|bad| b3d_set_physics_body_friction(body, bad),
        &|bad| b3d_set_physics_body_restitution(body, bad),
        &|bad| b3d_set_physics_body_damping(body, 0.0, bad),
        &|bad| b3d_set_physics_body_gravity_scale(body, bad),
        &|bad| b3d_set_physics_body_center_of_mass(body, bad, 0.0, 0.0),
        &|bad| b3d_set_physics_body_constant_force(body, 0.0, bad, 0.0),
        &|bad| b3d_set_physics_body_constant_torque(body, 0.0, 0.0, bad),
        &|bad| b3d_apply_physics_force(body, 0.0, bad, 0.0),
        &|bad| b3d_apply_physics_torque(body, bad, 0.0, 0.0),
        &|bad| b3d_apply_physics_impulse(body, bad, 0.0, 0.0),
        &|bad| b3d_apply_physics_impulse_at(body, [bad, 0.0, 0.0], Vec3::ZERO),
    ];
    for (number, setter) in setters.iter().enumerate() {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            setter(bad);
            assert!(
                b3d_last_error().is_some_and(|error| error.argument().is_some()),
                "setter {number} took {bad}"
            );
        }
    }
    assert_eq!((position(cube), angles(cube), b3d_get_scale(cube)), (Vec3::ZERO, Vec3::ZERO, Vec3::ONE));
    frames(60);
    assert_within(b3d_entity_y(cube), -4.84, 0.05);
    assert_no_error();
}

#[test]
fn a_flood_from_one_call_prints_a_few_lines_and_a_count() {
    let stderr = isolated(&[], || {
        for _ in 0..12_345 {
            b3d_free_entity(Entity::NULL);
        }
        b3d_hide_entity(Entity::NULL);
        b3d_end();
    });
    let Some(stderr) = stderr else { return };
    assert!(stderr.lines().count() <= 12, "{stderr}");
    for words in ["b3d error: b3d_free_entity: argument `entity`", "b3d_hide_entity", "12345 lines in all"] {
        assert!(stderr.contains(words), "{stderr}");
    }
}

/// A logger that also calls into the engine, as an in-game console might.
struct Console(Mutex<Vec<String>>);

impl log::Log for Console {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        self.0.lock().unwrap().push(format!("{} {}", record.level(), record.args()));
        b3d_delta_time();
    }

    fn flush(&self) {}
}

#[test]
fn lines_go_to_the_programs_logger_if_it_has_one() {
    static CONSOLE: Console = Console(Mutex::new(Vec::new()));
    let stderr = isolated(&[], || {
        log::set_logger(&CONSOLE).unwrap();
        log::set_max_level(log::LevelFilter::Info);
        b3d_free_entity(Entity::NULL);
        b3d_init_physics();
        let cube = b3d_create_cube();
        b3d_set_scale(cube, 1.0, 2.0, 3.0);
        b3d_create_physics_body(cube, BODY_BOX, 0.0, 0.0, 0.0, 0.0);
        b3d_create_physics_body(cube, BODY_MESH, 0.0, 0.0, 0.0, 0.0);

        let lines = CONSOLE.0.lock().unwrap().join("\n");
        assert!(lines.starts_with("ERROR b3d_free_entity"), "{lines}");
        assert!(lines.contains("INFO [PHYSICS] Body 1 sized from its mesh: 2 x 4 x 6"), "{lines}");
        assert!(lines.contains("INFO [PHYSICS] Body 2 is a mesh of 12 triangles"), "{lines}");
    });
    assert_eq!(stderr.unwrap_or_default(), "");
}

#[test]
fn one_call_silences_the_notices_or_more() {
    let stderr = isolated(&[], || {
        for level in [LOG_ALL, LOG_WARNINGS, LOG_ERRORS, LOG_NOTHING] {
            b3d_set_log_level(level);
            b3d_end();
            eprintln!("level {}", b3d_get_log_level());
            b3d_set_character_controller_shape(walker([0.0; 3]).1, CHARACTER_BOX, 0.3, 1.0);
            b3d_free_entity(Entity(1_000_000 + level));
            assert_blames("entity");
        }
    });
    let Some(stderr) = stderr else { return };
    let logged = stderr
        .split("level ")
        .skip(1)
        .map(|lines| ["[PHYSICS]", "b3d_free_entity"].map(|it| lines.contains(it)));
    assert_eq!(Vec::from_iter(logged), [[true; 2], [false, true], [false, true], [false; 2]], "{stderr}");
}
