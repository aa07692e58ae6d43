// Reduces the depths of a view's occluders to the farthest in each tile. The layout matches `passes/depth_tiles.rs` in b3d-render.

struct TileParams {
    pixels: vec2u,
    tiles: vec2u,
    // The side of a tile, in pixels.
    side: u32,
}

@group(0) @binding(0) var<uniform> params: TileParams;
@group(0) @binding(1) var depths: texture_depth_2d;
@group(0) @binding(2) var<storage, read_write> tiles: array<f32>;

@compute @workgroup_size(8, 8)
fn reduce_depths(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= params.tiles) {
        return;
    }
    // Depth is reversed, and is 0 where nothing was drawn.
    var farthest = 1.0;
    for (var texel = 0u; texel < params.side * params.side && farthest > 0.0; texel++) {
        let pixel = id.xy * params.side + vec2u(texel % params.side, texel / params.side);
        farthest = min(farthest, textureLoad(depths, min(pixel, params.pixels - 1u), 0));
    }
    tiles[id.y * params.tiles.x + id.x] = farthest;
}
