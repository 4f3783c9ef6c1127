"""Guesses the next tokens of a reply from earlier text, for the model to check in the batch that it runs anyway.

Code copies column names, and a repair copies the script. A wrong guess costs time only: it never reaches a reply.
"""

import math

import numpy as np

LONGEST_MATCH = 32
ROWS = 4  # llama.cpp multiplies this many tokens at once, and any remainder one by one: 4 are faster than 3
MOST_ROWS = 16


def plan(replies: list[list[int]]) -> list[list[int]]:
    """For each reply's tokens, the guesses to append in one batch: those that promise the most tokens a second."""
    lookups = [_look_up(tokens) for tokens in replies]
    chances = []  # that a guess, and all before it, are right
    for index, (match, _) in enumerate(lookups):
        chance = 1.0
        for ahead in range(MOST_ROWS):
            chance *= (match + ahead) / (match + ahead + 2)
            chances.append((chance, index))
    chances.sort(reverse=True)

    def speed(rows: int) -> float:
        return (len(replies) + math.fsum(chance for chance, _ in chances[: rows - len(replies)])) / _cost(rows)

    rows = max([len(replies), *(n for n in range(ROWS, MOST_ROWS + 1, ROWS) if n > len(replies))], key=speed)
    chosen = [index for _, index in chances[: rows - len(replies)]]
    return [guess[: chosen.count(index)] for index, (_, guess) in enumerate(lookups)]


def _cost(rows: int) -> float:
    """The time of a batch, as measured, where a batch of one token takes 1."""
    groups, remainder = divmod(rows, ROWS)
    return (0.7 + 1.4 * groups + 0.8 * remainder) if groups else 0.15 + 0.85 * remainder


def _look_up(tokens: list[int]) -> tuple[int, list[int]]:
    """The length of the longest earlier match of the last tokens, and what followed its latest occurrence."""
    array = np.array(tokens)
    ends = np.arange(len(array) - 1)
    length = 0
    while length < min(LONGEST_MATCH, len(array)):
        longer = ends[(ends >= length) & (array[ends - length] == array[-1 - length])]
        if not longer.size:
            break
        ends, length = longer, length + 1
    following = array[ends[-1] + 1 :] if length else array[-1:]
    return length, np.resize(following, MOST_ROWS).tolist()
