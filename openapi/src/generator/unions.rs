//! Makes every tagged union one flat `oneOf` of named objects, with a discriminator.
//!
//! The domain nests its enums by subject, and wraps structs in variants. utoipa writes those as `oneOf`
//! inside `oneOf` and as `allOf`, which client generators drop or name badly.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::schemas::{pascal_case, reference, referent};

type Named = BTreeMap<String, Value>;

/// Names the ruleset that a command belongs to. The commands of every game lack it.
pub(super) const OWNER: &str = "x-ruleset";

/// Gives an object's schema a required field with one possible value.
pub(super) fn tag(schema: &mut Value, field: &str, value: &str) {
    schema["properties"][field] = json!({ "type": "string", "const": value });
    let mut required = schema["required"].as_array().cloned().unwrap_or_default();
    if !required.contains(&field.into()) {
        required.push(field.into());
    }
    schema["required"] = required.into();
}

pub(super) fn tidied(named: &Named) -> Named {
    let mut tidy = named.clone();
    for (union, schema) in named.iter().filter(|(_, schema)| schema.get("oneOf").is_some()) {
        let members = members(schema, named);
        let is_tag = |field: &&str| members.iter().all(|member| tag_of(member, field).is_some());
        let Some(field) = ["ruleset", "type"].into_iter().find(is_tag) else { continue };

        let (mut references, mut mapping) = (Vec::new(), Map::new());
        for mut member in members {
            let value = tag_of(&member, field).unwrap_or_default().to_owned();
            tag(&mut member, field, &value);
            if union == "Command" {
                member["additionalProperties"] = false.into();
            }
            let name = format!("{union}{}", pascal_case(&value));
            references.push(reference(&name));
            mapping.insert(value, reference(&name)["$ref"].take());
            assert!(tidy.insert(name.clone(), member).is_none(), "two types have the schema name {name}");
        }
        let mut flat =
            json!({ "oneOf": references, "discriminator": { "propertyName": field, "mapping": mapping } });
        if let Some(description) = schema.get("description") {
            flat["description"] = description.clone();
        }
        tidy.insert(union.clone(), flat);
    }
    tidy
}

fn tag_of<'a>(member: &'a Value, field: &str) -> Option<&'a str> {
    let property = &member["properties"][field];
    match property["enum"].as_array().map(Vec::as_slice) {
        Some([only]) => only.as_str(),
        _ => property["const"].as_str(),
    }
}

fn members(schema: &Value, named: &Named) -> Vec<Value> {
    let mut all: Vec<Value> = match schema["oneOf"].as_array() {
        Some(nested) => nested.iter().flat_map(|member| members(member, named)).collect(),
        None => vec![merged(schema, named)],
    };
    if let Some(owner) = schema.get(OWNER) {
        all.iter_mut().for_each(|member| member[OWNER] = owner.clone());
    }
    all
}

/// An `allOf` of objects as one object.
fn merged(schema: &Value, named: &Named) -> Value {
    let Some(parts) = schema["allOf"].as_array() else { return schema.clone() };
    let (mut properties, mut required, mut description) = (Map::new(), Vec::new(), schema.get("description"));
    for part in parts {
        let part = referent(part).and_then(|name| named.get(name)).unwrap_or(part);
        properties.extend(part["properties"].as_object().cloned().unwrap_or_default());
        required.extend(part["required"].as_array().cloned().unwrap_or_default());
        description = description.or(part.get("description"));
    }
    let mut object = json!({ "type": "object", "properties": properties, "required": required });
    if let Some(description) = description {
        object["description"] = description.clone();
    }
    object
}
