"""Tests verify.py against the page's vectors, real exports, and forgeries of them."""

import copy
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

import verify
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from verify import Json

ROOT = Path(__file__).resolve().parent.parent


def run(export: bytes | list[Json]) -> tuple[int, str]:
    """The verifier's exit code, and all that it prints."""
    if isinstance(export, list):
        export = "".join(json.dumps(value) + "\n" for value in export).encode()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "game.ndjson")
        file.write_bytes(export)
        command = [sys.executable, verify.__file__, file]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


def parse(export: bytes) -> list[Json]:
    """An export's values. The header is first, so an entry's index is its seq."""
    return [json.loads(line) for line in export.splitlines()]


def events(export: list[Json], kind: str) -> list[int]:
    opened = (entry for entry in export if "body" in entry)
    return [entry["seq"] for entry in opened if entry["body"]["event"]["type"] == kind]


def rolls(export: list[Json]) -> list[int]:
    return [entry["seq"] for entry in export if "rolls" in entry.get("body", {})]


def resigned(export: list[Json]) -> list[Json]:
    """What an operator can do: number, chain and sign the entries again."""
    header, *entries, checkpoint = copy.deepcopy(export)
    head = verify.ZEROS
    for seq, entry in enumerate(entries, 1):
        if "body" in entry:
            salt = bytes.fromhex(entry["salt"])
            entry["digest"] = verify.digest(salt, entry["body"]).hex()
        head = verify.link(head, bytes.fromhex(entry["digest"]))
        entry.update(seq=seq, hash=head.hex())
    key = Ed25519PrivateKey.generate()
    text = f"umpire-checkpoint-1\n{checkpoint['game']}\n{len(entries)}\n{head.hex()}\n"
    checkpoint.update(
        seq=len(entries),
        hash=head.hex(),
        key=key.public_key().public_bytes_raw().hex(),
        signature=key.sign(text.encode()).hex(),
    )
    return [header, *entries, checkpoint]


def setUpModule() -> None:
    """Start `TEST_BINARY`, or `cargo run`, which on Unix becomes its program."""
    data = unittest.enterModuleContext(tempfile.TemporaryDirectory())
    binary = os.environ.get("TEST_BINARY")
    command = [binary] if binary else ["cargo", "run", "--quiet", "--locked", "--"]
    command += ["serve", "--listen", "127.0.0.1:0", "--data", data, "--log", "warn"]
    service = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    unittest.enterModuleContext(service)
    unittest.addModuleCleanup(service.terminate)
    greeting = service.stdout.readline()
    if "http://" not in greeting:
        raise RuntimeError("the service did not start")
    Game.service = greeting.split()[-1]


class Game:
    """A game on that service, whose seats pick among their choices at random."""

    service: str

    def __init__(self, entropy: str | None = "βeta", **options: str) -> None:
        self.url = f"{self.service}/v1/games"
        self.random = random.Random(1)
        created = self.call("", {"scenario": "crossroads", **options})
        self.url += f"/{created['id']}"
        self.tokens = {}
        for seat in created["seats"]:
            claim = {"invite": seat["invite"], "name": "Zoë 🎲", "entropy": entropy}
            claimed = self.call(f"/seats/{seat['seat']}/claim", claim)
            self.tokens[seat["seat"]] = claimed["token"]
        self.seats = list(self.tokens)

    def fetch(self, path: str, body: Json | None, seat: str | None) -> bytes:
        headers = {"Authorization": f"Bearer {self.tokens[seat]}"} if seat else {}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, headers)
        no_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with no_proxy.open(request, timeout=60) as reply:
            return reply.read()

    def call(self, path: str, body: Json | None = None, by: str | None = None) -> Json:
        return json.loads(self.fetch(path, body, by))

    def send(self, seat: str, **command: object) -> Json:
        return self.call("/commands", {"command": command}, seat)

    def play_to_a_roll(self) -> int:
        """Play until dice have fallen, and give the id of the last decision."""
        while True:
            seat = self.call("/prompt")["waiting_for"][0]
            decision = self.call("/prompt", by=seat)["decision"]
            choice = self.random.choice(decision["choices"])
            if rolls(self.send(seat, **choice["command"])["entries"]):
                return decision["id"]

    def play_past_turn(self, turn: int) -> None:
        while self.call("")["turn"] <= turn:
            self.play_to_a_roll()

    def take_back(self, to: int) -> None:
        asker, *others = self.seats
        self.send(asker, type="request_takeback", to=to)
        for seat in others:
            self.send(seat, type="answer_takeback", agree=True)

    def concede(self) -> None:
        self.send(self.seats[0], type="concede")

    def export(self, seat: str | None = None) -> bytes:
        return self.fetch("/export", None, seat)


class Verdicts(unittest.TestCase):
    def assert_passes(self, export: bytes | list[Json], dice: str = "ok") -> None:
        code, output = run(export)
        self.assertRegex(output, rf"\Achain: ok: .*\ndice: {dice}\n\Z")
        self.assertEqual(code, 0)

    def assert_fails(self, export: bytes | list[Json], check: str, place: str) -> None:
        code, output = run(export)
        self.assertIn(f"{check}: failed at {place}:", output)
        self.assertNotIn("Traceback", output)
        self.assertEqual(code, 1)


class ThePage(unittest.TestCase):
    def setUp(self) -> None:
        page = (ROOT / "docs/record.md").read_text(encoding="utf-8")
        table = page.partition("## Test vectors")[2]
        self.vectors = dict(re.findall(r"^\| (.+) \| `(.+)` \|$", table, re.MULTILINE))

    def test_chain_vectors(self) -> None:
        vectors = self.vectors
        body = json.loads(vectors["canonical body"])
        digest = verify.digest(bytes.fromhex(vectors["salt"]), body)
        self.assertEqual(digest.hex(), vectors["digest"])
        head = verify.link(verify.ZEROS, digest).hex()
        self.assertEqual(head, vectors["hash, as entry 1"])
        checkpoint = {
            "game": "example",
            "seq": 1,
            "hash": head,
            "key": vectors["public key"],
            "signature": vectors["signature, for game `example` at that entry"],
        }
        self.assertTrue(verify.is_signed(checkpoint))
        self.assertFalse(verify.is_signed(checkpoint | {"seq": 2}))

    def test_dice_vectors(self) -> None:
        vectors = self.vectors
        key = bytes.fromhex(vectors["dice key"])
        self.assertEqual(sha256(key).hexdigest(), vectors["its commitment"])
        entropy = verify.stir(verify.stir(verify.ZEROS, "alpha"), "βeta")
        stirred = vectors["entropy, after `alpha` and then `βeta`"]
        self.assertEqual(entropy.hex(), stirred)
        for name, epoch, sides in [
            ("d6 in epoch 1, from index 0", 1, 6),
            ("d20 in epoch 2 with the same key, from index 0", 2, 20),
        ]:
            dice = [int(face) for face in vectors[name].split(",")]
            indices = range(len(dice))
            found = [verify.die(key, entropy, epoch, n, sides) for n in indices]
            self.assertEqual(found, dice)


class RealExports(Verdicts):
    def test_the_kept_exports(self) -> None:
        files = sorted(ROOT.glob("tests/exports/*.ndjson"))
        self.assertTrue(files)
        for file in (file for file in files if file.stem != "campaign"):
            with self.subTest(file.name):
                self.assert_passes(file.read_bytes())

    def test_a_campaign_and_its_battle(self) -> None:
        export = parse((ROOT / "tests/exports/campaign.ndjson").read_bytes())
        code, output = run(export)
        verdicts = r"chain: ok: .*\ndice: ok\n"
        self.assertRegex(output, rf"\A{verdicts}battle .*\n{verdicts}\Z")
        self.assertEqual(code, 0)

        own = next(n for n, value in enumerate(export, 1) if "signature" in value)
        code, output = run(export[:own])
        self.assertEqual((code, "cut off" in output), (1, True))

        export[-2]["body"]["turn"] += 1
        code, output = run(export)
        self.assertEqual((code, "its body was altered" in output), (1, True))

    def test_a_live_game_as_each_caller_sees_it(self) -> None:
        game = Game()
        game.play_past_turn(1)
        game.play_to_a_roll()
        for seat in [None, *game.seats]:
            export = parse(game.export(seat))
            self.assertTrue(any("body" not in entry for entry in export[1:-1]))
            ended = events(export, "epoch_ended")[-1]
            waiting = [seq for seq in rolls(export) if seq > ended]
            self.assert_passes(
                export, f"unchecked: .* {waiting[0]}" if waiting else "ok"
            )

    def test_entered_dice(self) -> None:
        game = Game(dice="entered")
        game.send(game.seats[0], type="enter_dice", values=[3, 5, 1])
        game.play_past_turn(1)
        game.concede()
        self.assert_passes(game.export(), "unchecked: the players entered the dice")

        export = parse(game.export())
        kinds = {export[seq]["body"]["rolls"][0]["type"]: seq for seq in rolls(export)}
        self.assertEqual(set(kinds), {"entered", "fair"})
        change_a_die(export[kinds["fair"]])
        self.assert_fails(resigned(export), "dice", f"seq {kinds['fair']}")

    def test_no_entropy_gets_a_warning(self) -> None:
        game = Game(entropy=None)
        game.concede()
        self.assert_passes(game.export(), "ok: but no seat gave entropy.*")


def change_a_die(entry: Json) -> None:
    roll = entry["body"]["rolls"][0]
    roll["dice"][0] = roll["dice"][0] % roll["sides"] + 1


class AFinishedGame(Verdicts):
    """One game with a takeback and names beyond ASCII: as it is, and forged."""

    @classmethod
    def setUpClass(cls) -> None:
        game = Game(name="Carrefour d’été 戦 \u2028")
        game.play_past_turn(1)
        game.take_back(game.play_to_a_roll())
        game.play_to_a_roll()
        game.play_to_a_roll()
        game.concede()
        cls.file = game.export()

    def setUp(self) -> None:
        self.export = parse(self.file)
        self.seq = rolls(self.export)[-1]
        self.entry = self.export[self.seq]
        self.last = len(self.export) - 2
        self.entropy = verify.ZEROS
        for _ in events(self.export, "seat_claimed"):
            self.entropy = verify.stir(self.entropy, "βeta")

    def test_as_it_is(self) -> None:
        self.assertTrue(events(self.export, "rewound"))
        self.assert_passes(self.file)
        self.assert_passes(resigned(self.export))

    def test_after_windows_or_a_json_tool(self) -> None:
        spread = (json.dumps(value, indent=2, sort_keys=True) for value in self.export)
        text = "\n\n".join(spread).replace("\n", "\r\n")
        for encoding in ["utf-8-sig", "utf-16"]:
            self.assert_passes(text.encode(encoding))

    def test_an_edited_die(self) -> None:
        change_a_die(self.entry)
        self.assert_fails(self.export, "chain", f"seq {self.seq}")
        self.assert_fails(resigned(self.export), "dice", f"seq {self.seq}")

    def test_an_edited_die_with_its_digest(self) -> None:
        change_a_die(self.entry)
        self.entry["digest"] = resigned(self.export)[self.seq]["digest"]
        self.assert_fails(self.export, "chain", f"seq {self.seq}")

    def test_a_dropped_entry(self) -> None:
        del self.export[self.seq]
        self.assert_fails(self.export, "chain", f"seq {self.seq}")

    def test_swapped_entries(self) -> None:
        self.export[4], self.export[5] = self.export[5], self.export[4]
        self.assert_fails(self.export, "chain", "seq 4")

    def test_a_cut_tail(self) -> None:
        kept = self.export[: self.seq]
        self.assert_fails(kept, "chain", f"line {self.seq}")
        self.assert_fails([*kept, self.export[-1]], "chain", f"seq {self.seq}")

    def test_a_false_checkpoint(self) -> None:
        *log, true = self.export
        other = resigned(self.export)[-1]
        for forged in [
            [*log, true | {"signature": other["signature"]}],
            resigned([*log, true | {"game": "another"}]),
        ]:
            self.assert_fails(forged, "chain", f"seq {self.last}")

    def test_an_entry_left_sealed(self) -> None:
        del self.entry["body"], self.entry["salt"]
        self.assert_fails(self.export, "chain", f"seq {self.seq}")

    def test_an_entry_after_the_end(self) -> None:
        self.export.insert(-1, copy.deepcopy(self.export[2]))
        self.assert_fails(resigned(self.export), "chain", f"seq {self.last + 1}")

    def test_a_skipped_index(self) -> None:
        """The dice are the true ones for their index, so only the count can tell."""
        roll = self.entry["body"]["rolls"][-1]
        epoch, index, sides = roll["epoch"], roll["index"], roll["sides"]
        ending = self.export[events(self.export, "epoch_ended")[epoch - 1]]
        key = bytes.fromhex(ending["body"]["event"]["key"])
        indices = range(index, index + len(roll["dice"]) + 1)
        dice = [verify.die(key, self.entropy, epoch, n, sides) for n in indices]
        self.assertEqual(roll["dice"], dice[:-1])
        roll.update(index=index + 1, dice=dice[1:])
        self.assert_fails(resigned(self.export), "dice", f"seq {self.seq}")

    def test_a_roll_passed_off_as_entered(self) -> None:
        self.entry["body"]["rolls"] = [{"type": "entered", "sides": 6, "dice": [6]}]
        self.assert_fails(resigned(self.export), "dice", f"seq {self.seq}")

    def test_a_secret_roll(self) -> None:
        key = bytes.fromhex(self.export[self.last]["body"]["event"]["secret_key"])
        seq = events(self.export, "turn_began")[0]
        dice = [verify.die(key, self.entropy, 1, index, 20) for index in range(3)]
        roll = {"type": "secret", "sides": 20, "dice": dice, "epoch": 1, "index": 0}
        self.export[seq]["body"]["rolls"] = [roll]
        self.assert_passes(resigned(self.export))
        change_a_die(self.export[seq])
        self.assert_fails(resigned(self.export), "dice", f"seq {seq}")

    def test_another_key(self) -> None:
        for kind, field in [("epoch_ended", "key"), ("game_finished", "secret_key")]:
            export = parse(self.file)
            seq = events(export, kind)[0]
            export[seq]["body"]["event"][field] = "01" * 32
            self.assert_fails(resigned(export), "dice", f"seq {seq}")

    def test_a_withheld_key(self) -> None:
        del self.export[self.seq + 1 : self.last]
        self.assert_fails(resigned(self.export), "dice", f"seq {self.seq + 1}")

    def test_late_entropy(self) -> None:
        claim = self.export[events(self.export, "seat_claimed")[0]]
        self.export.insert(self.seq, copy.deepcopy(claim))
        self.assert_fails(resigned(self.export), "dice", f"seq {self.seq}")

    def damaged_files(self) -> Iterator[tuple[bytes, str]]:
        header, first, *_ = self.file.splitlines(keepends=True)
        yield b"", "line 1"
        yield self.file.replace(b'"version":1', b'"version":2', 1), "line 1"
        yield header + first[:50], "line 2"
        yield header + b"\xe9\n", "line 2"
        yield header + b"[" * 100_000, "line 2"
        yield self.file.replace(b'"seq":2,', b'"seq":9,"seq":2,', 1), "line 3"
        yield self.file + first, f"line {self.last + 3}"
        yield self.file.replace(b'"salt"', b'"pepper"', 1), "seq 1"
        yield self.file.replace(b'"turn":0', b'"turn":' + b"9" * 20, 1), "seq 1"

    def test_damaged_files(self) -> None:
        for file, place in self.damaged_files():
            with self.subTest(place):
                self.assert_fails(file, "chain", place)
