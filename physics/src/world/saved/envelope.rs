//! What surrounds the two parts of a saved world: a header, and a checksum. It is the same in every format.

use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::stored::require;

const MAGIC: [u8; 8] = *b"b3dworld";
/// The version of the durable part.
const FORMAT: u32 = 1;
/// The magic, the format, and the length of each part.
const HEADER_BYTES: usize = 8 + 4 + 2 * 8;
const CHECKSUM_BYTES: usize = 4;

/// Writes the parts in turn, so that the records of one can be freed before those of the next are made.
pub(super) struct Writer {
    bytes: Vec<u8>,
    parts: usize,
}

impl Writer {
    pub fn new() -> Self {
        let mut bytes = [&MAGIC[..], &FORMAT.to_le_bytes()].concat();
        bytes.resize(HEADER_BYTES, 0);
        Self { bytes, parts: 0 }
    }

    pub fn part(self, part: &impl Serialize) -> Self {
        let start = self.bytes.len();
        let mut bytes = postcard::to_extend(part, self.bytes).expect("every sequence has a known length");
        let length = (bytes.len() - start) as u64;
        bytes[12 + 8 * self.parts..][..8].copy_from_slice(&length.to_le_bytes());
        Self { bytes, parts: self.parts + 1 }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(crc32fast::hash(&self.bytes).to_le_bytes());
        self.bytes.shrink_to_fit();
        self.bytes
    }
}

/// The durable part, and the caches. Those may be empty.
pub(super) fn open(bytes: &[u8]) -> Result<[&[u8]; 2]> {
    if !bytes.iter().zip(MAGIC).all(|(&byte, expected)| byte == expected) {
        return Err(Error::NotAWorld);
    }
    let length = bytes.len() as u64;
    let Some(header) = bytes.first_chunk::<HEADER_BYTES>() else {
        return Err(Error::TruncatedWorld { length, needed: (HEADER_BYTES + CHECKSUM_BYTES) as u64 });
    };
    let format = u32::from_le_bytes(std::array::from_fn(|nth| header[8 + nth]));
    if format > FORMAT {
        return Err(Error::NewerWorld { format, latest: FORMAT });
    }

    let lengths = [12, 20].map(|start| u64::from_le_bytes(std::array::from_fn(|nth| header[start + nth])));
    let needed = lengths.into_iter().fold((HEADER_BYTES + CHECKSUM_BYTES) as u64, u64::saturating_add);
    if length < needed {
        return Err(Error::TruncatedWorld { length, needed });
    }
    require(length == needed, "it is longer than its header says")?;
    let (content, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
    require(crc32fast::hash(content).to_le_bytes() == checksum, "its checksum does not match")?;
    require(format > 0, "there is no format 0")?;
    Ok(content[HEADER_BYTES..].split_at(lengths[0] as usize).into())
}
