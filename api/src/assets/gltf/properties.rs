//! The custom properties of nodes and scenes, which a file keeps in its `extras`.

use serde_json::Value;

use crate::assets::Properties;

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
