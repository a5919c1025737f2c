"""A running service, and players that remember what it has acknowledged."""

import json
import os
import select
import signal
import subprocess
import sys
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from random import Random
from typing import Any, Self

Json = dict[str, Any]
RULESETS = ("ground", "fleet", "battle-rider")
GREETING = "Umpire is listening on http://"
PATIENCE_SECONDS = 60


class Failure(Exception):
    """Why a check did not pass."""


class Client:
    """One connection, for one thread."""

    def __init__(self, address: str) -> None:
        self.connection = HTTPConnection(address, timeout=PATIENCE_SECONDS)

    def close(self) -> None:
        self.connection.close()

    def get(self, path: str, token: str | None = None) -> Json:
        return self.send("GET", path, None, token, None)

    def post(
        self,
        path: str,
        body: Json | bytes,
        token: str | None = None,
        key: str | None = None,
    ) -> Json:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        return self.send("POST", path, data, token, key)

    def items(self, path: str) -> Iterator[Json]:
        """The items of every page."""
        after = ""
        while True:
            page = self.get(f"{path}?limit=1000{after}")
            yield from page["items"]
            if page["next"] is None:
                return
            after = f"&after={page['next']}"

    def send(
        self,
        method: str,
        path: str,
        body: bytes | None,
        token: str | None,
        key: str | None,
    ) -> Json:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        if key:
            headers["Idempotency-Key"] = key
        self.connection.request(method, path, body, headers)
        response = self.connection.getresponse()
        text = response.read().decode()
        if response.status not in (200, 201):
            raise Failure(f"{method} {path} gave {response.status}: {text}")
        reply: Json = json.loads(text)
        return reply


class Service:
    """`umpire serve` on a free port, run by the command `under` if there is one."""

    def __init__(self, binary: Path, data: Path, under: Sequence[str] = ()) -> None:
        settings = ["--listen", "127.0.0.1:0", "--data", str(data), "--log", "warn"]
        # A group of its own, so that a signal reaches the service under a tracer too.
        self.process = subprocess.Popen(
            [*under, str(binary.absolute()), "serve", *settings],
            stdout=subprocess.PIPE,
            text=True,
            process_group=0,
        )
        self.killed = False

    def __enter__(self) -> Self:
        try:
            self.address = self.read_address()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def read_address(self) -> str:
        output = self.process.stdout
        if output and select.select([output], [], [], PATIENCE_SECONDS)[0]:
            line: str = output.readline()
            if line.startswith(GREETING):
                return line.removeprefix(GREETING).strip()
        raise Failure("the service did not start")

    def connect(self) -> closing[Client]:
        return closing(Client(self.address))

    def stop(self) -> None:
        self.end(signal.SIGTERM)

    def kill(self) -> None:
        self.killed = True
        self.end(signal.SIGKILL)

    def end(self, how: signal.Signals) -> None:
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, how)
            self.process.communicate(timeout=PATIENCE_SECONDS)

    @contextmanager
    def repeating(self, steps: Sequence[Callable[[Client], None]]) -> Iterator[None]:
        """Repeats each step in its own thread, and kills the service in their midst."""

        def repeat(step: Callable[[Client], None]) -> None:
            try:
                with self.connect() as client:
                    while True:
                        step(client)
            except (OSError, HTTPException) as error:
                if not self.killed:
                    raise Failure(f"the service stopped answering: {error}") from error

        with ThreadPoolExecutor(len(steps)) as pool:
            threads = [pool.submit(repeat, step) for step in steps]
            try:
                yield
            finally:
                self.kill()
                for thread in threads:
                    thread.result()


@dataclass
class Game:
    """All that the service has acknowledged of one game."""

    id: str
    invites: dict[str, str] = field(default_factory=dict)
    tokens: dict[str, str] = field(default_factory=dict)
    hashes: dict[int, str] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return f"/v1/games/{self.id}"

    def remember(self, *entries: Json) -> None:
        self.hashes.update((entry["seq"], entry["hash"]) for entry in entries)

    def remember_head(self, client: Client) -> None:
        """For a creation or a claim, whose reply has no entries."""
        self.remember(client.get(f"{self.path}/checkpoint"))


class Player:
    """Plays every seat of one game after another, by the listed choices."""

    def __init__(self, ruleset: str, seed: int, restlessness: float = 0) -> None:
        """`restlessness` is the chance, at each step, of leaving for a new game."""
        self.ruleset = ruleset
        self.random = Random(seed)
        self.restlessness = restlessness
        self.games: list[Game] = []
        self.acknowledged: Counter[str] = Counter()

    def step(self, client: Client) -> None:
        """Makes exactly one POST."""
        if not self.games or self.random.random() < self.restlessness:
            self.create(client)
        elif (game := self.games[-1]).invites:
            self.claim(client, game)
        elif waiting := client.get(f"{game.path}/prompt")["waiting_for"]:
            self.command(client, game, game.tokens[waiting[0]])
        else:
            self.create(client)

    def create(self, client: Client) -> None:
        scenarios = client.get(f"/v1/scenarios?ruleset={self.ruleset}")["items"]
        scenario = self.random.choice(scenarios)["id"]
        reply = client.post("/v1/games", {"scenario": scenario})
        game = Game(reply["id"], {s["seat"]: s["invite"] for s in reply["seats"]})
        self.games.append(game)
        self.acknowledged["creations"] += 1
        game.remember_head(client)

    def claim(self, client: Client, game: Game) -> None:
        seat, invite = next(iter(game.invites.items()))
        # A claim may be stored and its reply lost. The same key then gets the token.
        key = str(uuid.uuid5(uuid.NAMESPACE_OID, invite))
        body = {"invite": invite, "entropy": seat}
        reply = client.post(f"{game.path}/seats/{seat}/claim", body, key=key)
        game.tokens[seat] = reply["token"]
        del game.invites[seat]
        self.acknowledged["claims"] += 1
        game.remember_head(client)

    def command(self, client: Client, game: Game, token: str) -> None:
        decision = client.get(f"{game.path}/prompt", token)["decision"]
        choice = self.random.choice(decision["choices"])
        body = {"decision": decision["id"], "choice": choice["id"]}
        game.remember(*client.post(f"{game.path}/commands", body, token)["entries"])
        self.acknowledged["commands"] += 1


def conclude(check: Callable[[], str]) -> None:
    """Prints the check's closing line, or its failure with exit code 1."""
    # By default these signals would skip the clean-up.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        print(check())
    except Failure as failure:
        sys.exit(f"FAILED: {failure}")
