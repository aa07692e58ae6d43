//! The Vulkan loader and instance, and the validation layer's callback.

use std::ffi::{CStr, c_char, c_void};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ash::{ext, khr, vk};

use super::{VkResultExt, VulkanHost, from_vk_result};
use crate::error::Result;
use crate::{Error, ValidationLog};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Where package managers put the loader that the system's own search does not find.
const FALLBACK_LOADERS: &[&str] = if cfg!(target_os = "macos") {
    &["/opt/homebrew/lib/libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib", "libMoltenVK.dylib"]
} else {
    &[]
};

/// Held while instances and devices are made and destroyed. That is when the loader opens and closes drivers
/// and layers, whose global state is not thread-safe.
pub fn loader_lock() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct VulkanInstance {
    pub entry: &'static ash::Entry,
    pub raw: ash::Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    /// The layer holds its address, which moving a `Box` would make invalid.
    pub log: Arc<ValidationLog>,
}

impl VulkanInstance {
    pub fn new(
        window_extensions: &[*const c_char],
        validation: bool,
        host: Option<&dyn VulkanHost>,
    ) -> Result<Arc<Self>> {
        let log = Arc::<ValidationLog>::default();
        let entry = load()?;
        let raw = create(entry, window_extensions, validation.then_some(&log), host)?;
        let mut instance = Self { entry, raw, messenger: vk::DebugUtilsMessengerEXT::null(), log };
        if validation {
            let debug = ext::debug_utils::Instance::new(entry, &instance.raw);
            // SAFETY: the extension is enabled, and the log outlives the messenger.
            instance.messenger =
                unsafe { debug.create_debug_utils_messenger(&messenger_info(&instance.log), None) }
                    .checked()?;
        }
        Ok(Arc::new(instance))
    }
}

impl Drop for VulkanInstance {
    fn drop(&mut self) {
        let _lock = loader_lock();
        // SAFETY: every device and surface holds this instance, so all are gone.
        unsafe {
            if self.messenger != vk::DebugUtilsMessengerEXT::null() {
                ext::debug_utils::Instance::new(self.entry, &self.raw)
                    .destroy_debug_utils_messenger(self.messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

/// Opens the loader, which then stays open for the life of the process.
fn load() -> Result<&'static ash::Entry> {
    static ENTRY: OnceLock<ash::Entry> = OnceLock::new();
    if let Some(entry) = ENTRY.get() {
        return Ok(entry);
    }
    // SAFETY: these are the system's Vulkan loaders, and the one that is kept is never closed.
    let loaded = unsafe {
        ash::Entry::load().or_else(|error| {
            FALLBACK_LOADERS.iter().find_map(|path| ash::Entry::load_from(path).ok()).ok_or(error)
        })
    };
    let entry = loaded.map_err(|error| Error::NoLoader(error.to_string()))?;
    Ok(ENTRY.get_or_init(|| entry))
}

fn create(
    entry: &ash::Entry,
    window_extensions: &[*const c_char],
    log: Option<&ValidationLog>,
    host: Option<&dyn VulkanHost>,
) -> Result<ash::Instance> {
    let _lock = loader_lock();
    let application = vk::ApplicationInfo::default().engine_name(c"b3d").api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    let mut extensions = window_extensions.to_vec();

    // The loader hides MoltenVK from a program that does not ask for it.
    // SAFETY: a query with no arguments.
    let available = unsafe { entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
    if has_extension(&available, khr::portability_enumeration::NAME) {
        extensions.push(khr::portability_enumeration::NAME.as_ptr());
        info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }

    let layers = [VALIDATION_LAYER.as_ptr()];
    let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
    let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
    let mut messenger = log.map(messenger_info);
    if let Some(messenger) = &mut messenger {
        extensions.extend([ext::debug_utils::NAME.as_ptr(), ext::validation_features::NAME.as_ptr()]);
        info = info.enabled_layer_names(&layers).push_next(&mut features).push_next(messenger);
    }

    let info = info.enabled_extension_names(&extensions);
    // SAFETY: all that `info` points to is alive, and the log outlives the instance.
    let made = unsafe {
        match host {
            Some(host) => host.create_instance(entry, &info)?,
            None => entry.create_instance(&info, None),
        }
    };
    made.map_err(|result| match result {
        vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
        vk::Result::ERROR_INCOMPATIBLE_DRIVER => Error::NoDriver("the loader found no driver".into()),
        vk::Result::ERROR_EXTENSION_NOT_PRESENT => Error::NoDriver("none supports this display".into()),
        vk::Result::ERROR_INITIALIZATION_FAILED => Error::NoDriver("none could start".into()),
        other => from_vk_result(other),
    })
}

/// Whether `name` is one of `extensions`.
pub fn has_extension(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

/// General messages are left out: they are the loader's notes about other installed drivers and layers.
fn messenger_info(log: &ValidationLog) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
        .pfn_user_callback(Some(on_message))
        .user_data(std::ptr::from_ref(log).cast_mut().cast())
}

unsafe extern "system" fn on_message(
    _severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _kind: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `messenger_info` gave it.
    let (name, text, log) = unsafe {
        ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), &*log.cast::<ValidationLog>())
    };
    let [name, text] = [name, text].map(|part| part.unwrap_or_default().to_string_lossy());
    // A logger that panics must not unwind into the layer, which would abort the process.
    _ = std::panic::catch_unwind(|| log::error!("{name}: {text}"));
    log.push(format!("{name}: {text}"));
    vk::FALSE
}
