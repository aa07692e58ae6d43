//! The custom properties of nodes and scenes, which a file keeps in its `extras`.

use serde_json::Value;

use crate::assets::Properties;

/// The most memory for those of all nodes. A mesh's are copied for each node that has its own too.
pub(super) const MAX_BYTES: usize = 1 << 28;

/// Roughly what they take in memory, in bytes.
pub(super) fn size(properties: &Properties) -> u64 {
    const ENTRY_BYTES: usize = 128;
    properties.iter().map(|(name, value)| (ENTRY_BYTES + name.len() + value.len()) as u64).sum()
}

/// Those of several objects as one, where a later object takes precedence. `None` if there are none.
pub(super) fn of(objects: &[&Value]) -> Option<Properties> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut properties = std::collections::BTreeMap::new();
    for extras in objects.iter().map(|object| &object["extras"]) {
        match extras {
            Value::Null => {}
            // Exporters keep the names of morph targets there too.
            Value::Object(members) => properties.extend(
                members
                    .iter()
                    .filter(|(name, _)| *name != "targetNames")
                    .map(|(name, value)| (name.clone(), text(value))),
            ),
            other => _ = properties.insert("extras".into(), text(other)),
        }
    }
    (!properties.is_empty()).then(|| properties.into())
}
