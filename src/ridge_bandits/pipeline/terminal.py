"""What a run prints in place of Snakemake's account of every job."""

import json
import logging
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ridge_bandits._support.check import nearest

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
    """`verdicts` and `pages` are under their rules. `planned` gives the rules that the targets need.
    `claims` has every claim's experiment, whether or not the config runs it.
    """

    def __init__(
        self,
        verdicts: Mapping[str, Product],
        pages: Mapping[str, Product],
        planned: Callable[[], set[str]],
        claims: Mapping[str, str],
    ) -> None:
        super().__init__()
        self.verdicts, self.pages, self.planned, self.claims = verdicts, pages, planned, claims
        self.began = time.monotonic()
        self.judged = self._judged()
        self.is_quiet = self.has_run = self.has_failed = False
        self.hint = ""

    def _judged(self) -> set[tuple[str, int]]:
        """Each with its receipt's time, so that one which is forced to run again counts as new."""
        made = {rule: product for rule, product in self.verdicts.items() if product.is_made}
        return {(rule, Path(product.receipt).stat().st_mtime_ns) for rule, product in made.items()}

    def _claims(self, rule: str) -> list[dict[str, str]]:
        return json.loads(Path(self.verdicts[rule].file).read_bytes())["in_words"]

    def _announce(self) -> None:
        wanted, judged = self.planned() & self.verdicts.keys(), self._judged()
        minutes, seconds = divmod(round(time.monotonic() - self.began), 60)
        new = sorted(rule for rule, _ in judged - self.judged)
        for done, rule in enumerate(new, sum(rule in wanted for rule, _ in judged) - len(new) + 1):
            found = _counted(self._claims(rule)) or "done"
            _say(f"[{done}/{len(wanted)}, {minutes}:{seconds:02}] {rule.removeprefix('judge_')}: {found}")
        self.judged = judged

    def _shows_error(self, record: logging.LogRecord, event: str, text: str) -> bool:
        """A job gives its own cause and log, which Snakemake's two copies of its command would bury."""
        self.has_failed = True
        if unknown := re.search(r"No rule to produce (\S+)", text):
            own = self.claims.get(unknown[1])
            self.hint = f"Add {own} to `experiments`." if own else nearest(unknown[1], self.claims).strip()
        if event == "job_error" and not getattr(record, "aux", None):  # which has a cluster's own remarks
            job = vars(record)
            _say(f"The rule {job['rule_name']} failed: see {', '.join(job['log'])}")
            return False
        if ending := re.search(r"pipeline\.job .*((?:returned non-zero|died with)[^\n]*)", text, re.DOTALL):
            if not ending[1].endswith("status 1."):
                _say(f"A job {ending[1]}")
            return False
        return True

    def filter(self, record: logging.LogRecord) -> bool:
        event, text = str(getattr(record, "event", "")), str(record.msg)
        if record.levelno >= logging.ERROR:
            return self._shows_error(record, event, text)
        self.is_quiet |= event == "workflow_started"
        if event == "job_info" and not self.has_run:
            _say("Running. Add --verbose to see every job.")
        self.has_run |= event == "job_info" or text.startswith(_KEPT)
        if event == "job_finished":
            self._announce()
        is_kept = text.startswith(_KEPT) or (self.has_failed and text.startswith(_KEPT_AFTER_AN_ERROR))
        return is_kept or not self.is_quiet or record.levelno > logging.INFO

    def conclude(self) -> None:
        if self.hint:
            _say(self.hint)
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
