//! The renderer on its own: draws a field of columns in the sun, off screen, and saves the picture.
//!
//! `cargo run -p b3d-render --example cubes [FILE]`, where the file is `cubes.png` unless one is named.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use b3d_render::glam::{Affine3A, Quat, Vec2, Vec3};
use b3d_render::*;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Columns along each side of the field.
const SIDE: i32 = 60;

fn main() -> Outcome {
    let path = std::env::args_os().nth(1).map_or("cubes.png".into(), PathBuf::from);
    let mut renderer = Renderer::offscreen(960, 540, &Options::default())?;
    add_field(&mut renderer)?;
    renderer.draw(&[camera()], &sunshine())?;
    renderer.present()?;
    save(renderer.screenshot()?, &path)?;

    let Stats { instances, draw_calls, .. } = renderer.stats();
    println!("{instances} instances in {draw_calls} draws, saved in {}", path.display());
    Ok(())
}

/// The ground and every column are instances of one mesh, so they are drawn together.
fn add_field(renderer: &mut Renderer) -> Result<(), Error> {
    let cube = add_cube(renderer)?;
    let block = |size: Vec3, center| {
        Instance::new(cube, Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, center))
    };
    renderer.add_instance(&block(Vec3::new(600.0, 1.0, 600.0), -0.5 * Vec3::Y))?;

    for index in 0..SIDE * SIDE {
        let [x, z] = [index % SIDE, index / SIDE].map(|cell| 2.0 * (cell - SIDE / 2) as f32);
        let wave = 0.5 + 0.5 * (0.16 * x).sin() * (0.13 * z).cos();
        let height = 0.2 + 6.0 * wave * wave;
        let mut column = block(Vec3::new(1.0, height, 1.0), Vec3::new(x, height / 2.0, z));
        column.color = Color::from_srgb(40.0 + 215.0 * wave, 170.0 - 60.0 * wave, 200.0 - 140.0 * wave);
        renderer.add_instance(&column)?;
    }
    Ok(())
}

/// A cube one metre across. Each face has four vertices of its own, for the sake of its normal.
fn add_cube(renderer: &mut Renderer) -> Result<MeshId, Error> {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for normal in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
        let across = Vec3::new(normal.y, normal.z, normal.x);
        let down = normal.cross(across);
        indices.extend([0, 1, 2, 0, 2, 3].map(|corner| vertices.len() as u32 + corner));
        for uv in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y] {
            let position = 0.5 * normal + (uv.x - 0.5) * across + (uv.y - 0.5) * down;
            vertices.push(Vertex::new(position, normal, uv));
        }
    }
    let parts = [Part::new(0..indices.len() as u32, Material::default())];
    renderer.add_mesh(Mesh::new(&vertices, &indices, &parts))
}

fn camera() -> Camera {
    let sky = Color::from_srgb(190.0, 215.0, 240.0);
    let mut camera = Camera::default();
    camera.position = Vec3::new(-24.0, 17.0, -56.0);
    camera.orientation = Quat::from_rotation_y(0.45) * Quat::from_rotation_x(0.42);
    camera.clear_color = sky;
    camera.fog = Some(Fog::new(40.0, 150.0, sky));
    camera
}

fn sunshine() -> Lighting {
    let mut lighting = Lighting::default();
    lighting.directional.push(DirectionalLight::new(Vec3::new(-1.0, -1.1, 0.5)));
    lighting
}

fn save(frame: &Screenshot, path: &Path) -> Outcome {
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), frame.width(), frame.height());
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(frame.rgba())?;
    Ok(writer.finish()?)
}

#[test]
fn the_field_is_drawn_in_a_few_draws_with_shadows_and_saved() -> Outcome {
    let mut options = Options::default();
    options.validation = true;
    let mut renderer = Renderer::offscreen(320, 180, &options)?;
    add_field(&mut renderer)?;
    let mut shadowless = sunshine();
    shadowless.directional[0].casts_shadow = false;
    let mut brightness = Vec::new();
    for lighting in [shadowless, sunshine()] {
        renderer.draw(&[camera()], &lighting)?;
        renderer.present()?;
        brightness.push(renderer.screenshot()?.rgba().iter().map(|&byte| f64::from(byte)).sum::<f64>());
    }
    assert!(brightness[1] < 0.98 * brightness[0], "the shadows darken nothing: {brightness:?}");
    let stats = renderer.stats();
    assert!(stats.instances > 1000 && stats.draw_calls <= 6, "{stats:?}");

    let path = std::env::current_exe()?.with_extension("png");
    save(renderer.screenshot()?, &path)?;
    let mut saved = vec![0; 4 * 320 * 180];
    png::Decoder::new(std::io::BufReader::new(File::open(&path)?)).read_info()?.next_frame(&mut saved)?;
    assert!(saved == renderer.screenshot()?.rgba());
    assert_eq!(renderer.validation_log().take(), [""; 0]);
    Ok(())
}
