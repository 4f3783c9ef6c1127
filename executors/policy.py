"""How many independent scripts each effort level asks for."""

from dataclasses import dataclass

from executors.record import Effort


@dataclass(frozen=True)
class Policy:
    agreeing: int  # scripts that must give the answer, the main one included
    most: int  # checking scripts in all
    # How far the answer must lead a dissent. With None, the examiner must find the dissent's fault.
    lead: int | None = None

    @property
    def branches(self) -> list[str]:
        return [f"check{number}" for number in range(1, self.most + 1)]

    @property
    def first(self) -> list[str]:
        """The branches that start beside the main script. The others start only if these do not confirm it."""
        return self.branches[: self.agreeing - 1]


HOSTED = {"fast": Policy(1, 0), "standard": Policy(2, 2), "thorough": Policy(3, 4)}
EMBEDDED = {"fast": Policy(1, 0), "standard": Policy(3, 3, lead=2), "thorough": Policy(4, 4, lead=3)}


def policy(effort: Effort, small: bool) -> Policy:
    return (EMBEDDED if small else HOSTED)[effort]
