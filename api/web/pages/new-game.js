/** Starts a game from a scenario, or a campaign from a sample. */

import { fill, h } from "../page/dom.js";
import { checkbox, form, labelled, select } from "../page/widgets.js";
import { grouped, titled } from "../page/words.js";
import { player } from "../service/keyring.js";
import { reference } from "../service/request.js";
import { create, seatsOf } from "../service/seating.js";

/** @type {[string, number | undefined][]} */
const TIME_LIMITS = [
  ["No limit", undefined],
  ["2 minutes", 120],
  ["1 hour", 3600],
  ["1 day", 86_400],
  ["3 days", 259_200],
  ["1 week", 604_800],
];

/** @param {Shelf} shelf */
export async function newGamePage(shelf) {
  const isGame = shelf === "games";
  /** @type {Api["ScenarioList"]} */
  const { items } = await reference(isGame ? "v1/scenarios" : "v1/scenarios?ruleset=campaign");
  const scenarios = h(
    "select",
    { onchange: showScenario },
    grouped(items, (it) => it.ruleset).map(([ruleset, group]) =>
      h(
        "optgroup",
        { label: titled(ruleset) },
        group.map((it) => h("option", { value: it.id }, it.name)),
      ),
    ),
  );
  const [summary, seating] = [h("p.quiet"), h("div.fields")];
  const [name, you] = [h("input", { maxlength: 80 }), h("input", { maxlength: 80, value: player.name })];
  const [isPrivate, ownDice, umpire, limit] = [checkbox(), checkbox(), checkbox(), select(TIME_LIMITS)];
  /** @type {Map<string, Editor<string>>} */
  let players = new Map();

  function showScenario() {
    const scenario = items.find((it) => it.id === scenarios.value) ?? items[0];
    /** @type {[string, string][]} */
    const kinds = [
      ["Me", "me"],
      ["A guest", "guest"],
      ["The bot", "bot"],
    ];
    const chooser = (/** @type {boolean} */ isMine) =>
      select(kinds.slice(0, isGame ? 3 : 2), (kind) => kind === (isMine ? "me" : "guest"));
    players = new Map(seatsOf(scenario).map((seat, index) => [seat, chooser(index === 0)]));
    [summary.textContent, name.placeholder] = [scenario.summary, scenario.name];
    fill(
      seating,
      [...players].map(([seat, { node }]) => labelled(`Seat ${seat}`, node)),
    );
  }

  function start() {
    player.name = you.value;
    /** @type {Api["CreateCampaign"]} */
    const common = {
      scenario: scenarios.value,
      name: name.value.trim() || undefined,
      visibility: isPrivate.read() ? "private" : "public",
    };
    /** @type {Api["CreateGame"]} */
    const game = {
      ...common,
      bots: [...players.keys()].filter((seat) => players.get(seat)?.read() === "bot"),
      dice: ownDice.read() ? "entered" : "fair",
      umpire: umpire.read(),
      decision_seconds: limit.read(),
    };
    const isMine = (/** @type {string} */ seat) => (players.get(seat)?.read() ?? "me") === "me";
    return create(shelf, isGame ? game : common, (seat) => seat !== "umpire" && isMine(seat));
  }

  showScenario();
  return h(
    "section.card.narrow",
    h("h1", isGame ? "New game" : "New campaign"),
    form(
      start,
      labelled("Scenario", scenarios),
      summary,
      seating,
      !isGame && h("p.quiet", "You are also its organiser, who sees every faction's secrets."),
      h("div.fields", labelled("Title", name), labelled("Your name", you)),
      isGame && labelled("Time for each decision", limit.node),
      labelled("Private", isPrivate.node, "It is not listed, and only those invited can watch."),
      isGame && labelled("Roll our own dice", ownDice.node, "Players enter their rolls, on trust."),
      isGame &&
        labelled("Add an umpire", umpire.node, "A further seat, which sees everything and settles disputes."),
      h("button.primary", "Start"),
    ),
  );
}
