/** A game: its board and timeline, the seat's orders, and its units, log and audit. */

import { ordersPanel } from "../orders/panel.js";
import { h } from "../page/dom.js";
import { tabs } from "../page/widgets.js";
import { auditPanel } from "../panels/audit.js";
import { boardPanel } from "../panels/board.js";
import { castOf } from "../panels/cast.js";
import { headingPanel } from "../panels/heading.js";
import { invitesPanel } from "../panels/invites.js";
import { logPanel } from "../panels/log.js";
import { recordsPanel } from "../records/panel.js";
import { Visit } from "../service/visit.js";

/**
 * @param {string} id
 * @param {URLSearchParams} query
 * @param {AbortSignal} left
 */
export async function gamePage(id, query, left) {
  let visit = new Visit("games", id, query, left);
  const summary = await visit.summary();
  if (summary.campaign) {
    const held = new Visit("campaigns", summary.campaign, query, left).keys.tokens;
    const playing = summary.seats.map(({ seat }) => seat).filter((seat) => seat in held);
    query.set("campaign", summary.campaign);
    if (playing.length > 0 && !playing.includes(query.get("seat") ?? "")) query.set("seat", playing[0]);
    visit = new Visit("games", id, query, left);
  }
  const cast = await castOf(visit, summary);
  const hasBoard = summary.ruleset !== "table";
  const [log, audit] = [logPanel(visit), auditPanel(visit)];
  const record = tabs("The record", { Log: log, Audit: audit.node }, { onShow: audit.checkIfShown });
  const orders = [ordersPanel(visit, summary.ruleset), invitesPanel(visit)];
  const page = [
    headingPanel(visit, cast),
    hasBoard
      ? h(
          "div.desk",
          h("div.column", boardPanel(visit, cast, left), recordsPanel(visit, cast)),
          h("div.column", orders, h("section.card.record", record)),
        )
      : h("div.desk.even", h("div.column", orders), h("div.column", h("section.card.record", record))),
  ];
  await visit.begin();
  return page;
}
