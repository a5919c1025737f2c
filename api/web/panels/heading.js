/** A game's title, how far it has got, and who plays. */

import { fill, h } from "../page/dom.js";
import { badge, labelled, select } from "../page/widgets.js";
import { titled } from "../page/words.js";
import { address } from "../service/seating.js";

/**
 * @param {import("../service/visit.js").Visit} visit
 * @param {import("./cast.js").Cast} cast
 */
export function headingPanel(visit, cast) {
  const node = h("header.heading");
  visit.watch(({ summary }) => {
    const { name, ruleset, status, turn, seats, waiting_for, result } = summary;
    const isMyMove = status === "running" && waiting_for.includes(visit.seat ?? "");
    document.title = `${isMyMove ? "Your move · " : ""}${name} · Umpire`;
    const progress =
      status === "running" ? `${visit.shelf === "games" ? "Turn" : "Round"} ${turn}` : titled(status);
    const players = seats.map(({ seat, side, name, bot }) =>
      h("li.side", { "--side": cast.colour(side ?? "") }, seat, h("small", bot ? "bot" : name)),
    );
    fill(
      node,
      h(
        "div.row",
        h("h1", name),
        badge(titled(ruleset)),
        badge(progress, status === "running" ? "good" : ""),
        summary.dice === "entered" && badge("Dice on trust", "warn"),
        summary.visibility === "private" && badge("Private"),
        summary.campaign && h("a", { href: address("campaigns", summary.campaign) }, "Its campaign"),
      ),
      h("div.row", h("ul.row", { "aria-label": "Seats" }, players), seatChooser(visit)),
      result && outcome(result, cast),
    );
  });
  return node;
}

/** @param {import("../service/visit.js").Visit} visit */
function seatChooser(visit) {
  const held = Object.keys(visit.keys.tokens);
  if (held.length < 2) return badge(visit.seat ? `You are ${visit.seat}` : "Watching");
  const { node, read } = select(
    held.map((seat) => [seat, seat]),
    (seat) => seat === visit.seat,
  );
  node.dataset.key = "seat";
  node.onchange = () => visit.look({ seat: read(), side: null });
  return labelled("You are", node);
}

/**
 * @param {Api["Outcome"]} result
 * @param {import("./cast.js").Cast} cast
 */
function outcome({ winner, reason, scores }, cast) {
  return h(
    "p.outcome.card.row",
    h("strong", winner ? `Won by ${cast.name(winner)}` : "No winner"),
    h("span.quiet", reason),
    scores.map(({ side, points, grade }) => h("span", cast.chip(side), ` ${points}`, grade && ` (${grade})`)),
  );
}
