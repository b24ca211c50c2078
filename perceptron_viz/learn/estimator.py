"""What scikit-learn asks of a classifier. It is imported only when it does the asking."""

import inspect
import sys
from typing import Any, Self

from perceptron_viz.errors import PerceptronVizError


def not_trained(message: str) -> Exception:
    """Our own error, which `hasattr` takes as a no, and scikit-learn as its NotFittedError."""
    theirs = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", AttributeError)
    error: Exception = type("NotFittedError", (PerceptronVizError, theirs), {})(message)
    return error


class Estimator:
    """The constructor's arguments are kept as attributes, as given, and are checked by `fit`."""

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {name: each.default for name, each in inspect.signature(cls).parameters.items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._defaults()}

    def set_params(self, **options: Any) -> Self:
        """Change options for the next `fit`."""
        known = self._defaults()
        for name in options.keys() - known.keys():
            raise PerceptronVizError(f"Unknown option {name!r}. Choose from: {', '.join(known)}.")
        for name, value in options.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        shown = {name: repr(value) for name, value in self.get_params().items()}
        changed = [name for name, usual in self._defaults().items() if shown[name] != repr(usual)]
        return f"{type(self).__name__}({', '.join(f'{name}={shown[name]}' for name in changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(multi_class=False),
        )
