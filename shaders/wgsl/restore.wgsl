// Fills a framebuffer with the picture that a render texture has so far.

@group(0) @binding(1) var picture: texture_2d<f32>;

@fragment
fn restore_fragment(point: ScreenPoint) -> FrameOutput {
    var output: FrameOutput;
    output.color = textureLoad(picture, vec2u(point.clip.xy), 0);
    return output;
}
