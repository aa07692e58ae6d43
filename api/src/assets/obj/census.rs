//! Counts what an OBJ file holds, many times faster than parsing it, so that one past a limit is refused before it takes memory.

use super::parse::{FaceVertex, ObjFace};
use crate::assets::builder::{check_count, require_mesh_memory};
use crate::assets::memory::require_memory;
use crate::assets::{MeshData, Result};

/// Lines that are continued are counted short, so the parser checks the limits too.
pub(super) fn check_size(text: &str) -> Result<()> {
    let (mut positions, mut attributes, mut faces, mut triangles) = (0, 0, 0, 0);
    for line in text.as_bytes().split(|byte| matches!(byte, b'\n' | b'\r')) {
        match line.trim_ascii_start() {
            [b'v' | b'V', b' ' | b'\t', ..] => positions += 1,
            [b'v' | b'V', ..] => attributes += 1,
            [b'f' | b'F', rest @ ..] if rest.first().is_some_and(u8::is_ascii_whitespace) => {
                faces += 1;
                triangles += count_corners(rest).saturating_sub(2);
            }
            _ => {}
        }
    }
    check_count(positions, MeshData::MAX_VERTICES, "vertices")?;
    check_count(triangles, MeshData::MAX_TRIANGLES, "triangles")?;
    let parsed = 12 * (positions + attributes)
        + size_of::<ObjFace>() as u64 * faces
        + size_of::<FaceVertex>() as u64 * (triangles + 2 * faces);
    // A list that grows may have twice its length, beside its old copy. The triangles are built while those exist.
    require_memory(3 * parsed + 48 * triangles)?;
    require_mesh_memory(positions.min(3 * triangles), triangles)
}

fn count_corners(face: &[u8]) -> u64 {
    let (mut count, mut after_space) = (0, false);
    for &byte in face.iter().take_while(|&&byte| byte != b'#') {
        count += u64::from(after_space && (byte.is_ascii_digit() || byte == b'-'));
        after_space = byte.is_ascii_whitespace();
    }
    count
}
