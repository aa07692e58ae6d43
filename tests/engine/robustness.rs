//! No input crashes the engine, or reaches what it was not meant for.

mod bad_numbers;
