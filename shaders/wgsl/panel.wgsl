// Converts the overlay for a headset's compositor, which mixes in linear light.

// Its sRGB values are premultiplied by its alpha, and are not decoded by the look-up.
@group(0) @binding(1) var overlay: texture_2d<f32>;

@fragment
fn panel_fragment(point: ScreenPoint) -> @location(0) vec4f {
    let texel = textureLoad(overlay, vec2u(point.clip.xy), 0);
    let encoded = saturate(texel.rgb / max(texel.a, 1e-6));
    let light = select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
    return vec4f(light * texel.a, texel.a);
}
