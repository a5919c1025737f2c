//! Compares what two entries mean, whatever their wording.

use serde_json::Value;

use crate::{Body, wire};

/// The fields in which the rules put their own words. Nothing follows from those, and any release may improve them.
const PROSE: [&str; 4] = ["detail", "how", "purpose", "reason"];

/// In a pattern for a recorded event: the same value as today's event has in that field.
const SAME: &str = "<same>";

pub(super) fn of(body: &Body) -> Value {
    let mut json = wire::json(body);
    strip_prose(&mut json);
    json
}

fn strip_prose(json: &mut Value) {
    match json {
        Value::Object(fields) => {
            fields.retain(|name, value| !(value.is_string() && PROSE.contains(&name.as_str())));
            fields.values_mut().for_each(strip_prose);
        }
        Value::Array(items) => items.iter_mut().for_each(strip_prose),
        _ => {}
    }
}

/// The first place at which two runs of entries mean different things, or at which only one of them has an entry.
pub(super) fn first_difference(today: &[Body], recorded: &[Body]) -> Option<usize> {
    let differs = |(today, recorded): (&Body, &Body)| today != recorded && of(today) != of(recorded);
    let shorter = (today.len() != recorded.len()).then(|| today.len().min(recorded.len()));
    today.iter().zip(recorded).position(differs).or(shorter)
}

/// The rules under which today's entry says what the recorded one does not: each that is cited by a part that differs,
/// or by something around that part. What the recorded entry cites counts for nothing, since a forger chooses it.
pub(super) fn rules_at_odds<'a>(today: &'a Value, recorded: &Value) -> Vec<&'a str> {
    if today == recorded {
        return Vec::new();
    }
    let inner: Vec<Vec<&str>> = match (today, recorded) {
        (Value::Object(fields), _) => {
            let is_alike = today.get("type") == recorded.get("type");
            let other = |name| if is_alike { &recorded[name] } else { &Value::Null };
            fields.iter().map(|(name, part)| rules_at_odds(part, other(name))).collect()
        }
        (Value::Array(items), Value::Array(others)) if items.len() != others.len() => {
            let new = items.iter().filter(|item| !others.contains(item));
            new.map(|item| rules_at_odds(item, &Value::Null)).collect()
        }
        (Value::Array(items), _) => {
            (0..).zip(items).map(|(nth, item)| rules_at_odds(item, &recorded[nth])).collect()
        }
        _ => Vec::new(),
    };
    today.get("rule").and_then(Value::as_str).into_iter().chain(inner.concat()).collect()
}

/// Whether an event has all that a pattern has. Each item of a list in the pattern must fit some item of the event's.
pub(super) fn fits(pattern: &Value, event: &Value, today: &Value) -> bool {
    match (pattern, event) {
        (Value::Object(wanted), Value::Object(_)) => {
            wanted.iter().all(|(name, pattern)| fits(pattern, &event[name], &today[name]))
        }
        (Value::Array(wanted), Value::Array(items)) => {
            wanted.iter().all(|pattern| items.iter().any(|item| fits(pattern, item, &Value::Null)))
        }
        _ => event == if pattern == SAME { today } else { pattern },
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_parts_that_differ_are_blamed_and_only_as_today_cites_them() {
        let shots = |photon: u32, phaser: u32| json!({ "rule": "fire", "shots": [{ "rule": "photon", "damage": photon }, { "rule": "phaser", "damage": phaser }] });
        assert_eq!(rules_at_odds(&shots(8, 4), &shots(8, 5)), ["fire", "phaser"]);
        let relabelled = json!({ "rule": "cloak", "shots": shots(8, 4)["shots"] });
        assert_eq!(rules_at_odds(&shots(8, 4), &relabelled), ["fire"]);
        let without_phaser = json!({ "rule": "fire", "shots": [shots(8, 4)["shots"][0]] });
        assert_eq!(rules_at_odds(&shots(8, 4), &without_phaser), ["fire", "phaser"]);
    }

    #[test]
    fn a_pattern_can_tie_a_recorded_field_to_todays() {
        let (pattern, today) = (json!({ "ship": "<same>", "fade": 4 }), json!({ "ship": "a", "fade": 5 }));
        assert!(fits(&pattern, &json!({ "type": "faded", "ship": "a", "fade": 4 }), &today));
        assert!(!fits(&pattern, &json!({ "ship": "b", "fade": 4 }), &today));
        assert!(!fits(&pattern, &json!({ "ship": "a", "fade": 3 }), &today));
    }
}
