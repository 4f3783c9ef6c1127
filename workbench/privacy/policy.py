"""What is to be hidden: kinds of value, and columns by name."""

from dataclasses import dataclass

DEFAULT_KINDS = ("email", "phone", "card", "account", "id", "secret")
FURTHER_KINDS = ("name", "address", "ip")
MARKED = "hidden"  # the kind of a column that is hidden only because it was marked

_SETS = {"default": DEFAULT_KINDS, "all": DEFAULT_KINDS + FURTHER_KINDS, "off": ()}


@dataclass(frozen=True)
class Policy:
    """A mark is `column` or `table.column`, in any case. Where a column has both marks, it is hidden."""

    kinds: frozenset[str] = frozenset(DEFAULT_KINDS)
    hide: tuple[str, ...] = ()
    show: tuple[str, ...] = ()
    expected: tuple[str, ...] = ()  # the marks that were made for this data, and so must name a column of it


def kinds_named(setting: str) -> frozenset[str]:
    """Of a list such as `default,name`. Raises `ValueError` for a word that is no kind."""
    words = setting.lower().replace(",", " ").split()
    known = [*_SETS, *_SETS["all"]]
    if not words or not set(words) <= set(known):
        raise ValueError(f"choose from {', '.join(known)}")
    return frozenset(kind for word in words for kind in _SETS.get(word, (word,)))
