//! Nothing leaks, and nothing accumulates. Each test counts the bytes of a process of its own.

use b3d_api::*;
use peak_alloc::PeakAlloc;

use super::arguments::SHADERS;
use super::turnover::{RESTORE_PERIOD, SAVE_PERIOD, Turnover};
use crate::model_images::write_tiled_models;
use crate::sounds::signal::{sine, wav};
use crate::support::*;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// Makes one of everything, with enough bodies to start the worker threads, and frees none of it.
fn use_everything() {
    b3d_graphics_3d(32, 32, GRAPHICS_OFFSCREEN).unwrap();
    b3d_set_physics_threads(3);
    b3d_set_entity_texture(b3d_create_sphere(16), b3d_create_texture(64, 64, &[200; 4 * 64 * 64]));
    at(b3d_create_camera(), 0.0, 0.0, -9.0);
    b3d_set_camera_target(b3d_create_camera(), b3d_create_render_texture(8, 8));
    b3d_set_screen_effects(&[b3d_create_shader(SHADERS[2])]);
    b3d_set_sky_atmosphere();
    let [obj, _] = write_tiled_models("released tiles");
    b3d_load_mesh(obj, 0);
    let mut world = Turnover::new(10);
    for count in 0..1500 {
        block(1.0, [1.0; 3], [2.0 * count as f32, 9.0, 20.0]);
    }
    for _ in 0..25 {
        world.edit();
        b3d_step_physics();
    }
    b3d_set_font(b3d_load_font(write("released.ttf", dejavu::sans_mono::regular())));
    b3d_text(0.0, 0.0, "text");
    b3d_play_sound(b3d_load_music(write("released.wav", wav(&sine(440.0, 2.0, 8000), 1, 8000))));
    b3d_pads();
    frame();
    run_until(b3d_has_sound_device);
    assert_no_error();
}

/// The threads and the open files of the process, where the system lists them.
fn threads_and_files() -> [usize; 2] {
    ["/proc/self/task", "/proc/self/fd"].map(|path| std::fs::read_dir(path).map_or(0, Iterator::count))
}

#[test]
fn ending_and_leaving_a_thread_release_all_memory_threads_and_files() {
    isolated(&[], || {
        let end = || {
            use_everything();
            b3d_end();
        };
        // On Windows a thread must end its engine itself.
        let leave = || {
            let use_and_leave = || {
                use_everything();
                cfg!(windows).then(b3d_end);
            };
            std::thread::spawn(use_and_leave).join().unwrap();
        };
        // The Vulkan loader and the like are set up once for a process.
        end();
        let before = (HEAP.current_usage(), threads_and_files());
        let left_by = |run: fn()| {
            HEAP.reset_peak_usage();
            run();
            assert!(HEAP.peak_usage() > before.0 + 1_000_000);
            // Worker threads are told to stop, and are not joined.
            let is_released = |_| {
                std::thread::sleep(std::time::Duration::from_millis(10));
                let now = threads_and_files();
                now[0] <= before.1[0] && now[1] <= before.1[1]
            };
            assert!((0..3000).any(is_released), "{before:?}, then {:?}", threads_and_files());
            HEAP.current_usage()
        };
        for run in [end, leave] {
            // The thread pool frees a few kilobytes of an ended thread only when a later one starts. A leak
            // would add up.
            let is_back = (0..8).any(|_| left_by(run) < before.0 + 16_384);
            assert!(is_back, "{before:?}, then {}", HEAP.current_usage());
        }
    });
}

#[test]
fn making_freeing_and_rolling_back_for_long_takes_no_more_memory() {
    isolated(&[], || {
        let mut world = Turnover::new(8);
        // Buffers keep their peak capacity, so every round has the same load, and the first few are a warm-up.
        let [.., early, _, _, late] = [(); 7].map(|()| {
            HEAP.reset_peak_usage();
            world.random.seed(1);
            for _ in 0..2 * SAVE_PERIOD * RESTORE_PERIOD {
                world.edit();
                b3d_step_physics();
            }
            HEAP.peak_usage()
        });
        assert!(late < early + early / 100, "the peak rose from {early} to {late} bytes");
        assert_no_error();
    });
}

#[test]
fn a_copy_of_a_large_mesh_takes_no_more_memory_than_one_of_a_small_mesh() {
    isolated(&[], || {
        let [small, large] = [2, 200].map(|segments| {
            b3d_end();
            let (source, before) = (b3d_create_sphere(segments), HEAP.current_usage());
            (0..1000).for_each(|_| _ = b3d_copy_entity(source));
            HEAP.current_usage() - before
        });
        assert!(large < small + 10_000, "{small} and {large} bytes");
    });
}
