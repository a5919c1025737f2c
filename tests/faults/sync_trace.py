"""Check, from the service's system calls, that it syncs before it acknowledges.

Requests are sent one at a time, so whatever is written to sled's `db` file between a
POST and its reply belongs to that POST. Needs strace.
"""

import argparse
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from service import RULESETS, Failure, Player, Service, conclude

POSTS_PER_RULESET = 20
READS = ("read", "readv", "recvfrom", "recvmsg")
WRITES = ("write", "writev", "pwrite64", "pwritev", "pwritev2", "sendto", "sendmsg")
SYNCS = ("fdatasync", "fsync")

UNFINISHED = " <unfinished ...>"
RESUMED = re.compile(r"<\.\.\. \w+ resumed>")
CALL = re.compile(r"(?P<name>\w+)\(\d+<(?P<file>.*?)>(?P<rest>.*) += (?P<result>\S+)")


@dataclass(frozen=True)
class Call:
    """A system call. `start` and `end` are lines of the trace, and so give order."""

    name: str
    file: str
    data: str
    succeeded: bool
    start: int
    end: int


def calls_in(trace: str) -> Iterator[Call]:
    """Joins the halves in which strace prints a call that another thread interrupts."""
    begun: dict[str, tuple[int, str]] = {}
    for end, line in enumerate(trace.splitlines()):
        thread, text = line.split(maxsplit=1)
        start = end
        if text.endswith(UNFINISHED):
            begun[thread] = end, text.removesuffix(UNFINISHED)
            continue
        if resumed := RESUMED.match(text):
            start, opening = begun.pop(thread)
            text = opening + text[resumed.end() :]
        if call := CALL.match(text):
            data = call["rest"].partition('"')[2]
            succeeded = call["result"].isdigit()
            yield Call(call["name"], call["file"], data, succeeded, start, end)


def acknowledged_posts(calls: list[Call]) -> Iterator[tuple[Call, Call]]:
    """The first read of each POST that succeeded, and the first write of its reply."""
    waiting: dict[str, Call] = {}
    for call in calls:
        if not call.file.startswith("socket:"):
            continue
        if call.name in READS and call.data.startswith("POST "):
            waiting[call.file] = call
        elif call.name in WRITES and call.file in waiting:
            request = waiting.pop(call.file)
            if call.data.startswith("HTTP/1.1 2"):
                yield request, call


def fault_in(request: Call, reply: Call, on_db: list[Call]) -> str | None:
    between = [call for call in on_db if request.end < call.start < reply.start]
    writes = [call for call in between if call.name in WRITES]
    if not writes:
        return "nothing was written to db before the reply"
    written = max(write.end for write in writes)
    syncs = [call for call in between if call.name in SYNCS and call.succeeded]
    if not any(written < sync.start and sync.end < reply.start for sync in syncs):
        return "db was not synced between its last write and the reply"
    return None


def play_traced(binary: Path, data: Path, trace: Path) -> int:
    """Gives the number of POSTs acknowledged."""
    traced = ",".join(READS + WRITES + SYNCS)
    strace = ["strace", "-f", "-y", "-s", "80", "-e", traced, "-o", str(trace)]
    players = [Player(ruleset, seed=1) for ruleset in RULESETS]
    with Service(binary, data, under=strace) as service:
        with service.connect() as client:
            for player in players:
                for _ in range(POSTS_PER_RULESET):
                    player.step(client)
        # strace outlives this signal, and so finishes the trace.
        service.stop()
    return sum(player.acknowledged.total() for player in players)


def check(binary: Path, scratch: Path) -> str:
    data, trace = scratch / "data", scratch / "trace"
    acknowledged = play_traced(binary, data, trace)
    calls = list(calls_in(trace.read_text()))
    posts = list(acknowledged_posts(calls))
    if not posts or len(posts) != acknowledged:
        raise Failure(f"the trace has {len(posts)} of {acknowledged} POSTs")

    on_db = [call for call in calls if call.file == str(data / "sled" / "db")]
    faults = [
        f"POST {request.data.split()[1]}: {fault}"
        for request, reply in posts
        if (fault := fault_in(request, reply, on_db))
    ]
    if faults:
        heading = f"{len(faults)} of {len(posts)} POSTs were acknowledged too soon"
        raise Failure("\n  ".join([heading, *faults]))
    return f"each of {len(posts)} POSTs was written and synced before its reply"


def main() -> str:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the umpire binary")
    binary = parser.parse_args().binary
    if not shutil.which("strace"):
        parser.error("strace is not installed")
    with tempfile.TemporaryDirectory(prefix="umpire-sync-trace-") as scratch:
        # strace names a file by its real path.
        return check(binary, Path(scratch).resolve())


if __name__ == "__main__":
    conclude(main)
