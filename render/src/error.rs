//! The renderer's errors. Their messages say how to fix the cause.

#[cfg(target_os = "macos")]
const INSTALL_DRIVER: &str =
    "install MoltenVK and the Vulkan loader (`brew install molten-vk vulkan-loader`)";
#[cfg(windows)]
const INSTALL_DRIVER: &str = "install the current driver from the maker of the graphics card";
#[cfg(not(any(target_os = "macos", windows)))]
const INSTALL_DRIVER: &str = "install the Vulkan loader and a driver (on Debian or Ubuntu, \
    `apt install libvulkan1 mesa-vulkan-drivers`, which includes a software driver that needs no GPU)";

/// Why a call on a [`Renderer`](crate::Renderer) failed. The texts are for people, and their wording may change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The Vulkan loader library is missing. The text is the system's reason.
    #[error("the Vulkan loader could not be opened ({0}): {INSTALL_DRIVER}")]
    NoLoader(String),
    /// There is no driver, or none that can run the renderer.
    #[error("no usable Vulkan 1.3 driver was found ({0}): {INSTALL_DRIVER}")]
    NoDriver(String),
    /// Validation was asked for, and its layer is missing.
    #[error(
        "the Vulkan validation layer is missing: install the Vulkan SDK \
         (on Debian or Ubuntu, `apt install vulkan-validationlayers`)"
    )]
    NoValidationLayer,
    /// The window cannot be drawn to.
    #[error("cannot draw to the window: {0}")]
    Window(String),
    /// There is no headset to draw to, or it has been lost. The text says what to install or plug in.
    #[error("{0}")]
    Headset(String),
    /// An argument was rejected, and nothing changed. The text names it and the cause.
    #[error("{0}")]
    Invalid(String),
    /// The GPU or the host has no memory left, or [`Options::memory_limit`](crate::Options::memory_limit) is
    /// reached. The renderer stays usable, and a call that needs less may work.
    #[error("out of graphics memory")]
    OutOfMemory,
    /// The driver has reset or the GPU has gone. Only a new renderer can draw again.
    #[error("the graphics device was lost")]
    DeviceLost,
    /// Any other failure that the driver reported.
    #[error("Vulkan failed: {0}")]
    Vulkan(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns `Error::Invalid` unless `condition` holds.
macro_rules! require {
    ($condition:expr, $($reason:tt)+) => {
        match $condition {
            true => {}
            false => return Err($crate::Error::Invalid(format!($($reason)+))),
        }
    };
}
pub(crate) use require;

/// Whether a number is finite and not negative.
pub(crate) fn is_amount(number: f32) -> bool {
    (0.0..=f32::MAX).contains(&number)
}
