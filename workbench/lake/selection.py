"""Share a token budget among more tables and documents than it can hold."""

from workbench.lake.render import Style
from workbench.lake.subjects import GroupSubject, Subject, TableSubject
from workbench.text.tokens import estimate

_LEADERS_SHARE = 0.5  # of the budget, for the best matches in full; the rest is for breadth
_LEAST_BREADTH = 0.2  # what the very best matches must leave, so that a long manual can still go whole
_LEADERS = 3
_LEAST_USEFUL = 60  # tokens; less holds no description
_MISSES = 5  # so many in a row that do not fit mean the budget is spent


class Selection:
    """The text chosen for each subject so far, in order of importance. It never exceeds `tokens`."""

    def __init__(self, style: Style, query: str, tokens: int) -> None:
        self.texts: dict[Subject, str] = {}
        self.left = tokens
        self._style = style
        self._query = query
        self._whole: set[Subject] = set()

    def fill(self, named: list[Subject], matching: list[Subject], others: list[Subject]) -> None:
        """First what was asked for by name, then the best matches in full, then as many as fit in brief."""
        budget = self.left
        self._add_briefs(named + matching[:_LEADERS])
        self._deepen(list(self.texts), keep=int(budget * _LEAST_BREADTH), shorten=False)
        for subject in matching:
            room = self.left - int(budget * (1 - _LEADERS_SHARE))
            if room < _LEAST_USEFUL:
                break
            if subject not in self._whole and not self._add_full(subject, room):
                self._add_briefs([subject])
        # Leaders that are too long to go whole must not be starved by a crowd of weaker matches.
        leaders = [subject for subject in list(self.texts)[: max(_LEADERS, len(named))] if subject not in self._whole]
        held = self.left // 2 if leaders else 0
        self.left -= held
        self._add_briefs(matching)
        self._add_briefs(others)
        self.left += held
        self._deepen(list(self.texts), keep=0, shorten=True)

    def _add_briefs(self, subjects: list[Subject]) -> None:
        misses = 0
        for subject in subjects:
            if subject not in self.texts:
                misses = 0 if self._put(subject, self._brief(subject)) else misses + 1
                if misses == _MISSES:
                    return

    def _brief(self, subject: Subject) -> str:
        if self._style.terse or not isinstance(subject, TableSubject):
            return subject.brief(self._style, self._query)
        told = (other for other in self.texts if isinstance(other, TableSubject))
        twin = next((other for other in told if other.shape == subject.shape), None)
        return subject.brief(self._style, self._query, twin)

    def _deepen(self, subjects: list[Subject], *, keep: int, shorten: bool) -> None:
        """Tell in full those that fit; with `shorten`, the first few of the others share what is then left."""
        long: list[Subject] = []
        for subject in subjects:
            # What is held for a longer, better match is not spent on those after it.
            room = (self.left - keep) // (4 if long else 1)
            if subject not in self._whole and not self._add_full(subject, room + self._cost(subject)):
                long.append(subject)
        long = long[:_LEADERS] if shorten else []
        for place, subject in enumerate(long):
            share = self.left if place == len(long) - 1 else self.left * 2 // 3
            room = share + self._cost(subject)
            if share >= _LEAST_USEFUL and not self._add_full(subject, room):
                self._put(subject, subject.shortened(self._style, self._query, room - 4))

    def _add_full(self, subject: Subject, tokens: int) -> bool:
        text = subject.enough(self._style, self._query, tokens)
        if text is None or not self._put(subject, text):
            return False
        self._whole.add(subject)
        return True

    def _cost(self, subject: Subject) -> int:
        return estimate(self.texts[subject]) + 2 if subject in self.texts else 0

    def _put(self, subject: Subject, text: str) -> bool:
        if isinstance(subject, GroupSubject):
            text = "\n".join([text, *subject.matching_parts(self._query)])
        extra = estimate(text) + 2 - self._cost(subject)
        if extra > self.left:
            return False
        self.texts[subject] = text
        self.left -= extra
        return True
