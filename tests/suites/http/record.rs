//! The log: its chain, its seals, its filters and its stream.

use serde_json::{Value, json};
use umpire_tests::Server;

use crate::forgery::rechain;
use crate::{boarding, choice, finished, seeded};

#[test]
fn the_chain_follows_from_the_bodies_and_salts() {
    let server = Server::start();
    let log = finished(&server).log("spectator");
    let mut again = log.clone();
    rechain(&mut again);
    assert_eq!(again, log);
    assert!(
        log.iter()
            .all(|entry| entry["text"].is_string() && entry["body"]["at"].as_str().unwrap().len() == 24)
    );
}

#[test]
fn a_sealed_entry_shows_only_its_place_in_the_chain_until_the_end() {
    let server = Server::start();
    let table = boarding(&server);
    let own = table.command("raiders", &choice(&table, "raiders", 1)).ok()["entries"][0].take();
    assert_eq!(own["body"]["audience"], json!({ "type": "side", "side": "raiders" }));
    for outsider in ["defenders", "host", "spectator"] {
        assert_eq!(
            table.log(outsider).pop().unwrap(),
            json!({ "seq": own["seq"], "digest": own["digest"], "hash": own["hash"] })
        );
        assert_eq!(table.get(outsider, "/log?type=command_given").ok()["items"], json!([]));
        table.get(outsider, "/state?side=raiders").problem(403, "forbidden");
    }
    table.command("defenders", &json!({ "type": "concede" })).ok();
    assert!(table.log("spectator").contains(&own));
}

#[test]
fn the_log_filters_by_turn_type_and_unit() {
    let server = Server::start();
    let table = finished(&server);
    let log = table.log("host");
    let unit = log[0]["body"]["event"]["setup"]["units"][0]["id"].clone();
    type Test<'a> = &'a dyn Fn(&Value) -> bool;
    let filters: [(String, Test); 3] = [
        ("turn=2".into(), &|body| body["turn"] == 2),
        ("type=turn_began".into(), &|body| body["event"]["type"] == "turn_began"),
        (format!("unit={}", unit.as_str().unwrap()), &|body| {
            body["event"].to_string().contains(&unit.to_string())
        }),
    ];
    for (query, is_wanted) in filters {
        let wanted: Vec<_> = log.iter().filter(|entry| is_wanted(&entry["body"])).cloned().collect();
        assert!(wanted.len() > 1);
        assert_eq!(
            table.get("host", &format!("/log?limit=1000&{query}")).ok(),
            json!({ "items": wanted, "next": null })
        );
        assert_eq!(table.get("host", &format!("/log?limit=1&{query}")).ok()["next"], wanted[0]["seq"]);
    }
}

#[test]
fn a_stream_resumes_with_no_gap_or_repeat_and_ends_with_the_game() {
    let server = Server::start();
    let table = boarding(&server);
    let events = |lines: &mut dyn Iterator<Item = String>, count: usize| -> Vec<u64> {
        let mut lines = lines.filter(|line| line.starts_with("id: ") || line.starts_with("data: "));
        let mut event = || {
            let (id, data) = (lines.next()?[4..].parse().unwrap(), lines.next()?);
            assert_eq!(serde_json::from_str::<Value>(&data[6..]).unwrap()["seq"], id);
            Some(id)
        };
        std::iter::from_fn(&mut event).take(count).collect()
    };
    let mut seen = events(&mut server.lines(&table.path("/stream")), 4);
    let mut resumed = server.with("Last-Event-ID", "4").lines(&table.path("/stream?after=1"));
    table.play_to_the_end(&mut seeded(2));
    seen.extend(events(&mut resumed, usize::MAX));

    assert_eq!(seen, (1..=table.seq()).collect::<Vec<_>>());
    assert_eq!(table.get("spectator", &format!("/stream?after={}", table.seq())).status, 204);
}

#[test]
fn a_turn_report_has_every_roll_and_what_changed() {
    let server = Server::start();
    let table = finished(&server);
    let log = table.log("host");
    let rolled =
        log.iter().find(|entry| entry["body"]["rolls"].is_array() && entry["body"]["turn"] == 2).unwrap();
    let report = table.get("spectator", "/turns/2").ok();
    let line =
        report["entries"].as_array().unwrap().iter().find(|line| line["seq"] == rolled["seq"]).unwrap();
    assert_eq!(
        [&line["rolls"], &line["rule"], &line["text"]],
        [&rolled["body"]["rolls"], &rolled["body"]["rule"], &rolled["text"]]
    );

    let [before, after] =
        [1, 2].map(|turn| table.get("spectator", &format!("/state?turn={turn}")).ok()["state"].take());
    assert_ne!(report["changes"], json!([]));
    for change in report["changes"].as_array().unwrap() {
        for (state, value) in [(&before, &change["before"]), (&after, &change["after"])] {
            let path = change["path"].as_str().unwrap().split('.');
            let found = path.fold(state, |part, key| match part.as_array() {
                Some(items) => items.iter().find(|item| item["id"] == key).unwrap_or(&Value::Null),
                None => &part[key],
            });
            assert_eq!(found, value);
        }
    }

    let text = table.acting_as("spectator").with("Accept", "text/plain").get(&table.path("/turns/2")).text;
    assert_eq!(text, table.get("spectator", "/turns/2?format=text").text);
    assert!(
        text.contains(&format!("{} [{}]", rolled["text"].as_str().unwrap(), line["rule"].as_str().unwrap())),
        "{text}"
    );
    assert!(text.contains("(epoch 2, index 0)") && text.contains("What changed"), "{text}");
    table.get("spectator", "/turns/99").problem(404, "not_found");
}
