"""Every feature, through each interface, on inputs of three sizes."""

from benchmarks.browser import page_times
from benchmarks.measure import command, python, write_table
from benchmarks.playground import edit_seconds

SIZES = {"40 x 2": (40, 2), "4,000 x 2": (4_000, 2), "40,000 x 20": (40_000, 20)}

# For each feature: the Python statement, and the command.
FEATURES = {
    "read a table": ("pv.load_table(path)", None),
    "train": ("pv.ObservablePerceptron().fit(data)", None),
    "train, exact": ("pv.ObservablePerceptron(exact=True).fit(data)", None),
    "train, random order": ("pv.ObservablePerceptron(order='random').fit(data)", None),
    "train, averaged": (
        "pv.ObservablePerceptron(averaged=True).fit(data).w",
        "diagnose --averaged",
    ),
    "train, no bias": ("pv.ObservablePerceptron(bias=False, max_epochs=20).fit(data)", None),
    "lift": ("data.lifted('quadratic').X", None),
    "plot test errors": (None, "plot errors --test-share 0.25"),
    "plot weight space": ("pv.plot_weight_space(history).save('p.png')", "plot weights"),
    "remove outliers": ("data.without_outliers('iqr')", None),
    "save and load": ("history.save('r.npz'); pv.History.load('r.npz')", None),
    "import and audit": ("pv.audit(pv.import_run(data, w=history['w'], b=history['b']))", None),
    "diagnose": ("pv.diagnose(history).to_dict()", "diagnose"),
    "trace": ("history.to_dataframe()", "trace"),
    "plot boundary": ("pv.plot_boundary(history).save('p.png')", "plot boundary"),
    "plot filmstrip": ("pv.plot_filmstrip(history).save('p.pdf')", "plot filmstrip --out p.pdf"),
    "plot errors": ("pv.plot_errors(history).save('p.svg')", "plot errors --out p.svg"),
    "plot margin": ("pv.plot_margin(history).save('p.png')", "plot margin"),
    "compare": (None, "animate --compare raw,centred"),
    **{
        f"animate {name}": (f"pv.animate(history, {name!r})", f"animate --out {name}")
        for name in ("a.gif", "a.mp4", "a.webp", "a.apng", "a.pdf", "a.pptx", "frames")
    },
    "train, pocket": ("pv.ObservablePerceptron(pocket=True).fit(data).w", "diagnose --pocket"),
    "animate in Chinese": (None, "animate --lang zh"),
    "lecture": ("pv.lecture(history, 'l.pptx')", "lecture"),
    "inspect": ("pv.inspector(history).save('i.html')", "inspect --out i.html"),
}


def sweep(folder):
    """Yield a row of cells for each feature and interface."""
    tables = [folder / f"table{index}.csv" for index in range(len(SIZES))]
    for table, shape in zip(tables, SIZES.values(), strict=True):
        write_table(table, *shape)

    def cells(costs):
        return [f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in costs]

    for name, (statement, line) in FEATURES.items():
        if statement:
            calls = (f"workloads.feature({statement!r}, {str(table)!r})" for table in tables)
            yield [name, "Python", *cells(python(call, 1) for call in calls)]
        if line:
            yield [name, "command", *cells(command(f"{line} --data {t}", 1) for t in tables)]
    times = []
    for table in tables:
        command(f"inspect --data {table} --out page.html", 1, folder)
        times.append("{:.2f} s, {:.0f} ms".format(*page_times(folder / "page.html")))
    edits = [f"{1000 * edit_seconds(f'--data {table}'):.0f} ms" for table in tables[:2]]
    yield ["playground: an edit", "browser", *edits, "over its limits"]
    yield ["inspector: ready, slowest step", "browser", *times]
