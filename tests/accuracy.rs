//! A few members of every accuracy family, on b3d. `scripts/compare accuracy` runs many more, and can show one.

#[path = "../benches/accuracy/mod.rs"]
#[expect(dead_code, unused_imports, reason = "the reports are not run here")]
mod accuracy;
#[path = "../benches/scenes/mod.rs"]
#[expect(dead_code, reason = "the standard scenes are not run here")]
mod scenes;

use accuracy::{FAMILIES, Setup, family};
use scenes::engine::build_b3d;

const MEMBERS: u32 = 8;

fn assert_right(name: &str, seeds: impl IntoIterator<Item = u32>) {
    let family = family(name).expect("a known family");
    let failure = |seed| {
        let trial = family.run(seed, Setup::new(build_b3d));
        Some(format!("seed {seed}: {}\n    {}", trial.failures()?, trial.parameters.join(", ")))
    };
    let failures: Vec<_> = seeds.into_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}, but:\n{}", family.claim, failures.join("\n"));
}

/// Large heaps are rare among the seeds. These have about 1,950 and 1,820 crates, under 530 and 205 times a crate's mass.
#[test]
fn the_largest_heaps() {
    assert_right("heap", [119, 242]);
}

/// Each of these is a kind that is rare among the seeds.
#[test]
fn rare_members() {
    // Small boxes that bridge a shallow valley, and that slide fast at the buried side of the next facet.
    assert_right("hill", [3038, 3111, 3921, 4394, 3096, 3199, 3222, 3552, 3991, 4033]);
    // Boxes that skim separate bodies, and land just before a seam.
    assert_right("hill", [200328, 200421, 200578, 201785, 202258, 202318]);
    // Slow bodies, which would gain energy if they sank into each facet.
    assert_right("hill", [200585, 200699, 200652]);
    // A small box lands where four tiles meet.
    assert_right("drop", [150262]);
    // The corner of a tile meets the side of a box of several metres.
    assert_right("slide", [25]);
    // A ring that has landed on its rim, and slaps down.
    assert_right("meshes", [300468, 300537]);
    // Balls of several metres with gaps of 1%.
    assert_right("pool", [115, 1102]);
    // A tilted ring that lands fast, and small ones that pile up within a step.
    assert_right("meshes", [1079, 1193, 1248, 1753]);
    // A body that is deflected in a collision step, towards a wall that it has no contact with.
    assert_right("container", [70030, 80116]);
    // A light load on crates of 1 cm.
    assert_right("heap", [123]);
}

macro_rules! families {
    ($($name:ident)*) => {
        $(
            #[test]
            fn $name() {
                assert_right(stringify!($name), 0..MEMBERS);
            }
        )*

        #[test]
        fn every_family_has_a_test() {
            let names: Vec<_> = FAMILIES.iter().map(|family| family.name).collect();
            assert_eq!(names, [$(stringify!($name)),*]);
        }
    };
}

families! {
    tower coins cards jenga column wall load heap bystander drop landing bounce rattle cradle pool bullet slide
    container corner ricochet hill putt gears meshes crush beads barrels coast
    beam chain swing rotor hub springs strut hoist suspension car steering hand sword press bridge rubble
}
