"""Which rows are sealed for the test, which are scored in each fold, and which decide when to stop."""

from dataclasses import dataclass

import numpy as np

from workbench.modeling.frames import Floats, Rows
from workbench.modeling.records import Split

STOPPING_SHARE = 0.12


@dataclass(frozen=True)
class Splitter:
    """All rows are places in `keys`: each row's class, time or group, or zeros."""

    split: Split
    keys: Floats

    def cut(self, rows: Rows, share: float, seed: int) -> tuple[Rows, Rows]:
        """The rest, and about `share` of the rows: the latest, whole groups, or some of each class."""
        place = self._places(rows, seed)
        # Equal times and whole groups have one place, so the share may be out of reach; both sides need rows.
        edge = np.clip(1 - share, np.nextafter(place.min(), 1), place.max())
        return rows[place < edge], rows[place >= edge]

    def folds(self, rows: Rows, count: int, seed: int) -> list[tuple[Rows, Rows]]:
        """Each fold's training rows and scored rows. By time, a fold is trained only on what came before it."""
        if self.split == "time":
            block = np.floor((self._places(rows, seed) - 0.5) * 2 * count)
            pairs = [(rows[block < number], rows[block == number]) for number in range(count)]
        else:
            turn = self._turns(rows, seed) % count
            pairs = [(rows[turn != number], rows[turn == number]) for number in range(count)]
        return [(train, scored) for train, scored in pairs if len(train) > 3 and len(scored)]

    def units(self, rows: Rows) -> Rows:
        """A number for each row. Rows that share one are not independent, so an interval resamples them together."""
        if self.split == "group":
            return np.unique(self.keys[rows], return_inverse=True)[1]
        if self.split == "time" and len(np.unique(self.keys[rows])) >= 10:
            return np.unique(np.floor(self._places(rows, 0) * 30), return_inverse=True)[1]
        return np.arange(len(rows))

    def _places(self, rows: Rows, seed: int) -> Floats:
        """Each row's place, between 0 and 1, in an order whose end can be cut off."""
        _, key, counts = np.unique(self.keys[rows], return_inverse=True, return_counts=True)
        if self.split in ("time", "group"):
            order = np.random.default_rng(seed).permutation(len(counts)) if self.split == "group" else slice(None)
            middles = np.empty(len(counts))
            middles[order] = np.cumsum(counts[order]) - counts[order] / 2
            return np.asarray(middles[key] / len(rows))
        within: Floats = self._turns(rows, seed) - (np.cumsum(counts) - counts)[key]
        return np.asarray((within + 0.5) / counts[key])

    def _turns(self, rows: Rows, seed: int) -> Rows:
        """An order in which to deal rows out: class by class, or whole groups from the largest down."""
        random = np.random.default_rng(seed)
        if self.split == "group":
            _, key, counts = np.unique(self.keys[rows], return_inverse=True, return_counts=True)
            return np.argsort(np.argsort(-counts * random.uniform(1, 1.5, len(counts))))[key]
        shuffled, turns = random.permutation(len(rows)), np.empty(len(rows), np.int64)
        turns[shuffled[np.argsort(self.keys[rows][shuffled], kind="stable")]] = np.arange(len(rows))
        return turns
