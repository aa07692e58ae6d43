// A stereo pass draws both eyes at once with Vulkan's multiview, each on a layer of its attachments.

// An entry point that depends on the eye sets this first, from its built-in.
var<private> current_view: u32;

fn is_stereo() -> bool {
    return view_count() > 1u;
}

// It is a constant in any other pass.
fn eye_index() -> u32 {
    return select(0u, current_view, is_stereo());
}
