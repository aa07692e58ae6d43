//! Bytes that are not as they were saved give an error, or else a world that works.

use fastrand::Rng;

use super::scene::{self, GROUPS, Program, world_of};
use super::{HEADER, parts_of, sealed};
use crate::kit::*;

fn error(bytes: &[u8]) -> Error {
    World::from_bytes_with(bytes, &mut Program).unwrap_err()
}

#[test]
fn bytes_that_are_cut_short_anywhere_are_refused() {
    let bytes = world_of(&GROUPS[..1]).to_bytes();
    for length in 0..bytes.len() {
        assert!(matches!(error(&bytes[..length]), Error::TruncatedWorld { .. }), "at {length}");
    }
    let expected = format!("the saved world is cut short: it has 1000 bytes, and needs {}", bytes.len());
    assert_eq!(error(&bytes[..1000]).to_string(), expected);
}

#[test]
fn a_change_to_any_byte_is_refused() {
    let mut bytes = world_of(&GROUPS[..1]).to_bytes();
    for nth in 0..bytes.len() {
        bytes[nth] ^= 1 << (nth % 8);
        let message = error(&bytes).to_string();
        assert!(
            nth < HEADER || message == "the saved world is damaged: its checksum does not match",
            "{message}"
        );
        bytes[nth] ^= 1 << (nth % 8);
    }
    bytes.push(0);
    assert_eq!(error(&bytes).to_string(), "the saved world is damaged: it is longer than its header says");
}

#[test]
fn another_kind_of_file_and_a_newer_format_are_named() {
    assert_eq!([error(b"\x89PNG\r\n"), error(&[0; 100])], [Error::NotAWorld, Error::NotAWorld]);
    let mut bytes = World::new().to_bytes();
    bytes[8] = 200;
    assert_eq!(
        error(&bytes).to_string(),
        "the saved world has format 200, from a newer version of b3d: this one reads formats up to 1"
    );
}

#[test]
fn a_value_that_no_world_can_have_is_named() {
    let mut world = World::new();
    world.add(dynamic(cube(1.0), 123.0));
    let [mut durable, caches] = parts_of(&world.to_bytes());
    let mass = durable.windows(4).position(|bytes| bytes == 123f32.to_le_bytes()).unwrap();
    durable[mass..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert!(
        error(&sealed(&[durable, caches]))
            .to_string()
            .starts_with("the saved world is damaged: the mass is NaN")
    );
}

#[test]
fn a_hook_or_a_custom_shape_is_never_dropped() {
    for (group, user_data, missing) in
        [(3, scene::HOOKED, "a hook"), (1, scene::CUSTOM, "a custom convex shape")]
    {
        assert_eq!(
            World::from_bytes(&world_of(&[GROUPS[group]]).to_bytes()).unwrap_err().to_string(),
            format!(
                "the body with the user data {user_data} was saved with {missing}, which a Resolver must give to World::from_bytes_with"
            )
        );
    }
}

/// Changes an index, a length, a tag or a number, or moves some bytes.
fn mutate(bytes: &mut Vec<u8>, random: &mut Rng) {
    let (at, from) = (random.usize(..bytes.len() - 8), random.usize(..bytes.len() - 8));
    let float_at = |at: usize| f32::from_le_bytes(bytes[at..][..4].try_into().unwrap());
    let float = (at..bytes.len() - 8).find(|&at| (1e-3..1e4).contains(&float_at(at).abs())).unwrap_or(at);
    // Most indices and tags are small, and most bytes of a float that are not 0 are large.
    let small = (at..bytes.len()).find(|&at| (1..32).contains(&bytes[at])).unwrap_or(at);
    let extremes = [0.0, -0.0, 1e-40, 1e-20, -1.0, 1e5, 1e7, 1e19, -1e30, f32::MAX, f32::INFINITY, f32::NAN];
    let numbers = [
        random.choice(extremes).unwrap(),
        float_at(float) * random.choice([-1.0, 1e-3, 0.5, 1.004, 2.0, 1e3]).unwrap(),
    ];
    match random.u8(..12) {
        0 => bytes[at] ^= 1 << random.u8(..8),
        1 => bytes[at] = random.u8(..3),
        2 | 3 => bytes[small] = random.u8(..16),
        4 => bytes[small] = bytes[small].wrapping_sub(1),
        5..=7 => bytes[float..][..4].copy_from_slice(&random.choice(numbers).unwrap().to_le_bytes()),
        8 => bytes.copy_within(from..from + random.usize(1..8), at),
        9 => _ = bytes.splice(small..=small, [0xff, 0xff, 0xff, 0xff, random.u8(..16)]),
        10 => _ = bytes.drain(at..at + random.usize(1..8)),
        _ => bytes.swap(small, from),
    }
}

/// Steps, reads and takes apart a world, which goes through every index that it holds.
fn exercise(mut world: World, random: &mut Rng) {
    world.set_threads(1).unwrap();
    let ids = Vec::from_iter(world.bodies().map(|body| body.id()));
    for round in 0..4 {
        if round > 0 || random.bool() {
            world.run(2.0 * DT);
        }
        std::hint::black_box((
            super::readings(&world),
            Vec::from_iter(world.bodies().map(|it| (it.contacts().count(), it.contact_points()))),
        ));
        world
            .ray_cast_all([-20.0, 0.3, 5.0 * f64::from(random.u8(..10))], [60.0, 0.0, 0.0], |_| true)
            .unwrap();
        for body in world.bodies() {
            assert!(
                body.position().is_finite() && body.rotation().is_finite() && body.velocity().is_finite(),
                "{body:?}"
            );
        }
        let Some(&id) = random.choice(&ids) else { return };
        _ = match round {
            0 => world.body_mut(id).map(|mut body| body.wake()),
            1 => world.remove_body(id),
            _ => world.set_gravity([1.0, -9.0, 0.0]),
        };
    }
    ids.into_iter().for_each(|id| _ = world.remove_body(id));
    world.step(DT).unwrap();
    assert_eq!((world.stats().bodies, world.stats().contacts, world.stats().joints), (0, 0, 0));
}

/// `B3D_TEST_SEED` is the first case, and `B3D_TEST_WORLDS` how many there are.
#[test]
fn whatever_passes_the_checksum_is_refused_or_can_be_stepped_in_little_memory() {
    const MAX_MEMORY: u64 = 16 << 20;
    let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    let originals = GROUPS.map(|group| parts_of(&world_of(&[group]).to_bytes()));
    let is_accepted = |seed: u64| {
        let mut random = Rng::with_seed(seed);
        let mut parts = random.choice(&originals).unwrap().clone();
        let part = random.usize(..2);
        (0..random.u8(1..4)).for_each(|_| mutate(&mut parts[part], &mut random));
        if part == 0 && random.bool() {
            parts[1].clear();
        }
        let mut is_accepted = false;
        let memory = allocation_counter::measure(|| {
            let loaded = World::from_bytes_with(&sealed(&parts), &mut Program);
            is_accepted = loaded.map(|world| exercise(world, &mut random)).is_ok();
        });
        assert!(memory.bytes_max < MAX_MEMORY, "it took {} bytes", memory.bytes_max);
        is_accepted
    };

    let (first, count) = (setting("B3D_TEST_SEED", 0), setting("B3D_TEST_WORLDS", 2000));
    let (mut accepted, mut failed) = (0, Vec::new());
    for seed in first..first + count {
        let thread = std::thread::Builder::new().name(format!("seed {seed}"));
        match std::thread::scope(|scope| thread.spawn_scoped(scope, || is_accepted(seed)).unwrap().join()) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => failed.push(seed),
        }
    }
    println!("{accepted} of {count} were accepted and stepped");
    assert_eq!(failed, [0; 0], "the seeds that failed");
    assert!(count < 100 || 3 * accepted > count);
}
