"""What a run prints in place of Snakemake's account of every job. Warnings and errors pass as they are."""

import json
import logging
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

_KEPT = "Nothing to be done"
_KEPT_AFTER_AN_ERROR = "Complete log"


class Product(NamedTuple):
    """A rule's file, which counts only while its receipt stands."""

    file: str
    receipt: str

    @property
    def is_made(self) -> bool:
        return Path(self.receipt).exists() and Path(self.file).exists()


def _counted(claims: Iterable[Mapping[str, str]]) -> str:
    counts = Counter(claim["verdict"] for claim in claims).most_common()
    return ", ".join(f"{count} {verdict}" for verdict, count in counts)


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


class Terminal(logging.Filter):
    """`verdicts` and `pages` are under their rules. `planned` gives the rules that the targets need."""

    def __init__(
        self, verdicts: Mapping[str, Product], pages: Mapping[str, Product], planned: Callable[[], set[str]]
    ) -> None:
        super().__init__()
        self.verdicts, self.pages, self.planned = verdicts, pages, planned
        self.began = time.monotonic()
        self.judged = {rule for rule, product in verdicts.items() if product.is_made}
        self.is_quiet = self.has_run = self.has_failed = False

    def _claims(self, rule: str) -> list[dict[str, str]]:
        return json.loads(Path(self.verdicts[rule].file).read_bytes())["in_words"]

    def _announce(self) -> None:
        wanted = [rule for rule in self.verdicts if rule in self.planned()]
        judged = {rule for rule in wanted if self.verdicts[rule].is_made}
        minutes, seconds = divmod(round(time.monotonic() - self.began), 60)
        new = sorted(judged - self.judged)
        for done, rule in enumerate(new, len(judged) - len(new) + 1):
            found = _counted(self._claims(rule)) or "done"
            _say(f"[{done}/{len(wanted)}, {minutes}:{seconds:02}] {rule.removeprefix('judge_')}: {found}")
        self.judged = judged

    def filter(self, record: logging.LogRecord) -> bool:
        event, text = str(getattr(record, "event", "")), str(record.msg)
        self.is_quiet |= event == "workflow_started"
        self.has_failed |= record.levelno >= logging.ERROR
        if event == "job_info" and not self.has_run:
            _say("Running. Add --verbose to see every job.")
        self.has_run |= event == "job_info" or text.startswith(_KEPT)
        if event == "job_finished":
            self._announce()
        is_kept = text.startswith(_KEPT) or (self.has_failed and text.startswith(_KEPT_AFTER_AN_ERROR))
        return is_kept or not self.is_quiet or record.levelno > logging.INFO

    def conclude(self) -> None:
        if not self.has_run:
            return
        planned = self.planned()
        wanted = [rule for rule in self.verdicts if rule in planned]
        claims = [claim for rule in wanted if self.verdicts[rule].is_made for claim in self._claims(rule)]
        asked = [claim for claim in claims if claim["id"] in planned]
        for claim in asked:
            _say(f"\n{claim['id']} is {claim['verdict']}. {claim['finding']}")
        surprises = [claim for claim in asked or claims if claim["verdict"] != claim["expected"]]
        if claims and not asked:
            count = f"{len(claims)} claim{'s' * (len(claims) > 1)}: {_counted(claims)}."
            _say(f"\n{count} {len(surprises) or 'None'} unexpected.")
        for claim in surprises:
            _say(f"Unexpected: {claim['explained']}")
        if missing := [rule.removeprefix("judge_") for rule in wanted if not self.verdicts[rule].is_made]:
            _say(f"Not finished: {', '.join(missing)}.")
        for rule, page in self.pages.items():
            if rule in planned and page.is_made:
                _say(f"The report is {page.file}")
