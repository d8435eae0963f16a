"""All that a run read, in a form that is quick to store and to hold against the disk."""

import os
from collections.abc import Iterable, Mapping
from threading import Thread
from typing import NamedTuple

from skilllint.base import paths
from skilllint.fs.disk import DISK
from skilllint.fs.filesystem import FOLDER, FileStat
from skilllint.fs.recording import Failed, Question, Reads, ask

_Stamp = tuple[int, int, int, int, int]
_MOST_THREADS = 8


class Evidence(NamedTuple):
    stamps: dict[str, _Stamp]  # of files, and of folders, whose stamp changes with their listing
    answers: dict[Question, str]  # all else, which is asked again

    def holds(self) -> bool:
        """Git answers in threads meanwhile."""
        slow = [question for question in self.answers if question[0] == "ignored"]
        agreed: list[Question] = []

        def compare(questions: Iterable[Question]) -> None:
            agreed.extend(each for each in questions if _spelt(ask(DISK, each)) == self.answers[each])

        threads = [
            Thread(target=compare, args=(slow[at::_MOST_THREADS],), daemon=True)
            for at in range(min(len(slow), _MOST_THREADS))
        ]
        for thread in threads:
            thread.start()
        if any(_stamp(path) != stamp for path, stamp in self.stamps.items()):
            return False
        compare(self.answers.keys() - slow)
        for thread in threads:
            thread.join()
        return len(agreed) == len(self.answers)


def evidence_of(several: Iterable[Reads], roots: Iterable[str], settled_before: int) -> Evidence | None:
    """None if a file was written too recently for its stamp to be trusted, or if two answers disagree."""
    reads: dict[Question, object] = {}
    if any(reads.setdefault(question, answer) != answer for each in several for question, answer in each.items()):
        return None
    # The folders around the roots change for other reasons, so those are listed again.
    evidence, inside = Evidence({}, {}), tuple(f"{root}/" for root in roots)
    for question, answer in reads.items():
        path = question[1]
        if type(answer) is FileStat and answer.kind == "file":
            if answer.changed_at >= settled_before or (stamp := _stamp(path)) is None or stamp[0] >= settled_before:
                return None
            evidence.stamps[path] = stamp
        elif isinstance(answer, dict) and path.startswith(inside) and (stamp := _settled_folder(path, settled_before)):
            evidence.stamps[f"{path}/"] = stamp
        elif not _follows_from_listing(question, answer, reads):
            evidence.answers[question] = _spelt(answer)
    return evidence


def _settled_folder(path: str, settled_before: int) -> _Stamp | None:
    """On Windows a folder's times need not change with its listing."""
    stamp = _stamp(f"{path}/") if os.name == "posix" else None
    return stamp if stamp and stamp[0] < settled_before else None


def _follows_from_listing(question: Question, answer: object, reads: Reads) -> bool:
    if question[0] == "spell":
        return ("list", question[1]) in reads
    is_plain = question[0] == "stat" and (answer == FOLDER or type(answer) is Failed)
    return is_plain and isinstance(reads.get(("list", paths.parent(question[1]))), dict)


def _stamp(path: str) -> _Stamp | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return (
        max(status.st_ctime_ns, status.st_mtime_ns),
        status.st_mtime_ns,
        status.st_size,
        status.st_ino,
        status.st_mode,
    )


def _spelt(answer: object) -> str:
    if isinstance(answer, Mapping):
        return ascii(sorted(answer.items()))
    return ascii(sorted(answer) if isinstance(answer, frozenset) else answer)
