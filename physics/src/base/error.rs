//! Why a call was refused.

use crate::base::kinds::{BodyMode, JointKind};

/// Why a call was refused. A refused call changes nothing.
///
/// Match on the variant. Its message, and any words in its fields, are for people, and may be reworded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The id names no body of this world.
    #[error("the body has been removed, or belongs to another world")]
    UnknownBody,
    /// The id names no joint of this world.
    #[error("the joint or one of its bodies has been removed, or it belongs to another world")]
    UnknownJoint,
    /// A number is not finite, or lies outside its limits.
    #[error("{name} is {value:?}, but must be from {min:?} to {max:?}")]
    #[non_exhaustive]
    OutOfRange {
        /// What the number stands for.
        name: &'static str,
        /// The number that was given.
        value: f64,
        /// The lowest value allowed.
        min: f64,
        /// The highest value allowed.
        max: f64,
    },
    /// A count is beyond its limit.
    #[error("there can be at most {limit} {things}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        things: &'static str,
        /// How many there can be.
        limit: usize,
    },
    /// A quaternion is zero or not finite.
    #[error("the rotation must be a finite quaternion that is not zero")]
    InvalidRotation,
    /// The call makes no sense for a body of this mode.
    #[error("a {} body cannot {action}", format!("{mode:?}").to_lowercase())]
    #[non_exhaustive]
    WrongMode {
        /// The body's mode.
        mode: BodyMode,
        /// What was asked of it.
        action: &'static str,
    },
    /// The call makes no sense for a joint of this kind.
    #[error("a {kind} joint has no {lacks}")]
    #[non_exhaustive]
    WrongJoint {
        /// The joint's kind.
        kind: JointKind,
        /// What was asked for.
        lacks: &'static str,
    },
    /// The call is for a character, and the body is not one's.
    #[error("the body is not a character")]
    NotACharacter,
    /// The call would change a character's body, which only the character may do.
    #[error("the body is a character, and can only be changed as one")]
    IsACharacter,
    /// An axis has no direction.
    #[error("the axis must be a finite vector that is not zero")]
    InvalidAxis,
    /// A joint's limits are the wrong way round.
    #[error("the low limit is above the high limit")]
    ReversedLimits,
    /// One body was given where two are needed.
    #[error("the two bodies are the same")]
    SameBody,
    /// One joint was given where two are needed.
    #[error("the two joints are the same")]
    SameJoint,
    /// A shape has no part or triangle of this number.
    #[error("there is no part {part}: the shape has {count}, counted from 0")]
    #[non_exhaustive]
    UnknownPart {
        /// The number that was given.
        part: u32,
        /// How many there are.
        count: u32,
    },
    /// The call is for a compound, and the body has another shape.
    #[error("the body's shape is not a compound")]
    NotACompound,
    /// The call is for a height field, and the body has another shape.
    #[error("the body's shape is not a height field")]
    NotAHeightField,
    /// Only a sensor with an inside can hold a fluid.
    #[error("a fluid needs a sensor whose shape is solid, and not a mesh or a height field")]
    CannotHoldFluid,
    /// The id names no vehicle of this world.
    #[error("the vehicle or its chassis has been removed, or it belongs to another world")]
    UnknownVehicle,
    /// A body can be the chassis of only one vehicle.
    #[error("the body is the chassis of a vehicle already")]
    AlreadyAVehicle,
    /// A vehicle has no wheel of this number.
    #[error("there is no wheel {wheel}: the vehicle has {count}, counted from 0")]
    #[non_exhaustive]
    UnknownWheel {
        /// The number that was given.
        wheel: usize,
        /// How many there are.
        count: usize,
    },
    /// A triangle names a vertex that the mesh does not have.
    #[error("triangle {triangle} uses vertex {index}, but the mesh has {vertices} vertices")]
    #[non_exhaustive]
    VertexOutOfRange {
        /// The triangle's place in the list.
        triangle: usize,
        /// The index that is too large.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// The points of a hull hold no volume.
    #[error("a hull needs points that span at least 0.1 mm in every direction, and are not all in one plane")]
    FlatHull,
    /// A part of a compound is not solid.
    #[error("a height field or a triangle mesh cannot be a part of a compound")]
    MeshInCompound,
    /// A mesh has nothing to collide with.
    #[error("the mesh has no triangle with an area")]
    EmptyMesh,
    /// A shape cannot be converted from or to parry's.
    #[error("the shape cannot be converted: {reason}")]
    #[non_exhaustive]
    UnsupportedShape {
        /// Why, and what to use in its place.
        reason: &'static str,
    },
    /// The bytes do not start as those of a saved world do.
    #[error("the bytes are not a saved world")]
    NotAWorld,
    /// A saved world lacks its end.
    #[error("the saved world is cut short: it has {length} bytes, and needs {needed}")]
    #[non_exhaustive]
    TruncatedWorld {
        /// How many bytes were given.
        length: u64,
        /// How many its header says that it has, or how many a header has.
        needed: u64,
    },
    /// A saved world fails its checksum, or holds what no world can.
    #[error("the saved world is damaged: {reason}")]
    #[non_exhaustive]
    DamagedWorld {
        /// What is wrong with it.
        reason: String,
    },
    /// A saved world is from a later release.
    #[error(
        "the saved world has format {format}, from a newer version of b3d: this one reads formats up to {latest}"
    )]
    #[non_exhaustive]
    NewerWorld {
        /// The version of its format.
        format: u32,
        /// The latest that this release reads.
        latest: u32,
    },
    /// A saved world had some of the program's own code, and no [`Resolver`](crate::Resolver) gave that back.
    #[error(
        "the body with the user data {user_data} was saved with {missing}, which a Resolver must give to World::from_bytes_with"
    )]
    #[non_exhaustive]
    Unresolved {
        /// That of the body.
        user_data: u64,
        /// What it had.
        missing: &'static str,
    },
}

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;
