"""How a model's context is shared out. The rest is for the rules, the question, the plan and the reply."""

from executors.model import Profile
from workbench.limits import Limits


def description_tokens(profile: Profile, limits: Limits) -> int:
    return min(limits.description_tokens, int(profile.context_tokens * 0.4))


def knowledge_tokens(profile: Profile) -> int:
    return int(profile.context_tokens * 0.15)


def result_tokens(profile: Profile) -> int:
    return min(2_000, int(profile.context_tokens * 0.06))


def look_tokens(profile: Profile) -> int:
    return min(1_500, int(profile.context_tokens * 0.03))


def prompt_tokens(profile: Profile) -> int:
    return int(profile.context_tokens * 0.85)
