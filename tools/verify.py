"""Check the chain, checkpoint and dice of an Umpire export.

Written from docs/record.md, and shares no code with the service.
Usage: python tools/verify.py FILE
"""

import hmac
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any, NoReturn

import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

Json = dict[str, Any]
ZEROS = bytes(32)
SPACE = re.compile(r"[ \t\r\n]*")


class Fault(Exception):
    """Where an export first goes wrong, and how."""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Blame `place` for a broken requirement or a value of the wrong shape."""
    try:
        yield
    except KeyError as error:
        raise Fault(f"{place}: {error} is missing") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise Fault(f"{place}: {error}") from error


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def unhex(record: Json, field: str, size: int = 32) -> bytes:
    value = bytes.fromhex(record[field])
    well_formed = len(value) == size and value.hex() == record[field]
    require(well_formed, f"the {field} is not {size} bytes in lower-case hex")
    return value


def same(found: object, expected: object) -> bool:
    """Equality as JSON has it: Python alone thinks that `True` is 1."""
    return json.dumps(found) == json.dumps(expected)


def unique_keys(pairs: list[tuple[str, Any]]) -> Json:
    require(len(dict(pairs)) == len(pairs), "an object has the same key twice")
    return dict(pairs)


def no_fractions(number: str) -> NoReturn:
    raise ValueError(f"{number} is not an integer")


def read(data: bytes) -> list[list[Json]]:
    """Split an export into its logs, each from its header to its checkpoint."""
    encoding = "UTF-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "UTF-8"
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = 1 + data.count(b"\n", 0, error.start)
        raise Fault(f"line {line}: this is not {encoding}") from error
    decoder = json.JSONDecoder(
        object_pairs_hook=unique_keys,
        parse_float=no_fractions,
        parse_constant=no_fractions,
    )
    logs: list[list[Json]] = []
    expected = 1
    line, start, end = 1, 0, 0
    while (space := SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        with at(f"line {line}"):
            value, end = decoder.raw_decode(text, start)
            require(isinstance(value, dict), "this is not a JSON object")
            if not logs or "signature" in logs[-1][-1]:
                require(len(logs) < expected, "this follows the checkpoint")
                header = [value.get("format"), value.get("version")]
                require(same(header, ["umpire-log", 1]), "this is not umpire-log 1")
                expected += 0 if logs else value.get("battles", 0)
                logs.append([])
        logs[-1].append(value)
    whole = [log for log in logs if len(log) >= 3 and "signature" in log[-1]]
    if len(whole) < expected:
        raise Fault(f"line {line}: the export is cut off after this")
    return whole


def digest(salt: bytes, body: Json) -> bytes:
    return sha256(salt + rfc8785.dumps(body)).digest()


def link(previous: bytes, entry_digest: bytes) -> bytes:
    return sha256(previous + entry_digest).digest()


def is_signed(checkpoint: Json) -> bool:
    text = "umpire-checkpoint-1\n{game}\n{seq}\n{hash}\n".format_map(checkpoint)
    key = Ed25519PublicKey.from_public_bytes(unhex(checkpoint, "key"))
    try:
        key.verify(unhex(checkpoint, "signature", 64), text.encode())
    except InvalidSignature:
        return False
    return True


def check_chain(entries: list[Json], checkpoint: Json) -> str:
    head = ZEROS
    first_sealed = None
    for seq, entry in enumerate(entries, 1):
        with at(f"seq {seq}"):
            require(same(entry["seq"], seq), "another entry is in its place")
            kind = None
            if "body" in entry or "salt" in entry:
                found = digest(unhex(entry, "salt", 16), entry["body"])
                require(found == unhex(entry, "digest"), "its body was altered")
                kind = entry["body"]["event"]["type"]
            else:
                first_sealed = first_sealed or seq
            head = link(head, unhex(entry, "digest"))
            require(head == unhex(entry, "hash"), "its hash breaks the chain")
            in_place = (kind == "game_created") == (seq == 1)
            require(in_place, "the first entry, and no other, must be game_created")
        if kind == "game_finished" and first_sealed:
            raise Fault(f"seq {first_sealed}: it is sealed, but the game is finished")
        if kind == "game_finished" and seq < len(entries):
            raise Fault(f"seq {seq + 1}: it follows the end of the game")
    last = len(entries)
    with at(f"seq {last + 1}"):
        require(checkpoint["seq"] <= last, "it is missing, by the checkpoint")
    with at(f"seq {last}"):
        expected = [entries[0]["body"]["event"]["game"], last, head.hex()]
        named = [checkpoint["game"], checkpoint["seq"], checkpoint["hash"]]
        require(same(named, expected), "the checkpoint is not of this entry")
        require(is_signed(checkpoint), "the checkpoint's signature is false")
    return f"ok: {last} entries, signed by {checkpoint['key']}"


def stir(entropy: bytes, text: str) -> bytes:
    return sha256(entropy + sha256(text.encode()).digest()).digest()


def die(key: bytes, entropy: bytes, epoch: int, index: int, sides: int) -> int:
    message = entropy + epoch.to_bytes(4, "big") + index.to_bytes(4, "big")
    return 1 + int.from_bytes(hmac.digest(key, message, "sha256"), "big") % sides


class Dice:
    """Follows a log's rolls, and checks each when its key is published."""

    def __init__(self, terms: Json) -> None:
        require(terms["algorithm"] == "hmac-sha256-chain-1", "unknown dice algorithm")
        require(terms["mode"] in ("fair", "entered"), "unknown dice mode")
        self.entered = terms["mode"] == "entered"
        self.commitment = unhex(terms, "commitment")
        self.secret_commitment = unhex(terms, "secret_commitment")
        self.entropy = ZEROS
        self.claimed: set[str] = set()
        self.rolled = False
        self.epoch = 1
        self.counts: Counter[str] = Counter()
        self.waiting: dict[str, list[tuple[int, Json]]] = {"fair": [], "secret": []}

    def roll(self, seq: int, roll: Json) -> None:
        kind, sides, dice = roll["type"], roll["sides"], roll["dice"]
        require(type(sides) is int and sides > 0, "a die has no sides")
        possible = all(type(face) is int and 1 <= face <= sides for face in dice)
        require(possible, f"a d{sides} cannot show {dice}")
        self.rolled = True
        if kind == "entered":
            require(self.entered, "a game with fair dice has an entered roll")
            return
        require(kind in self.waiting, "unknown type of roll")
        due = [self.epoch, self.counts[kind]]
        in_turn = same([roll["epoch"], roll["index"]], due)
        require(in_turn, f"the roll's epoch and index should be {due}")
        self.counts[kind] += len(dice)
        self.waiting[kind].append((seq, roll))

    def event(self, event: Json) -> None:
        match event["type"]:
            case "seat_claimed":
                if event.get("entropy") is not None:
                    in_time = event["seat"] not in self.claimed and not self.rolled
                    require(in_time, "this entropy comes too late")
                    self.entropy = stir(self.entropy, event["entropy"])
                self.claimed.add(event["seat"])
            case "epoch_ended":
                require(same(event["epoch"], self.epoch), "this is another epoch")
                key = unhex(event, "key")
                self.publish("fair", key, self.commitment)
                self.commitment = key
                self.epoch += 1
                self.counts.clear()
            case "game_finished":
                require(not self.waiting["fair"], "the last epoch's key is withheld")
                key = unhex(event, "secret_key")
                self.publish("secret", key, self.secret_commitment)

    def publish(self, kind: str, key: bytes, commitment: bytes) -> None:
        require(sha256(key).digest() == commitment, "this is not the committed key")
        for seq, roll in self.waiting[kind]:
            expected = [
                die(key, self.entropy, roll["epoch"], roll["index"] + n, roll["sides"])
                for n in range(len(roll["dice"]))
            ]
            if roll["dice"] != expected:
                raise Fault(f"seq {seq}: expected {expected}, found {roll['dice']}")
        self.waiting[kind].clear()

    def verdict(self) -> str:
        if self.entered:
            return "unchecked: the players entered the dice"
        if unpublished := [seq for rolls in self.waiting.values() for seq, _ in rolls]:
            return f"unchecked: no key is published yet for seq {min(unpublished)}"
        if self.entropy == ZEROS:
            return "ok: but no seat gave entropy, so the operator could choose them"
        return "ok"


def check_dice(entries: list[Json]) -> str:
    with at("seq 1"):
        dice = Dice(entries[0]["body"]["event"]["dice"])
    for seq, entry in enumerate(entries, 1):
        if "body" in entry:
            with at(f"seq {seq}"):
                for roll in entry["body"].get("rolls", []):
                    dice.roll(seq, roll)
                dice.event(entry["body"]["event"])
    return dice.verdict()


def broken(fault: Fault) -> int:
    print(f"chain: failed at {fault}\ndice: unchecked: the chain is broken")
    return 1


def check(log: list[Json]) -> int:
    """Print the verdicts on one log, and give the exit code."""
    entries, checkpoint = log[1:-1], log[-1]
    try:
        print(f"chain: {check_chain(entries, checkpoint)}")
    except Fault as fault:
        return broken(fault)
    try:
        print(f"dice: {check_dice(entries)}")
    except Fault as fault:
        print(f"dice: failed at {fault}")
        return 1
    return 0


def main() -> int:
    if len(sys.argv) != 2:
        print("usage: python tools/verify.py FILE", file=sys.stderr)
        return 2
    try:
        first, *battles = read(Path(sys.argv[1]).read_bytes())
    except OSError as error:
        print(f"cannot read {sys.argv[1]}: {error.strerror}", file=sys.stderr)
        return 1
    except Fault as fault:
        return broken(fault)
    code = check(first)
    for battle in battles:
        print(f"battle {battle[-1].get('game')!r}")
        code |= check(battle)
    return code


if __name__ == "__main__":
    sys.exit(main())
