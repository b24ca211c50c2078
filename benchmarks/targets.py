"""The project's speed and memory targets. Each section yields (what, target, measured)."""

import multiprocessing
import subprocess
import sys
from dataclasses import replace

from benchmarks.measure import ROOT, command, python, write_table


def _faster(ours, theirs):
    times = f"{ours.seconds:.2f} s, {theirs.seconds:.2f} s"
    return f"{theirs.seconds / ours.seconds:.1f}x faster ({times})"


def _as_long(ours, theirs):
    times = f"{ours.seconds:.3f} s, {theirs.seconds:.3f} s"
    return f"{ours.seconds / theirs.seconds:.2f}x as long ({times})"


def rendering(folder, long_table):
    for label, scene, options in [
        ("200 points", "cloud", ""),
        ("belt", "belt", ""),
        ("comparison", "comparison", ""),
        ("XOR", "xor", ""),
        ("dark", "cloud", "theme='dark'"),
        ("1080p", "cloud", "size=(1920, 1080)"),
    ]:
        ours = python(f"workloads.animation({scene!r}, {options})")
        methods = [("pillow", "Pillow writer", 25)]
        if label == "200 points":
            methods += [("ffmpeg", "ffmpeg writer", 15), ("blit", "blitting by hand", 4)]
        for method, name, goal in methods:
            theirs = python(f"baselines.animation({method!r}, {scene!r}, {options})", 1)
            yield f"GIF, {label}, against {name}", f"{goal}x faster", _faster(ours, theirs)
        if label == "belt":
            whole, frames = python("workloads.animation('belt', frames=None)"), _default_frames()
            ours = replace(whole, seconds=whole.seconds * 200 / frames)
            what = f"The default belt film, for each 200 of its {frames} frames"
            yield f"{what}, against Pillow writer", "25x faster", _faster(ours, theirs)


def _default_frames():
    # In another process, as a child's peak memory starts from its parent's.
    script = "from benchmarks import workloads; print(workloads.default_belt_frames())"
    return int(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT))


def formats(folder, long_table):
    ours, theirs = (
        python("workloads.animation(path='a.mp4')"),
        python("baselines.animation('mp4')", 1),
    )
    yield "MP4 against the ffmpeg writer", "4x faster", _faster(ours, theirs)
    crowd, cloud = python("workloads.animation('crowd')"), python("workloads.animation()")
    yield "GIF of 100,000 points against 200", "at most 4x", _as_long(crowd, cloud)
    for name, path in [("GIF", "a.gif"), ("MP4", "a.mp4"), ("PNG frames", "frames")]:
        short, long = (
            command(f"animate --dataset belt --frames {n} --out {path}", 1) for n in (200, 2000)
        )
        measured = f"{short.megabytes:.0f} MB, {long.megabytes:.0f} MB"
        yield f"{name}, peak memory at 200 and 2,000 frames", "200 MB, within 15%", measured


def training(folder, long_table):
    ours, theirs = python("workloads.training()"), python("baselines.row_loop()")
    yield "Training the belt against a NumPy row loop", "2x faster", _faster(ours, theirs)
    for gap in 0.5, 0.1, 0.02:
        ours, theirs = (
            python(f"workloads.training({gap})"),
            python(f"baselines.scikit_learn({gap})"),
        )
        yield (
            f"Training 100,000 x 50, gap {gap}, against scikit-learn",
            "at most 1.5x",
            _as_long(ours, theirs),
        )
        found = python(f"workloads.diagnosis({gap})")
        yield "Its diagnosis against its training", "a few times", _as_long(found, ours)
    if long_table:
        cost = python(f"workloads.long_run({str(long_table)!r})", 1)
        what = f"{long_table.name} trained to its end, diagnosed and animated"
        yield what, "500 MB", f"{cost.megabytes:.0f} MB, {cost.seconds:.1f} s"


def commands(folder, long_table):
    belt = command("animate --dataset belt")
    for label, whole in ("The verdict and advice", False), ("Every figure, loading SciPy", True):
        cost = python(f"workloads.belt_diagnosis({whole})")
        without = belt.seconds - cost.seconds * (not whole)
        measured = f"{cost.seconds / without:.0%} ({cost.seconds:.2f} s, {without:.2f} s)"
        yield f"{label}, added to the belt command", "under 25%", measured
    for options in "", " --lang zh":
        ours, theirs = command(f"lecture{options}", 1), python("baselines.animation('pillow')", 1)
        yield (
            f"`lecture{options}` against one Pillow writer GIF",
            "at most 1x",
            _as_long(ours, theirs),
        )
    yield "The whole gallery", "45 s", f"{command('gallery', 1).seconds:.1f} s"
    write_table(path := folder / "million.csv", 1_000_000)
    ours, theirs = (
        python(f"workloads.table({str(path)!r})"),
        python(f"baselines.read_csv({str(path)!r})"),
    )
    yield "A million-row CSV against pandas.read_csv", "at most 2x", _as_long(ours, theirs)


def inspector(folder, long_table):
    from benchmarks.browser import page_times

    command("inspect --dataset belt --out belt.html", 1, folder)
    ready, slowest = page_times(folder / "belt.html")
    yield "Belt inspector: size", "3 MB", f"{(folder / 'belt.html').stat().st_size / 1e6:.2f} MB"
    yield "Belt inspector: ready", "1 s", f"{ready:.2f} s"
    yield "Belt inspector: slowest step or jump", "16 ms", f"{slowest:.1f} ms"


def playground(folder, long_table):
    from benchmarks.playground import edit_seconds

    for label, name, size in (
        ("the raw belt", "belt", 0),
        ("XOR", "xor", 0),
        ("500 noisy points", "noisy", 500),
    ):
        work = python(f"workloads.fit_and_diagnose({name!r}{f', size={size}' * bool(size)})")
        seconds = edit_seconds(f"--dataset {name}" + f" --samples {size}" * bool(size))
        allowed = (
            f"3 x {1000 * work.seconds:.1f} ms + a frame = {3000 * work.seconds + 16.7:.0f} ms"
        )
        yield (
            f"Playground, from an edit to its picture: {label}",
            allowed,
            f"{1000 * seconds:.0f} ms",
        )


def audits(folder, long_table):
    from benchmarks.student_loops import sweep

    with multiprocessing.get_context("fork").Pool() as pool:
        counts, wronged = sweep(range(40_000, 40_600), pool.starmap)
    for student, found in wronged:
        print(student, found.outcome, found.cause, file=sys.stderr)

    def share(kind, *outcomes):
        count = sum(counts[kind, outcome] for outcome in outcomes)
        return f"{count:,} of {counts[kind]:,} ({count / counts[kind]:.1%})"

    for kind in "exact", "rounded", "shuffled epochs":
        yield f"Correct loops, {kind}: called faulty", "none", share(kind, "faulty")
        goal = "95%" if kind == "exact" else ""
        yield f"Correct loops, {kind}: cleared", goal, share(kind, "holds", "variant")
    yield "Variants: called faulty", "none", share("variant", "faulty")
    yield "Variants: cleared", "", share("variant", "holds", "variant")
    yield "Buggy loops that misbehave: cleared", "none", share("buggy", "holds", "variant")
    yield "Buggy loops that misbehave: called faulty", "", share("buggy", "faulty")
    yield "Their true cause is among those named", "90%", share("buggy", "named")
    yield "It is the first that is named", "", share("buggy", "first")


SECTIONS = {
    section.__name__: section
    for section in (rendering, formats, training, commands, inspector, playground, audits)
}
