//! One run of a scene on kiss3d: `frames-kiss3d SCENE QUALITY nodes|instanced PICTURE`.
//!
//! It prints the milliseconds of a frame, then the adapter's name.

mod workload;

use kiss3d::pollster::block_on;
use kiss3d::prelude::*;
use workload::*;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, quality, method, picture] = &arguments[..] else {
        panic!("`scripts/compare render` runs this")
    };
    let workload = Workload::new(name, quality);

    let mut surface = block_on(OffscreenSurface::new(SIZE.0, SIZE.1));
    surface.set_samples(if workload.is_full { NumSamples::Four } else { NumSamples::One });
    surface.set_bloom_enabled(workload.has_effects);
    surface.window_mut().set_ssao_enabled(workload.has_effects);
    surface.set_shadows_enabled(workload.is_full);
    surface.set_shadow_atlas_layers(4);
    surface.set_shadow_resolution(SHADOW_TEXELS);
    surface.set_shadow_distance(workload.far);
    surface.set_first_cascade_far_bound(0.05 * workload.far);

    let (eye, target) = (mirrored(workload.eye), mirrored(workload.target));
    let mut camera =
        OrbitCamera3d::new_with_frustum(FIELD_OF_VIEW.to_radians(), NEAR, workload.far, eye, target);
    let mut root = SceneNode3d::empty();
    root.add_light(Light::directional(mirrored(SUN_RAYS).normalize()));
    root.add_mesh(upload(&workload.ground), Vec3::ONE);
    let mesh = upload(&workload.mesh);
    let copies = workload.copies.iter().map(|&(at, [r, g, b])| (mirrored(at), Color::new(r, g, b, 1.0)));
    if method == "instanced" {
        let instances =
            copies.map(|(position, color)| InstanceData3d { position, color, ..Default::default() });
        root.add_mesh(mesh, Vec3::ONE).set_instances(&instances.collect::<Vec<_>>());
    } else {
        for (position, color) in copies {
            root.add_mesh(mesh.clone(), Vec3::ONE).set_position(position).set_color(color);
        }
    }

    let milliseconds = best_time(|| {
        block_on(surface.render_3d(&mut root, &mut camera));
        surface.snap_rect(&mut Vec::new(), 0, 0, 1, 1);
    });
    surface.snap_image().save(picture).expect("the picture can be saved");
    println!("{milliseconds} {}", Context::get().adapter.get_info().name);
}

/// kiss3d is right-handed.
fn mirrored([x, y, z]: Point) -> Vec3 {
    Vec3::new(x, y, -z)
}

fn upload(mesh: &IndexedMesh) -> Rc<RefCell<GpuMesh3d>> {
    let vertices = mesh.vertices.iter().copied().map(mirrored).collect();
    let triangles = mesh.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
    Rc::new(RefCell::new(GpuMesh3d::new(vertices, triangles, None, None, false)))
}
