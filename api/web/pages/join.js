/** Where an invite link leads. Nothing is claimed until the player asks, since an invite works only once. */

import { h } from "../page/dom.js";
import { form, labelled } from "../page/widgets.js";
import { keysOf, player } from "../service/keyring.js";
import { request } from "../service/request.js";
import { address, claim } from "../service/seating.js";

/**
 * @param {Shelf} shelf
 * @param {string} id
 * @param {string} seat
 * @param {string} invite
 */
export async function joinPage(shelf, id, seat, invite) {
  const path = `v1/${shelf}/${encodeURIComponent(id)}`;
  // Players keep their invite link as the way back in. A fresh invite has ended the old token.
  const token = keysOf(shelf, id).tokens[seat];
  if (token && (await request(path, { token }).catch(() => null))) {
    location.replace(address(shelf, id, { seat }));
    return h("p", "You have this seat already.");
  }

  /** @type {Api["GameSummary"] | null} A private game shows nothing until the seat is taken. */
  const summary = await request(path).catch(() => null);
  const name = h("input", { maxlength: 80, value: player.name });

  async function join() {
    player.name = name.value;
    await claim(shelf, id, seat, invite);
    location.replace(address(shelf, id, { seat }));
  }

  return h(
    "section.card.narrow",
    h("h1", summary?.name ?? "You are invited"),
    h("p", "This link offers you the seat ", h("strong", seat), ". This browser will keep its key."),
    form(join, labelled("Your name", name), h("button.primary", "Take the seat")),
  );
}
