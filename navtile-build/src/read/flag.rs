//! Properties that say yes or no.

use serde_json::Value;

/// Tools with no boolean type hold numbers or text instead. Any other value gives `None`.
pub(super) fn truth(value: &Value) -> Option<bool> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase());
    match text.as_str() {
        "true" | "yes" | "1" | "1.0" => Some(true),
        "false" | "no" | "0" | "0.0" | "null" | "" => Some(false),
        _ => None,
    }
}
