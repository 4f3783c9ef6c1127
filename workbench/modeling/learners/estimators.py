"""A fitted scikit-learn estimator, stored with skops: unlike a pickle, its file cannot run code."""

import zipfile
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.modeling.frames import Floats
from workbench.modeling.learners import as_matrix

# Beyond what skops trusts by itself
_TRUSTED = (
    "sklearn.tree._tree.Tree",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
)


@dataclass
class Estimator:
    model: Any
    classes: int
    rounds: int = 1

    def predict(self, x: Floats, threads: int) -> Floats:
        if not self.classes:
            return as_matrix(self.model.predict(x), 0)
        output = np.zeros((len(x), self.classes))
        output[:, self.model.classes_] = self.model.predict_proba(x)[:, : len(self.model.classes_)]
        return output

    def dump(self) -> bytes:
        import skops.io

        return bytes(skops.io.dumps(self.model, compression=zipfile.ZIP_DEFLATED, compresslevel=1))


def load(content: bytes, classes: int) -> Estimator:
    import skops.io

    return Estimator(skops.io.loads(content, trusted=list(_TRUSTED)), classes)
