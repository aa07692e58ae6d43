//! What frames cost: `cargo bench -p b3d-render -- [SCENE]...`
//!
//! Each figure is the median of a few frames, each of which is finished before the next begins.

#[path = "../tests/pixels/shapes.rs"]
mod shapes;

use std::hint::black_box;
use std::time::Instant;

use b3d_render::*;
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::shapes::{TestMesh, cube, seeded, sphere};

const FRAMES: usize = 5;
/// These build pipelines, and touch the staging memory of every submission in the ring.
const WARM_UP_FRAMES: usize = 4;

struct Benchmark {
    renderer: Renderer,
    camera: Camera,
    lighting: Lighting,
    instances: Vec<(InstanceId, Vec3)>,
}

impl Benchmark {
    /// Copies of `shape`, each with its own colour, 4 m apart in a square about the origin.
    fn field(shape: &TestMesh, count: usize, multisampling: bool, shadows: bool) -> Self {
        let mut options = Options::default();
        options.multisampling = multisampling;
        let mut renderer = Renderer::offscreen(1280, 720, &options).unwrap_or_else(|error| panic!("{error}"));
        let mesh = shape.add_to(&mut renderer, Material::default());
        let (side, mut random) = (count.isqrt() + 1, seeded(1));
        let place = |index: usize| {
            let [x, z] = [index % side, index / side].map(|it| 4.0 * it as f32 - 2.0 * side as f32);
            let mut instance = Instance::new(mesh, Affine3A::from_translation(vec3(x, 0.0, z)));
            instance.color = Color::linear(random(), random(), random());
            (renderer.add_instance(&instance).unwrap(), instance.transform.translation.into())
        };
        let instances = (0..count).map(place).collect();
        let (mut camera, mut lighting) = (Camera::default(), Lighting::default());
        (camera.position, camera.orientation) = (8.0 * Vec3::Y, Quat::from_rotation_x(0.3));
        camera.occlusion.strength = 0.0;
        lighting.directional.push(DirectionalLight::new(vec3(-0.4, -0.8, 0.5)));
        lighting.directional[0].casts_shadow = shadows;
        Self { renderer, camera, lighting, instances }
    }

    /// Returns the milliseconds that the CPU spent on `edit`, and on drawing and presenting.
    fn measure(&mut self, name: &str, mut edit: impl FnMut(&mut Self)) -> [f32; 2] {
        let (mut whole, mut edits, mut cpu) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..WARM_UP_FRAMES + FRAMES {
            let start = Instant::now();
            edit(self);
            let editing = start.elapsed().as_secs_f32() * 1e3;
            self.renderer.draw(&[self.camera], &self.lighting).unwrap();
            self.renderer.present().unwrap();
            self.renderer.screenshot().unwrap();
            edits.push(editing);
            cpu.push(self.renderer.stats().cpu_ms);
            whole.push(start.elapsed().as_secs_f32() * 1e3);
        }
        let [whole, edits, cpu] = [whole, edits, cpu]
            .map(|mut times| *times[WARM_UP_FRAMES..].select_nth_unstable_by(FRAMES / 2, f32::total_cmp).1);
        let Stats { draw_calls, instances, shadow_casters, .. } = self.renderer.stats();
        println!(
            "{name:<36} frame {whole:6.1} ms, CPU {cpu:6.3} ms, {draw_calls} draws, {instances} seen, {shadow_casters} casters"
        );
        [edits, cpu]
    }
}

fn each_quality(name: &str, shape: &TestMesh, count: usize, aim: impl Fn(&mut Benchmark)) {
    for (quality, multisampling, shadows) in
        [("plain", false, false), ("MSAA", true, false), ("MSAA and shadows", true, true)]
    {
        let mut benchmark = Benchmark::field(shape, count, multisampling, shadows);
        aim(&mut benchmark);
        benchmark.measure(&format!("{name}, {quality}"), |_| {});
    }
}

fn cubes() {
    each_quality("cubes", &cube(), 50_000, |Benchmark { camera, lighting, .. }| {
        (camera.position, camera.orientation) = (vec3(0.0, 560.0, -620.0), Quat::from_rotation_x(0.9));
        (camera.far, lighting.shadows.distance) = (2000.0, 1400.0);
    });
}

fn forest() {
    each_quality("forest", &sphere(3), 100_000, |benchmark| benchmark.camera.far = 400.0);
}

fn still() {
    for count in [10_000, 1_000_000] {
        let mut benchmark = Benchmark::field(&cube(), count, true, true);
        benchmark.camera.far = 100.0;
        benchmark.measure(&format!("{count} still"), |_| {});
    }
}

fn moving() {
    let mut benchmark = Benchmark::field(&cube(), 100_000, false, false);
    benchmark.camera.far = 20.0;
    let times = benchmark.measure("100000 moving", |benchmark| {
        for (id, position) in &mut benchmark.instances {
            *position += 0.01;
            let transform = black_box(Affine3A::from_translation(*position));
            benchmark.renderer.set_instance_transform(*id, transform).unwrap();
        }
    });
    let [call, upload] = times.map(|ms| ms * 1e6 / benchmark.instances.len() as f32);
    println!("{:36} each: {call:.1} ns in the call, {upload:.1} ns in the frame", "");
}

fn lights() {
    let mut benchmark = Benchmark::field(&cube(), 2_500, true, false);
    let mut random = seeded(2);
    for count in [0, 100, 500] {
        let lamp = |_| LocalLight::point(vec3(200.0 * random() - 100.0, 2.0, 100.0 * random()), 6.0);
        benchmark.lighting.local = (0..count).map(lamp).collect();
        benchmark.measure(&format!("{count} point lights"), |_| {});
    }
}

fn effects() {
    let mut benchmark = Benchmark::field(&cube(), 2_500, true, true);
    benchmark.measure("no effects", |_| {});
    benchmark.camera.occlusion = AmbientOcclusion::default();
    benchmark.measure("with ambient occlusion", |_| {});
    benchmark.lighting.sky = Some(Sky::new(SkySource::Atmosphere));
    benchmark.measure("and a sky", |_| {});
    benchmark.renderer.set_bloom(0.3).unwrap();
    benchmark.measure("and bloom", |_| {});
}

/// The CPU's time for two eyes over that for one camera with the same field of view, in alternate frames of small pictures.
fn stereo() {
    const PAIRS: usize = 60;
    if let Err(error) = Benchmark::field(&cube(), 1, false, false).renderer.set_stereo(Some((1, 1))) {
        return println!("stereo: {error}");
    }
    let tangents = glam::Vec2::ONE;
    let eyes = [-0.032, 0.032].map(|x| Eye::new(Vec3::X * x, -tangents, tangents));
    for (name, meshes, bloom) in [
        ("1 mesh", 1, 0.0),
        ("1 mesh and bloom", 1, 0.3),
        ("300 meshes", 300, 0.0),
        ("300 meshes and bloom", 300, 0.3),
    ] {
        let mut benchmarks = [None, Some(eyes)].map(|eyes| {
            let mut benchmark = Benchmark::field(&cube(), 400, true, true);
            let Benchmark { renderer, camera, lighting, instances } = &mut benchmark;
            for &(id, position) in &instances[1..meshes] {
                let mesh = cube().add_to(renderer, Material::default());
                renderer
                    .set_instance(id, &Instance::new(mesh, Affine3A::from_translation(position)))
                    .unwrap();
            }
            renderer
                .resize(256, 256)
                .and(renderer.set_stereo(eyes.map(|_| (256, 256))))
                .and(renderer.set_bloom(bloom))
                .unwrap();
            (camera.eyes, camera.vertical_fov, camera.occlusion) =
                (eyes, 90f32.to_radians(), AmbientOcclusion::default());
            lighting.sky = Some(Sky::new(SkySource::Atmosphere));
            benchmark
        });
        let mut times = [Vec::new(), Vec::new()];
        for side in (0..2 * PAIRS).map(|frame| frame % 2) {
            let Benchmark { renderer, camera, lighting, .. } = &mut benchmarks[side];
            renderer.draw(&[*camera], lighting).and(renderer.present()).unwrap();
            renderer.screenshot().unwrap();
            times[side].push(renderer.stats().cpu_ms);
        }
        let [plain, stereo] =
            times.map(|mut times| *times.select_nth_unstable_by(PAIRS / 2, f32::total_cmp).1);
        println!(
            "{name:<36} CPU {plain:6.3} ms, in stereo {stereo:6.3} ms, which is {:.2} times",
            stereo / plain
        );
    }
}

/// The frames in which a kind of light first appears. A driver's own shader cache hides the cost: Mesa's is off with
/// `MESA_SHADER_CACHE_DISABLE=true`.
fn hitches() {
    for is_warm in [false, true] {
        let mut benchmark = Benchmark::field(&cube(), 100, false, false);
        benchmark.camera.occlusion = AmbientOcclusion::default();
        let Benchmark { renderer, camera, lighting, .. } = &mut benchmark;
        if is_warm {
            renderer.warm_up(&[], &[*camera], lighting).unwrap();
        }
        let mut frame = |lighting: &Lighting| {
            let start = Instant::now();
            renderer.draw(&[*camera], lighting).unwrap();
            renderer.present().unwrap();
            renderer.screenshot().unwrap();
            start.elapsed().as_secs_f32() * 1e3
        };
        let mut times = vec![[frame(lighting), frame(lighting)]];
        lighting.local.push(LocalLight::point(vec3(0.0, 3.0, 14.0), 8.0));
        times.push([frame(lighting), frame(lighting)]);
        lighting.local[0].casts_shadow = true;
        times.push([frame(lighting), frame(lighting)]);
        for (name, [first, next]) in ["the sun", "a lamp", "its shadow"].into_iter().zip(times) {
            let name = format!("{name}, {}", if is_warm { "warmed up" } else { "cold" });
            println!("{name:<36} first frame {first:6.1} ms, next {next:6.1} ms");
        }
    }
}

fn main() {
    let scenes: [(&str, fn()); _] = [
        ("cubes", cubes),
        ("forest", forest),
        ("still", still),
        ("moving", moving),
        ("lights", lights),
        ("effects", effects),
        ("stereo", stereo),
        ("hitches", hitches),
    ];
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in scenes {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            run();
        }
    }
}
