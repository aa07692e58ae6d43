//! Reading files whose size and kind cannot be trusted.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

/// The most bytes that are read from one file.
pub(super) const MAX_FILE_BYTES: u64 = 1 << 31;

/// The bytes of a regular file. The error gives the cause, and leaves the path to the caller.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, String> {
    let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
    // A pipe or a device might never end.
    if !metadata.is_file() {
        return Err("it is not a regular file".into());
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(format!("its {} bytes are over the limit of {MAX_FILE_BYTES}", metadata.len()));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)
        .and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    Ok(bytes)
}
