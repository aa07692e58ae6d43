//! Cargo needs one target in the root package.
