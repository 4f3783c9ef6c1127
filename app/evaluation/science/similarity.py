"""CodeBERTScore, by its authors' package, which the extra `codebert` installs."""

import re
from collections.abc import Callable

from workbench.errors import SettingsError

Similarity = Callable[[str, str, str], float]


def code_similarity(encoder: str) -> Similarity:
    """A function of the task, the program and the gold program. `encoder` is a model's name on Hugging Face."""
    try:
        import code_bert_score
        from transformers import AutoConfig, AutoTokenizer
    except ImportError:
        raise SettingsError("eval-no-codebert") from None
    try:
        depth = AutoConfig.from_pretrained(encoder).num_hidden_layers
        # The package can put the task before each program only where the tokenizer has a start token.
        in_context = AutoTokenizer.from_pretrained(encoder).bos_token is not None
    except (OSError, ValueError, AttributeError) as error:
        raise SettingsError("eval-bad-encoder", name=encoder, problem=str(error)[:200]) from None

    def similarity(task: str, program: str, gold: str) -> float:
        if not program.strip():
            return 0.0
        gold = re.sub(r"\A(?:#.*\n)+\n", "", gold)  # the benchmark's notice is no part of the program
        # For Python's own encoder, the package's choice is also the last layer but one.
        scores = code_bert_score.score(
            [program], [gold], model_type=encoder, num_layers=max(1, depth - 1), sources=[task] if in_context else None
        )
        return float(scores[2])

    return similarity
