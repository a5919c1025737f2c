/** The host's invite links. The invite is in a link's fragment, which a browser sends to no server. */

import { fill, h } from "../page/dom.js";
import { copy } from "../page/notice.js";
import { button, popUp } from "../page/widgets.js";
import { changeKeys } from "../service/keyring.js";
import { claim } from "../service/seating.js";

/** @param {import("../service/visit.js").Visit} visit */
export function invitesPanel(visit) {
  const { shelf, id } = visit;
  const node = h("section.card.invites");

  /**
   * @param {string} seat
   * @param {string} invite
   */
  function link(seat, invite) {
    const { href } = new URL(`#/join/${shelf}/${id}/${seat}/${invite}`, location.href);
    return [
      h("input", { readonly: true, value: href, "aria-label": `Invite link for ${seat}`, "data-key": seat }),
      button("Copy", () => copy(href)),
    ];
  }

  /** @param {string} seat */
  async function reinvite(seat) {
    /** @type {Api["Invitation"]} */
    const { invite } = await visit.ask(`/seats/${seat}/invite`, { token: visit.keys.host, body: {} });
    changeKeys(shelf, id, (keys) => (keys.invites[seat] = invite));
    await visit.refresh();
    return invite;
  }

  /** @param {Api["SeatSummary"]} summary */
  function vacancy({ seat }) {
    const invite = visit.keys.invites[seat];
    const take = () => claim(shelf, id, seat, invite).then(() => visit.look({ seat }));
    const means = invite
      ? [link(seat, invite), button("Play it here", take)]
      : button("Invite", () => reinvite(seat));
    return h("li.row", h("strong", seat), means);
  }

  /** @param {Api["SeatSummary"]} summary */
  function replacement({ seat }) {
    return button(`Replace ${seat}`, async () => {
      if (!confirm(`Whoever holds seat ${seat} will lose it. Go on?`)) return;
      popUp(`A new invite for ${seat}`, h("p.row", link(seat, await reinvite(seat))));
    });
  }

  visit.watch(({ summary }) => {
    const { host, tokens } = visit.keys;
    const guests = summary.seats.filter(({ seat, bot }) => !bot && !(seat in tokens));
    const [vacant, taken] = [guests.filter((it) => !it.claimed), guests.filter((it) => it.claimed)];
    node.hidden = !host || !!visit.campaign || summary.status === "finished" || guests.length === 0;
    fill(
      node,
      vacant.length > 0 && [
        h("h2", "Invites"),
        h("p.quiet", "Send each link to one player. It works once."),
        h("ul.stack", vacant.map(vacancy)),
      ],
      taken.length > 0 &&
        h(
          "details",
          { "data-key": "lost" },
          h("summary", "Has a player lost their key?"),
          h("p.row", taken.map(replacement)),
        ),
    );
  });
  return node;
}
