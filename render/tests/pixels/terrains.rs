//! What a terrain's updates cost, and the input that they reject.

use std::cell::Cell;

use b3d_render::*;

use crate::harness::*;

#[test]
fn an_update_reads_as_few_heights_of_a_large_terrain_as_of_a_small_one() {
    let mut renderer = Harness::new();
    let [small, large] = [64, 2048].map(|side| {
        let (terrain, reads) = (renderer.add_terrain(side, side, Material::default()).unwrap(), Cell::new(0));
        let height = |_, _| {
            reads.update(|count| count + 1);
            0.0
        };
        renderer.update_terrain(terrain, &[[40..42, 40..42]], height, |_, _| true).unwrap();
        reads.get()
    });
    assert!(small == large && large < 6000, "{small} {large}");
}

#[test]
fn bad_input_is_rejected() {
    let mut renderer = Harness::new();
    let (terrain, cube) =
        (renderer.add_terrain(4, 4, Material::default()).unwrap(), renderer.cube(Material::default()));
    let layer = TerrainLayer::new(renderer.texture(1, &[[255; 4]]), 1.0);
    let murky =
        with(Material::default(), |it| it.water = Some(with(Water::default(), |water| water.clarity = 0.0)));
    let outcomes = [
        ("cells a side", renderer.add_terrain(0, 4, Material::default()).map(drop)),
        ("cells a side", renderer.add_terrain(4, MAX_TERRAIN_CELLS + 1, Material::default()).map(drop)),
        ("water", renderer.add_terrain(4, 4, murky).map(drop)),
        ("not a terrain", renderer.update_terrain(cube, &[], |_, _| 0.0, |_, _| false)),
        ("not within", renderer.update_terrain(terrain, &[[0..5, 0..1]], |_, _| 0.0, |_, _| false)),
        ("not finite", renderer.update_terrain(terrain, &[[0..1, 0..1]], |_, _| f32::NAN, |_, _| false)),
        ("at most", renderer.set_terrain_layers(terrain, &[layer; MAX_TERRAIN_LAYERS + 1], None)),
        (
            "band",
            renderer.set_terrain_layers(
                terrain,
                &[with(layer, |it| it.slopes = Band::new(1.0, 0.0, 0.0))],
                None,
            ),
        ),
        ("tolerance", renderer.set_terrain_tolerance(terrain, -1.0)),
    ];
    for (words, outcome) in outcomes {
        assert!(
            matches!(&outcome, Err(Error::Invalid(reason)) if reason.contains(words)),
            "{words}: {outcome:?}"
        );
    }
}
