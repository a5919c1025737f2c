// Prints how many moves a second boardgame.io takes from so many matches at once: `node moves.js 64`.
// A match has a socket for each player, and a move is done when both have its result.
import { fork } from "node:child_process";
import { once } from "node:events";
import { io } from "socket.io-client";

const MOVES = 200;

const server = fork(new URL("server.js", import.meta.url), {
  env: { ...process.env, NODE_ENV: "production" },
  stdio: ["ignore", "ignore", "inherit", "ipc"],
});
setTimeout(() => {
  throw new Error("boardgame.io stopped answering");
}, 180_000);
const base = `http://127.0.0.1:${(await once(server, "message"))[0]}`;

const next = (socket, event) => new Promise((resolve) => socket.once(event, (_, value) => resolve(value)));

async function post(path, body) {
  const request = { method: "POST", headers: { "content-type": "application/json" } };
  const reply = await fetch(`${base}/games/count/${path}`, { ...request, body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(`${path}: ${reply.status}`);
  return reply.json();
}

async function createMatch() {
  const { matchID } = await post("create", { numPlayers: 2 });
  const players = [];
  for (const playerID of ["0", "1"]) {
    const { playerCredentials } = await post(`${matchID}/join`, { playerID, playerName: playerID });
    const socket = io(`${base}/count`, { transports: ["websocket"], forceNew: true });
    socket.emit("sync", matchID, playerID, playerCredentials, 2);
    await next(socket, "sync");
    players.push({ playerID, credentials: playerCredentials, socket });
  }
  return { matchID, players };
}

async function play({ matchID, players }) {
  for (let made = 0; made < MOVES; made++) {
    const { playerID, credentials, socket } = players[made % 2];
    const updates = players.map((player) => next(player.socket, "update"));
    const move = { type: "MAKE_MOVE", payload: { type: "add", args: [], playerID, credentials } };
    socket.emit("update", move, made, matchID, playerID);
    const [state] = await Promise.all(updates);
    if (state.G.n !== made + 1) throw new Error(`move ${made} was not applied`);
  }
}

async function movesASecond(count) {
  const matches = [];
  while (matches.length < count) matches.push(await createMatch());
  const start = performance.now();
  await Promise.all(matches.map(play));
  return (count * MOVES * 1000) / (performance.now() - start);
}

// The first run warms the compiler up.
await movesASecond(20);
console.log(await movesASecond(Number(process.argv[2])));
process.exit();
