//! The released surface of `b3d-api`, which may only grow.
//!
//! A change that would break a program stops the tables here from compiling. Add a line for whatever is new, and
//! change none that is there.

mod constants;
mod functions;
mod types;
mod usage;
mod usage_tests;

use self::constants::CONSTANTS;
use self::functions::{FAMILIES, FUNCTIONS};
use self::types::TYPES;
use self::usage::Usage;
use crate::source::{self, Item, assert_lists_every, public_items, words};

fn public_functions() -> impl Iterator<Item = Item> {
    public_items().into_iter().filter(|item| item.kind == "fn")
}

#[test]
fn every_public_function_constant_type_and_module_is_pinned() {
    assert_lists_every(&["fn"], FUNCTIONS.iter().map(|&(name, _)| name));
    assert_lists_every(&["const", "static"], CONSTANTS.iter().copied());
    assert_lists_every(&["struct", "enum", "type", "trait"], TYPES.iter().copied());
    assert_lists_every(&["mod"], FAMILIES.iter().copied().chain(["functions"]));
}

#[test]
fn arguments_keep_their_names_and_their_order() {
    for Item { name, signature, .. } in public_functions() {
        let pieces: Vec<&str> = signature.split(": ").collect();
        let found: Vec<&str> = pieces[..pieces.len() - 1].iter().filter_map(|it| words(it).last()).collect();
        let pinned = FUNCTIONS.iter().find(|pinned| pinned.0 == name).map(|pinned| pinned.1);
        assert_eq!(Some(&found[..]), pinned, "of {name}");
    }
}

#[test]
fn every_function_can_be_searched_for_by_its_classic_name() {
    for Item { name, attributes, .. } in public_functions() {
        // `b3dCreatePhysicsBody`, with whichever of its other letters are capitals too.
        let is_classic = |alias: &str| {
            let mut rest = alias;
            let spells = |(number, word): (usize, &str)| {
                let Some((head, tail)) = rest.split_at_checked(word.len()) else { return false };
                rest = tail;
                head.eq_ignore_ascii_case(word) && head.starts_with(char::is_lowercase) == (number == 0)
            };
            name.split('_').enumerate().all(spells) && rest.is_empty()
        };
        assert!(
            attributes.contains("doc(alias") && words(&attributes).any(is_classic),
            "{name} has no alias"
        );
    }
}

#[test]
fn every_function_reports_its_callers_line() {
    let untracked = public_functions().filter(|function| !function.attributes.contains("#[track_caller]"));
    assert_eq!(Vec::from_iter(untracked.map(|function| function.name)), [""; 0]);
}

#[test]
fn every_type_but_a_handle_can_grow() {
    for Item { kind, name, attributes, signature } in public_items() {
        let is_closed = !signature.is_empty() && ["struct", "enum"].contains(&kind.as_str());
        // The fields of an error are private.
        assert!(!is_closed || attributes.contains("#[non_exhaustive]") || name == "Error", "{name}");
    }
}

#[test]
fn every_setting_of_a_body_or_a_character_can_be_read() {
    let names = || FUNCTIONS.iter().map(|&(name, _)| name);
    for setter in names().filter(|name| name.contains("set_physics_body_") || name.contains("set_character_"))
    {
        assert!(
            names().any(|name| name == setter.trim_end_matches("_vec").replacen("_set_", "_get_", 1)),
            "{setter} has no getter"
        );
    }
}

#[test]
fn every_function_and_constant_is_used_by_a_test_of_its_behaviour() {
    let mut files = source::files("tests/engine");
    // These call every function, whatever it does.
    files.retain(|(path, _)| {
        !["surface", "robustness"].iter().any(|tables| path.with_extension("").starts_with(tables))
    });
    let usage = Usage::of(&files);
    let mut untested = Vec::new();
    for Item { name, signature, .. } in public_functions() {
        let tested = if signature.contains("->") { &usage.value_used } else { &usage.used };
        if !tested.contains(&name) {
            untested.push(name);
        }
    }
    untested
        .extend(CONSTANTS.iter().filter(|&&name| !usage.value_used.contains(name)).map(|&name| name.into()));
    assert_eq!(untested, [""; 0]);
}
