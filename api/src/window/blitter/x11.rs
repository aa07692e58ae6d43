//! Showing frames as plain X11 images, on a desktop of depth 16 or 30.
//!
//! Mesa's drivers have no swapchain format for depth 16, and its software driver in version 22 shows nothing at depth 30.

use b3d_render::Screenshot;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use x11rb::connection::Connection;
use x11rb::image::{BitsPerPixel, Image, ImageOrder, PixelLayout, ScanlinePad};
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::rust_connection::RustConnection;

pub(crate) struct Blitter {
    connection: RustConnection,
    window: u32,
    context: u32,
    depth: u8,
    /// A pixel's bits for each value of red, of green and of blue.
    bits: Box<[[u32; 3]; 256]>,
}

impl Blitter {
    /// `None` unless the window is on an X11 desktop with other than 8 bits a channel.
    pub(super) fn new(native: &winit::window::Window) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = native.window_handle().ok()?.as_raw() else { return None };
        let (window, (connection, _)) = (handle.window as u32, RustConnection::connect(None).ok()?);
        let id = connection.get_window_attributes(window).ok()?.reply().ok()?.visual;
        let depths = connection.setup().roots.iter().flat_map(|screen| &screen.allowed_depths);
        let visual = depths.flat_map(|depth| &depth.visuals).find(|visual| visual.visual_id == id)?;
        let layout = PixelLayout::from_visual_type(*visual).ok().filter(|layout| layout.depth() != 24)?;
        let context = connection.generate_id().ok()?;
        connection.create_gc(context, window, &Default::default()).ok()?;
        let bits = std::array::from_fn(|byte| {
            [visual.red_mask, visual.green_mask, visual.blue_mask].map(|mask| {
                let shift = mask.trailing_zeros();
                ((byte as u32 * (mask >> shift) + 127) / 255) << shift
            })
        });
        Some(Self { connection, window, context, depth: layout.depth(), bits: Box::new(bits) })
    }

    /// It fails only if the window has gone, which the event loop reports.
    pub fn show(&self, frame: &Screenshot) {
        let bits_per_pixel = if self.depth > 16 { BitsPerPixel::B32 } else { BitsPerPixel::B16 };
        let (length, bits) = (usize::from(bits_per_pixel) / 8, &*self.bits);
        let mut bytes = Vec::with_capacity(frame.rgba().len());
        for &[red, green, blue, _] in frame.rgba().as_chunks().0 {
            let pixel = bits[red as usize][0] | bits[green as usize][1] | bits[blue as usize][2];
            bytes.extend_from_slice(&pixel.to_le_bytes()[..length]);
        }
        let (width, height) = (frame.width() as u16, frame.height() as u16);
        if let Ok(image) = Image::new(
            width,
            height,
            ScanlinePad::Pad16,
            self.depth,
            bits_per_pixel,
            ImageOrder::LsbFirst,
            bytes.into(),
        ) {
            let requests = image.put(&self.connection, self.window, self.context, 0, 0);
            requests.into_iter().flatten().for_each(|request| _ = request.check());
        }
    }
}
