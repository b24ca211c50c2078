"""The project's speed and memory targets. Each section yields (what, target, measured)."""

import multiprocessing
import statistics
import subprocess
import sys
from dataclasses import replace
from itertools import cycle, islice, product

from benchmarks.measure import ROOT, command, manim, python, write_table


def _faster(ours, theirs):
    times = f"{ours.seconds:.2f} s, {theirs.seconds:.2f} s"
    return f"{theirs.seconds / ours.seconds:.1f}x faster ({times})"


def _as_long(ours, theirs):
    times = f"{ours.seconds:.3f} s, {theirs.seconds:.3f} s"
    return f"{ours.seconds / theirs.seconds:.2f}x as long ({times})"


def rendering(folder, long_table):
    frames, theirs = _default_frames(), python("baselines.animation('pillow', 'belt')", 1)
    whole = python("workloads.animation('belt', frames=None)")
    ours = replace(whole, seconds=whole.seconds * 200 / frames)
    what = f"The default belt film, for each 200 of its {frames} frames"
    yield f"{what}, against the Pillow writer", "40x faster", _faster(ours, theirs)
    for label, scene, options in (
        ("200 points", "cloud", ""),
        ("1080p", "cloud", "size=(1920, 1080)"),
    ):
        ours = python(f"workloads.animation({scene!r}, {options})")
        methods = {"pillow": "the Pillow writer"} | (
            {} if options else {"blit": "blitting by hand"}
        )
        for method, name in methods.items():
            theirs = python(f"baselines.animation({method!r}, {scene!r}, {options})", 1)
            yield f"GIF of 200 frames, {label}, against {name}", "", _faster(ours, theirs)


def against_manim(folder, long_table):
    for suffix, goal in ("gif", 6), ("mp4", 2.5):
        theirs = manim(suffix)
        ours = command(f"animate --dataset noisy --max-updates 600 --frames 200 --out a.{suffix}")
        measured = _faster(ours, theirs) if theirs else "manim is not installed"
        yield f"The whole command, {suffix.upper()}, against manim", f"{goal}x faster", measured


def _default_frames():
    # In another process, as a child's peak memory starts from its parent's.
    script = "from benchmarks import workloads; print(workloads.default_belt_frames())"
    return int(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT))


def memory(folder, long_table):
    write_table(table := folder / "table.csv", 3_000)
    write_table(large := folder / "large.csv", 40_000, 20)
    sources = {
        "the belt": "--dataset belt",
        "a table of 3,000 rows": f"--data {table}",
        "the same in Chinese": f"--data {table} --lang zh",
        "a table of 40,000 x 20": f"--data {large}",
    }
    for (name, source), suffix in product(sources.items(), ("gif", "mp4", "webp")):
        short, long = (
            command(f"animate {source} --frames {n} --out a.{suffix}", 1) for n in (200, 2000)
        )
        what = f"Peak memory at 200 and 2,000 frames: {name}, {suffix.upper()}"
        yield what, "250 MB, flat", f"{short.megabytes:.0f} MB, {long.megabytes:.0f} MB"


def training(folder, long_table):
    ours, theirs = python("workloads.training(0.1)"), python("baselines.scikit_learn(0.1)")
    yield "Training 100,000 x 50, against scikit-learn", "at most 1.5x", _as_long(ours, theirs)
    at_random = python("workloads.training(0.1, order='random')")
    yield "The same in a random order, against in turn", "", _as_long(at_random, ours)
    pocket, plain = (python(f"workloads.noisy_training(pocket={each})") for each in (True, False))
    yield (
        "3 epochs on 100,000 noisy rows with the pocket, against without",
        "",
        _as_long(pocket, plain),
    )
    audit, belt = python("workloads.belt_audit()"), python("workloads.training()")
    yield (
        "Auditing the belt's log of 29,870 entries, against training it",
        "",
        _as_long(audit, belt),
    )
    proof = python("workloads.wide_proof()", 1)
    yield "Proving 10,000 x 784 data inseparable", "", f"{proof.seconds:.1f} s"
    if long_table:
        ours, theirs = (
            python(f"{each}.many_mistakes({str(long_table)!r})", 1)
            for each in ("workloads", "baselines")
        )
        yield (
            f"30,000 epochs of {long_table.name}, against scikit-learn",
            "",
            _as_long(ours, theirs),
        )


def commands(folder, long_table):
    yield "`animate --dataset belt`", "", f"{command('animate --dataset belt').seconds:.1f} s"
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


def checks(folder, long_table):
    from benchmarks.programs import BUGGY, CORRECT, VARIANTS

    def saved(samples, name):
        (folder / name).mkdir()
        for index, sample in enumerate(samples):
            (folder / name / f"{index}.py").write_text(sample.text, encoding="utf-8")
        return folder / name

    good, buggy = [*CORRECT.values(), *VARIANTS.values()], list(BUGGY.values())
    for name, samples in ("correct", good), ("buggy", buggy):
        times = [command(f"check {path}", 1).seconds for path in saved(samples, name).iterdir()]
        measured = f"median {statistics.median(times):.1f} s, at most {max(times):.1f} s"
        yield f"`check`, each of {len(times)} {name} programs", "2 s", measured
    half_buggy = [*islice(cycle(good), 60), *islice(cycle(buggy), 60)]
    seconds = command(f"check {saved(half_buggy, 'class')}", 1).seconds
    yield "`check`, a class of 120, half of them buggy", "120 s", f"{seconds:.0f} s"
    ours = command(f"diagnose --dataset belt --code {_belt_program(folder)}")
    measured = _as_long(ours, command("diagnose --dataset belt"))
    yield "`diagnose --code` on the belt, against our own training", "", measured


def _belt_program(folder):
    from benchmarks.programs import ARRAYS

    path = folder / "to_the_end.py"
    path.write_text(ARRAYS.replace("eta=0.5, epochs=60", "eta=1, epochs=10**5"), encoding="utf-8")
    return path


def audits(folder, long_table):
    from benchmarks.student_loops import sweep

    with multiprocessing.get_context("fork").Pool() as pool:
        counts, wronged = sweep(range(40_000, 40_200), pool.starmap)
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
    yield "Their true bug is among those named", "", share("buggy", "named")


SECTIONS = {
    section.__name__: section
    for section in (
        rendering,
        against_manim,
        memory,
        training,
        commands,
        inspector,
        playground,
        checks,
        audits,
    )
}
