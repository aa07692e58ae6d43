//! Reading files whose size and kind cannot be trusted.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

/// The most bytes that are read from one file, and from all the files that one model names.
pub(crate) const MAX_FILE_BYTES: u64 = 1 << 31;

/// The bytes of a regular file, if they are within `limit`. The error leaves the path to the caller.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
    // A pipe or a device might never end.
    if !metadata.is_file() {
        return Err("it is not a regular file".into());
    }
    if metadata.len() > limit {
        return Err(format!("its {} bytes are over the limit of {limit}", metadata.len()));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)
        .and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    Ok(bytes)
}
