// boardgame.io in memory, with a game in which two players take turns to add one to a counter.
import { createRequire } from "node:module";

const { Server } = createRequire(import.meta.url)("boardgame.io/server");

const game = {
  name: "count",
  setup: () => ({ n: 0 }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: { add: ({ G }) => void (G.n += 1) },
};
const server = Server({ games: [game], origins: false });

// It has no setting for the address, and would listen on all of them.
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
const { appServer } = await server.run(0);

process.on("disconnect", () => process.exit());
process.send(appServer.address().port);
