"""Our side of each measurement. Each function prepares its input and returns the work to time."""

import importlib

import numpy as np

import perceptron_viz as pv


def wide(rows, features, gap):
    random = np.random.default_rng(7)
    X, direction = random.normal(size=(rows, features)), random.normal(size=features)
    direction /= np.linalg.norm(direction)
    y = np.where(X @ direction > 0, 1, -1)
    X += np.outer(y * gap, direction)
    return X, y


def write_table(path, rows, features=2):
    X, y = wide(rows, features, 0.02)
    with open(path, "w") as file:
        file.write(",".join(f"x{index}" for index in range(features)) + ",class\n")
        file.writelines(
            f"{','.join(map(str, x))},{'ship' if label > 0 else 'reject'}\n"
            for x, label in zip((X + 1).round(5).tolist(), y.tolist(), strict=True)
        )


def scene(name):
    def run(data, **options):
        return pv.ObservablePerceptron(**options).fit(data).history

    belt = pv.datasets.belt()
    return {
        "cloud": lambda: [run(pv.datasets.margin(0.01, 200, 5).minmax())],
        "belt": lambda: [run(belt)],
    }[name]()


def _load(*modules):
    for module in modules:
        importlib.import_module(module)


def animation(name="cloud", path="a.gif", frames=200, **options):
    _load("perceptron_viz.animation")
    histories = scene(name)

    def work():
        made = pv.animate(histories, path, frames=frames, **options)
        assert len(made) == (frames or len(made)), "the baselines draw as many frames"

    return work


def default_belt_frames():
    return len(pv.animate(scene("belt")))


def training(gap=None, **options):
    given = [pv.datasets.belt()] if gap is None else wide(100_000, 50, gap)
    model = pv.ObservablePerceptron(**options)
    return lambda: model.fit(*given)


def noisy_training(pocket):
    data, model = (
        pv.datasets.noisy(size=100_000),
        pv.ObservablePerceptron(max_epochs=3, pocket=pocket),
    )
    return lambda: model.fit(data).w


def many_mistakes(path):
    data, model = pv.load_table(path), pv.ObservablePerceptron(max_epochs=30_000)
    return lambda: model.fit(data)


def belt_audit():
    import_run, (history,) = pv.import_run, scene("belt")
    log = {"w": history["w"], "b": history["b"]}
    return lambda: import_run(history.data, log)


def wide_proof():
    X, y = wide(10_000, 784, 0.02)
    y[:500] *= -1
    history = pv.ObservablePerceptron(max_epochs=3).fit(X, y).history

    def work():
        assert pv.diagnose(history).separable is False

    return work


def fit_and_diagnose(name, **shape):
    """What an edit must redo. It has been done once, as it has in a playground."""
    data = pv.datasets.load(name, **shape)

    def work():
        found = pv.diagnose(pv.ObservablePerceptron().fit(data).history)
        return found.headline, found.reason

    work()
    return work


def table(path):
    _load("perceptron_viz.data.tables.load")
    return lambda: pv.load_table(path)


def feature(statement, path):
    """Any statement, with `data` and `history` ready."""
    _load("perceptron_viz.animation", "perceptron_viz.plots")
    data = pv.load_table(path)
    names = {"pv": pv, "path": path, "data": data}
    names["history"] = pv.ObservablePerceptron().fit(data).history
    return lambda: exec(statement, names)
