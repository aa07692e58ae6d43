//! Primitives that are compressed by Draco. Each is decoded into plain buffer views, and given accessors of those.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use serde_json::Value;

use super::document::Document;
use super::json;
use super::primitive::attribute;
use crate::assets::builder::{check_count, require_mesh_memory};
use crate::assets::progress::READING;
use crate::assets::{MeshData, Result};

/// The most bytes that a decoded vertex may have, in all its attributes.
const MAX_VERTEX_BYTES: u64 = 512;

pub(super) fn decompress_all(document: &mut Document) -> Result<()> {
    let (mut compressed, mut vertices, mut triangles) = (Vec::new(), 0_u64, 0_u64);
    for (mesh, source) in document.root.meshes.iter().enumerate() {
        for (number, primitive) in source.primitives.iter().enumerate() {
            let extension = &document.untyped["meshes"][mesh]["primitives"][number]["extensions"]["KHR_draco_mesh_compression"];
            let has_area = matches!(primitive.mode, Valid(Mode::Triangles | Mode::TriangleStrip));
            let Some(positions) =
                attribute(primitive, Semantic::Positions).filter(|_| has_area && extension.is_object())
            else {
                continue;
            };
            let count =
                |index: Index<Accessor>| document.get(index, "accessor").map(|accessor| accessor.count.0);
            let corners = count(primitive.indices.unwrap_or(positions))?;
            let faces = if primitive.mode == Valid(Mode::Triangles) { corners / 3 } else { corners };
            vertices = vertices.saturating_add(count(positions)?);
            triangles = triangles.saturating_add(faces);
            compressed.push((mesh, number, extension.clone(), faces));
        }
    }
    check_count(vertices, MeshData::MAX_VERTICES, "vertices")?;
    check_count(triangles, MeshData::MAX_TRIANGLES, "triangles")?;
    for (mesh, number, extension, faces) in compressed {
        document.folder.progress.advance(READING, 1, 1)?;
        let primitive = document.root.meshes[mesh].primitives[number].clone();
        let plain = decompress(document, primitive, &extension, faces);
        document.root.meshes[mesh].primitives[number] =
            plain.map_err(|cause| format!("mesh {mesh}: its Draco data {cause}"))?;
    }
    Ok(())
}

/// `faces` is the number that the file declares. Encoders split and merge vertices, so their declared number is not relied on.
fn decompress(
    document: &mut Document,
    mut primitive: Primitive,
    extension: &Value,
    faces: u64,
) -> Result<Primitive> {
    let unreadable = |cause| format!("cannot be read: {cause}");
    require_mesh_memory(faces, faces).map_err(unreadable)?;
    let view = json::index(&extension["bufferView"]).ok_or("has no buffer view")?;
    let mut limits = DecodeLimits::default();
    limits.max_faces = faces;
    limits.max_points = 3 * faces;
    limits.max_decoded_bytes = 3 * faces * MAX_VERTEX_BYTES;
    let mut source = DecoderBuffer::new(document.view(view).map_err(unreadable)?.0).with_limits(limits);
    let mut mesh = Mesh::new();
    MeshDecoder::new().decode(&mut source, &mut mesh).map_err(|error| format!("is damaged: {error}"))?;

    for (semantic, index) in &mut primitive.attributes {
        let Valid(semantic) = semantic else { continue };
        let name = semantic.to_string();
        // One that the extension does not list is stored plain.
        let Some(id) = extension["attributes"][&name].as_u64() else { continue };
        let decoded = u32::try_from(id)
            .ok()
            .and_then(|id| mesh.attribute_by_unique_id(id))
            .ok_or_else(|| format!("has no {name}"))?;
        let (bytes, layout) =
            unpack(decoded, mesh.num_points()).ok_or_else(|| format!("has a damaged {name}"))?;
        let normalized = document.get(*index, "accessor").is_ok_and(|declared| declared.normalized);
        *index = add_accessor(document, bytes, mesh.num_points(), layout, normalized).map_err(unreadable)?;
    }
    let corners = mesh.faces().iter().flatten().flat_map(|corner| corner.0.to_le_bytes()).collect();
    let layout = (ComponentType::U32, Type::Scalar);
    primitive.indices =
        Some(add_accessor(document, corners, 3 * mesh.num_faces(), layout, false).map_err(unreadable)?);
    primitive.mode = Valid(Mode::Triangles);
    Ok(primitive)
}

/// The value of each of `count` points, end to end.
fn unpack(attribute: &PointAttribute, count: usize) -> Option<(Vec<u8>, (ComponentType, Type))> {
    let component = match attribute.data_type() {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Uint32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        _ => return None,
    };
    let kind = *[Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4]
        .get(usize::from(attribute.num_components()).checked_sub(1)?)?;
    let (size, stride) =
        (component.size() * kind.multiplicity(), usize::try_from(attribute.byte_stride()).ok()?);
    let mut bytes = Vec::with_capacity(count * size);
    for point in 0..count as u32 {
        let start = (attribute.mapped_index(PointIndex(point)).0 as usize).checked_mul(stride)?;
        bytes.extend(attribute.buffer().data().get(start..)?.get(..size)?);
    }
    Some((bytes, (component, kind)))
}

fn add_accessor(
    document: &mut Document,
    bytes: Vec<u8>,
    count: usize,
    (component, kind): (ComponentType, Type),
    normalized: bool,
) -> Result<Index<Accessor>> {
    document.charge_decompressed(bytes.len() as u64)?;
    let buffer_view = Some(document.add_view(bytes));
    Ok(document.root.push(Accessor {
        buffer_view,
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(kind),
        normalized,
        min: None,
        max: None,
        name: None,
        sparse: None,
        extensions: None,
        extras: Default::default(),
    }))
}
