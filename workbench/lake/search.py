"""Rank texts for a query with BM25, in any language and with no model."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

_UNSPACED = "\u0e00-\u0e7f\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Han, Hangul
_WORD = re.compile(rf"([{_UNSPACED}]+)|(\d+|[^\W\d_{_UNSPACED}]+)")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_HIRAGANA = re.compile("[\u3040-\u309f]+")
_SUFFIX = re.compile(r"(?<=...)(?:ies|ing|ers|er|ed|es|e|y|(?<!s)s)$")
_STOP = re.compile(
    "a|an|and|are|as|at|be|did|do|does|for|from|had|has|have|how|if|in|is|it|its|many|much|of|on|or|that|the|their"
    "|there|these|this|to|was|were|what|when|where|which|who|with|would|you"
)
RELATED = 0.3  # the least cosine between the words of two questions that are about the same
_SATURATION = 1.2  # BM25's k1
_LENGTH_EFFECT = 0.5  # BM25's b


@lru_cache(maxsize=65_536)
def _stem(word: str) -> str:
    return "" if _STOP.fullmatch(word) else _SUFFIX.sub("", word)


def terms(text: str) -> list[str]:
    """Stemmed words; for scripts written without spaces, pairs of characters and single Han characters."""
    found = []
    for run, word in _WORD.findall(_CAMEL.sub(" ", unicodedata.normalize("NFKC", text)).casefold()):
        if word:
            found.append(_stem(word))
            continue
        pairs = (run[start : start + 2] for start in range(len(run) - 1))
        found.extend(pair for pair in pairs if not _HIRAGANA.fullmatch(pair))  # those are mostly grammar
        found.extend(character for character in run if "\u3400" <= character <= "\u9fff")
    return [term for term in found if term]


def cosine(one: str, other: str) -> float:
    """How near two short texts are, from 0 to 1."""
    shared = len(_words(one) & _words(other))
    return shared / math.sqrt(len(_words(one)) * len(_words(other))) if shared else float(one == other)


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(terms(text))


class Index:
    """BM25F over entries that each have the same fields. `weights` says how much a term counts in each field."""

    def __init__(self, entries: Iterable[Sequence[str]], weights: Sequence[float] = (1,)) -> None:
        counted = [[Counter(terms(field)) for field in entry] for entry in entries]
        self._size = len(counted)
        self._postings: dict[str, dict[int, float]] = defaultdict(dict)
        for place, weight in enumerate(weights):
            lengths = [entry[place].total() for entry in counted]
            average = sum(lengths) / max(1, sum(length > 0 for length in lengths))
            for number, (entry, length) in enumerate(zip(counted, lengths, strict=True)):
                for term, count in entry[place].items():
                    posting = self._postings[term]
                    scale = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length / average
                    posting[number] = posting.get(number, 0) + weight * count / scale

    def scores(self, query: str, *, commonest: float = 1) -> dict[int, float]:
        """The score of each entry that matches, by position. Terms in over `commonest` of the entries are ignored."""
        scores: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(terms(query)):
            posting = self._postings.get(term, {})
            if len(posting) > commonest * self._size:
                continue
            rarity = math.log(1 + (self._size - len(posting) + 0.5) / (len(posting) + 0.5))
            for number, frequency in posting.items():
                scores[number] += rarity * frequency / (frequency + _SATURATION)
        return dict(scores)

    def ranking(self, query: str) -> list[int]:
        """The position of every entry: the best match first, those that do not match last and in their own order."""
        return list(dict.fromkeys([*best_first(self.scores(query)), *range(self._size)]))


def best_first(scores: Mapping[int, float]) -> list[int]:
    return sorted(scores, key=lambda number: (-scores[number], number))
