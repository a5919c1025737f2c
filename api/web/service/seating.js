/** Creates games, and takes seats in them. */

import { changeKeys, player } from "./keyring.js";
import { request, unguessable } from "./request.js";

/**
 * The fragment of a game's or a campaign's page.
 * @param {Shelf} shelf
 * @param {string} id
 * @param {Record<string, string | number | null | undefined>} [query]
 */
export function address(shelf, id, query = {}) {
  return `#/${shelf}/${encodeURIComponent(id)}${queryString(query)}`;
}

/** @param {Record<string, string | number | null | undefined>} query */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/**
 * The seats that a scenario will have. A side that names none has one, with its own id.
 * @param {Api["Scenario"]} scenario
 */
export function seatsOf({ setup }) {
  /** @type {{ id: string, seats?: string[] }[]} */
  const sides = "factions" in setup ? setup.factions : "sides" in setup ? (setup.sides ?? []) : [];
  return sides.flatMap(({ id, seats }) => (seats?.length ? seats : [id]));
}

/**
 * @param {Shelf} shelf
 * @param {string} id
 * @param {string} seat
 * @param {string} invite
 */
export async function claim(shelf, id, seat, invite) {
  const path = `v1/${shelf}/${encodeURIComponent(id)}/seats/${encodeURIComponent(seat)}/claim`;
  /** @type {Api["SeatClaimed"]} */
  const { token } = await request(path, {
    body: { invite, name: player.name || undefined, entropy: unguessable() },
  });
  changeKeys(shelf, id, (keys) => {
    keys.tokens[seat] = token;
    delete keys.invites[seat];
  });
}

/**
 * Creates a game or a campaign, takes some of its seats, and goes to its page.
 * @param {Shelf} shelf
 * @param {Api["CreateGame"] | Api["CreateCampaign"]} body
 * @param {(seat: string) => boolean} isMine
 */
export async function create(shelf, body, isMine) {
  /** @type {Api["GameCreated"]} */
  const { id, host_token, seats } = await request(`v1/${shelf}`, { body });
  const invites = Object.fromEntries(seats.map(({ seat, invite }) => [seat, invite]));
  changeKeys(shelf, id, (keys) => Object.assign(keys, { host: host_token, invites }));
  for (const { seat, invite } of seats) if (isMine(seat)) await claim(shelf, id, seat, invite);
  location.hash = address(shelf, id);
}
