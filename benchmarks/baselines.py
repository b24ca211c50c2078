"""How people do it without this package. Each function returns the work to time."""

import numpy as np

import perceptron_viz as pv
from benchmarks import workloads


def _plain_scene(histories, size):
    """Points, a tinted half-plane and a line for each run; a trace with a cursor; one caption."""
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(1, len(histories) + 1, figsize=(12.8, 7.2), dpi=size[0] / 12.8)
    longest = max(histories, key=len)
    steps = np.linspace(0, len(longest) - 1, 200).astype(int)
    axes[-1].plot(steps, np.linalg.norm(longest["w"][steps], axis=1))
    cursor, caption = axes[-1].axvline(0, color="red"), figure.text(0.1, 0.93, "", size=16)
    moving = []
    for ax, history in zip(axes, histories, strict=False):
        ax.scatter(*history.data.X.T, c=history.data.y, cmap="coolwarm", zorder=3)
        ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
        moving += [*ax.plot([], [], color="grey"), *ax.fill([0], [0], alpha=0.2)]

    def update(frame):
        for ax, history, line, tint in zip(
            axes, histories, moving[::2], moving[1::2], strict=False
        ):
            step = min(steps[frame], len(history) - 1)
            (w1, w2), b, x = history["w"][step], history["b"][step], np.array(ax.get_xlim())
            y = np.clip(-(w1 * x + b) / (w2 or 1e-9), -1e4, 1e4)
            edge = 1e4 if w2 > 0 else -1e4
            line.set_data(x, y)
            tint.set_xy([(x[0], y[0]), (x[1], y[1]), (x[1], edge), (x[0], edge)])
        cursor.set_xdata([steps[frame]] * 2)
        caption.set_text(f"update {steps[frame] + 1}: w = ({w1:.2f}, {w2:.2f}), b = {b:.2f}")
        return [*moving, cursor, caption]

    return figure, update


def animation(method, scene="cloud", size=(1280, 720)):
    import matplotlib as mpl

    mpl.use("agg")
    from matplotlib.animation import FuncAnimation, PillowWriter
    from PIL import Image

    histories = workloads.scene(scene)

    def func_animation():
        figure, update = _plain_scene(histories, size)
        FuncAnimation(figure, update, 200).save("a.gif", PillowWriter(10))

    def blitting():
        figure, update = _plain_scene(histories, size)
        for artist in update(0):
            artist.set_animated(True)
        figure.canvas.draw()
        background, frames = figure.canvas.copy_from_bbox(figure.bbox), []
        for frame in range(200):
            figure.canvas.restore_region(background)
            for artist in update(frame):
                figure.draw_artist(artist)
            picture = Image.fromarray(np.asarray(figure.canvas.buffer_rgba())).convert("RGB")
            frames.append(picture.quantize(method=Image.Quantize.FASTOCTREE))
        frames[0].save("a.gif", save_all=True, append_images=frames[1:], duration=100, loop=0)

    return blitting if method == "blit" else func_animation


def scikit_learn(gap):
    from sklearn.linear_model import Perceptron

    X, y = workloads.wide(100_000, 50, gap)
    epochs = pv.ObservablePerceptron().fit(X, y).history.epochs
    return lambda: Perceptron(shuffle=False, tol=None, max_iter=epochs).fit(X, y)


def many_mistakes(path):
    from sklearn.linear_model import Perceptron

    data = pv.load_table(path)
    return lambda: Perceptron(shuffle=False, tol=None, max_iter=30_000).fit(data.X, data.y)


def read_csv(path):
    import pandas as pd

    return lambda: pd.read_csv(path)
