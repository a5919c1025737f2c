//! An erratum of three lines is enough to correct a table.
//!
//! This program plays duels in a second process of its own, in which one table is wrong. It then audits them by the
//! corrected tables, with errata for some of those mistakes.
#![expect(clippy::unwrap_used, reason = "it is a test")]

use std::env;
use std::process::{Command, ExitCode};

use chrono::DateTime;
use libtest_mimic::{Arguments, Trial};
use serde_json::{Value, json};
use umpire_kernel::wire::read;
use umpire_kernel::{
    Body, Creation, DiceKeys, DiceMode, Finding, Game, Input, Source, Trail, Verdict, audit_rules,
};

umpire_kernel::library! { rulesets: [umpire_ground, umpire_fleet], files: data }

/// Names the weapon whose table is wrong, in the process that plays.
const MISTAKE: &str = "MISTAKE";
/// After every real erratum's.
const REVISION: u32 = 1000;

fn data() -> &'static [(&'static str, &'static str)] {
    let mistake = env::var(MISTAKE).ok();
    let amend = |&(name, text): &(&'static str, &'static str)| {
        let mut page: Value = serde_json::from_str(text).unwrap();
        for weapon in page.get_mut("weapon").and_then(Value::as_array_mut).into_iter().flatten() {
            let id = weapon["id"].clone();
            let is_mistaken = mistake.as_ref().is_some_and(|mistake| id == *mistake);
            match (id.as_str().unwrap(), is_mistaken) {
                ("photon", true) => raise(&mut weapon["mode"][0]["table"]["damage"]),
                ("phaser-1", true) => raise(&mut weapon["mode"][0]["table"]["rows"]),
                // Here the mistake is the real table, and the correction gives the weapon a blind zone.
                ("disruptor", false) => weapon["mode"][0]["table"]["least"] = 9.into(),
                _ => {}
            }
        }
        if mistake.is_none() && name == "fleet/errata" {
            let erratum =
                json!({ "revision": REVISION, "rules": ["fleet.photon", "fleet.disruptor"], "summary": "" });
            page["erratum"].as_array_mut().unwrap().push(erratum);
        }
        (name, &*page.to_string().leak())
    };
    umpire_cases::data().iter().map(amend).collect::<Vec<_>>().leak()
}

fn raise(damage: &mut Value) {
    match damage {
        Value::Array(items) => items.iter_mut().for_each(raise),
        _ => *damage = (damage.as_u64().unwrap() + 1).into(),
    }
}

fn keys() -> DiceKeys {
    DiceKeys::from_seed([5; 32])
}

/// Three turns between bots. With `by_plan`, each seals a ready-made plan whenever it has none.
fn play(dice: DiceMode, by_plan: bool) -> Game {
    let (mut creation, at) = (Creation::default(), DateTime::UNIX_EPOCH);
    creation.dice = dice;
    let opening = creation.begin(Source::Scenario("cruiser-duel"), &[].into(), &keys(), at).unwrap();
    let mut game = Game::replay(opening).unwrap();
    for seat in game.now().waiting_for() {
        game.extend(game.decide(Input::Claim { seat, name: None, entropy: None }, &keys(), at).unwrap());
    }
    while let Some(&seat) = game.now().waiting_for().first().filter(|_| game.now().turn() <= 3) {
        let decision = game.now().prompt(Some(seat)).decision.unwrap();
        let may_plan = by_plan && decision.kind != "energy" && json!(decision)["plan_break"].is_null();
        let plan = decision.choices.into_iter().filter(|choice| may_plan && choice.is_plan());
        let plan = plan.map(|choice| choice.command).find(|plan| json!(plan).to_string().contains("fire"));
        let command = plan.unwrap_or_else(|| game.now().advice(seat).unwrap());
        game.extend(game.decide(Input::Command { seat, command }, &keys(), at).unwrap());
    }
    game
}

/// The entries of a duel that was played with a mistake in one weapon's table.
fn played_with(mistake: &str, how: &str) -> Vec<Value> {
    let output = Command::new(env::current_exe().unwrap()).arg(how).env(MISTAKE, mistake).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn trail(entries: &[Value]) -> Trail {
    let bodies: Vec<Body> = entries.iter().map(|entry| read(entry).unwrap()).collect();
    audit_rules(&bodies, Some(&keys()))
}

fn audit(entries: &[Value], from: usize, to: usize) -> Finding {
    trail(entries).finding(&(from as u64..=to as u64))
}

fn whole(entries: &[Value]) -> Finding {
    audit(entries, 1, entries.len())
}

/// The `seq` of each shot of a weapon.
fn shots(entries: &[Value], rule: &str) -> Vec<usize> {
    let is_shot = |entry: &Value| entry["event"]["type"] == "ship_fired" && entry["rule"] == rule;
    (1..).zip(entries).filter(|(_, entry)| is_shot(entry)).map(|(seq, _)| seq).collect()
}

fn first_hit(entries: &[Value], rule: &str) -> usize {
    shots(entries, rule).into_iter().find(|seq| entries[seq - 1]["event"]["damage"] != 0).unwrap()
}

fn a_changed_result_is_unchecked_there_and_nowhere_else(how: &str) {
    let entries = played_with("photon", how);
    let (hit, finding) = (first_hit(&entries, "fleet.photon"), whole(&entries));
    assert_eq!(finding.verdict, Verdict::Unchecked, "{finding:?}");
    let both = audit(&entries, hit, hit).caveats.concat();
    assert!(
        ["corrected fleet.photon", "8 damage", "9 damage"].iter().all(|phrase| both.contains(phrase)),
        "{both}"
    );

    let is_order = |seq: &usize| entries[seq - 1]["event"]["type"] == "command_given";
    let next_order = (hit..).find(is_order).unwrap();
    assert_eq!(audit(&entries, next_order, next_order).verdict, Verdict::Ok);

    let mut forged = entries.clone();
    let later = (next_order..).find(|seq| entries[seq - 1]["event"]["type"] == "impulse_began").unwrap();
    forged[later - 1]["event"]["impulse"] = 33.into();
    assert_eq!(whole(&forged).seq, Some(later as u64));
}

fn an_order_that_is_now_refused_is_unchecked_with_what_came_of_it(how: &str) {
    let entries = played_with("disruptor", how);
    let finding = whole(&entries);
    assert_eq!(finding.verdict, Verdict::Unchecked, "{finding:?}");
    assert!(
        finding.caveats[0].contains("corrected fleet.disruptor. Today's rules give: a refusal"),
        "{finding:?}"
    );
}

fn a_live_audit_says_nothing_of_a_sealed_order_that_is_now_refused() {
    let entries = played_with("disruptor", "by hand");
    let live = |length: usize| trail(&entries[..length]).without_detail().finding(&(1..=u64::MAX));
    let first = whole(&entries).caveats[0].split(' ').nth(1).unwrap().parse().unwrap();
    assert_eq!(live(first), live(first - 1));
    let later = live(entries.len());
    assert!(
        later.verdict == Verdict::Unchecked && !later.caveats.concat().contains("disruptor"),
        "{later:?}"
    );
}

fn a_change_with_no_erratum_fails_even_if_the_record_cites_one() {
    let mut entries = played_with("phaser-1", "by hand");
    let first = shots(&entries, "fleet.phaser")[0];
    assert_eq!(whole(&entries).seq, Some(first as u64));
    entries[first - 1]["rule"] = "fleet.photon".into();
    assert_eq!(whole(&entries).seq, Some(first as u64));
}

fn an_erratum_excuses_nothing_that_was_judged_after_it() {
    let mut entries = played_with("photon", "by hand");
    for revision in entries.iter_mut().filter_map(|entry| entry["event"].get_mut("revision")) {
        *revision = REVISION.into();
    }
    assert_eq!(whole(&entries).seq, Some(first_hit(&entries, "fleet.photon") as u64));
}

fn main() -> ExitCode {
    if env::var_os(MISTAKE).is_some() {
        let how = env::args().nth(1).unwrap();
        let dice = if how == "with entered dice" { DiceMode::Entered } else { DiceMode::Fair };
        println!("{}", json!(play(dice, how == "by plan").bodies()));
        return ExitCode::SUCCESS;
    }
    macro_rules! trial {
        ($test:ident $(, $how:expr)?) => {
            Trial::test([stringify!($test) $(, $how)?].join(", "), move || {
                $test($($how)?);
                Ok(())
            })
        };
    }
    let trials = ["by hand", "by plan", "with entered dice"]
        .map(|how| trial!(a_changed_result_is_unchecked_there_and_nowhere_else, how))
        .into_iter()
        .chain([
            trial!(an_order_that_is_now_refused_is_unchecked_with_what_came_of_it, "by hand"),
            trial!(an_order_that_is_now_refused_is_unchecked_with_what_came_of_it, "by plan"),
            trial!(a_live_audit_says_nothing_of_a_sealed_order_that_is_now_refused),
            trial!(a_change_with_no_erratum_fails_even_if_the_record_cites_one),
            trial!(an_erratum_excuses_nothing_that_was_judged_after_it),
        ]);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
