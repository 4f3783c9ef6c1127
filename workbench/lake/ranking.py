"""Put a data set's tables and documents in order of their use for a question."""

import re
from collections import defaultdict
from itertools import zip_longest

from workbench.lake.joins import Key
from workbench.lake.search import Index, best_first
from workbench.lake.subjects import FIELD_WEIGHTS, FileSubject, Subject, TableSubject

_GUIDE_BONUS = 0.4  # as a share of the best score
_JOIN_BONUS = 0.25  # for a look-up table, as a share of the score of a leading table that refers to it
_LEADERS = 3


class Ranking:
    def __init__(self, subjects: list[Subject], joins: list[list[Key]]) -> None:
        self._subjects = subjects
        self._index = Index((subject.fields() for subject in subjects), FIELD_WEIGHTS)
        self._guides = [
            number for number, subject in enumerate(subjects) if isinstance(subject, FileSubject) and subject.is_guide
        ][:_LEADERS]
        number_of = {subject.label: at for at, subject in enumerate(subjects) if isinstance(subject, TableSubject)}
        self._lookups: dict[int, set[int]] = defaultdict(set)
        for keys in joins:
            owners = [number_of[key.table] for key in keys if key.unique]
            if len(owners) <= _LEADERS:  # a key that is unique everywhere, such as a year, points nowhere
                for key in keys:
                    self._lookups[number_of[key.table]].update(owners)

    def named(self, text: str) -> list[Subject]:
        """The subjects whose file or table name is spelled out in `text`, the longest name first."""
        text = text.casefold()
        found = [
            (name, subject)
            for subject in self._subjects
            for name in subject.names
            if name.casefold() in text and _spelled_out(name.casefold(), text)
        ]
        return list(dict.fromkeys(subject for _, subject in sorted(found, key=lambda pair: -len(pair[0]))))

    def matching(self, question: str, focus: str) -> list[Subject]:
        """The subjects that match, best first. Those for `focus` take turns with those for the question."""
        turns = zip_longest(best_first(self._index.scores(focus)), best_first(self._scores(question)))
        numbers = dict.fromkeys(number for turn in turns for number in turn if number is not None)
        return [self._subjects[number] for number in numbers]

    def _scores(self, question: str) -> dict[int, float]:
        scores = self._index.scores(question)
        leaders = {number: scores[number] for number in best_first(scores)[:_LEADERS]}
        bonuses = dict.fromkeys(self._guides, _GUIDE_BONUS * max(leaders.values(), default=1))
        for leader, score in leaders.items():
            for lookup in self._lookups[leader] - leaders.keys():
                bonuses.setdefault(lookup, _JOIN_BONUS * score)
        return scores | {number: scores.get(number, 0) + bonus for number, bonus in bonuses.items()}


def _spelled_out(name: str, text: str) -> bool:
    """A name that is also a plain word or number counts only in quotes."""
    pattern = rf"[\"'`「]{name}[\"'`」]" if name.isalnum() else rf"(?<![a-z0-9_]){re.escape(name)}(?![a-z0-9_])"
    return re.search(pattern, text) is not None
