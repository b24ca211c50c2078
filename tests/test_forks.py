import os
import subprocess
import sys
from pathlib import Path

import pytest

import perceptron_viz as pv
from perceptron_viz import forks

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only there is work done in a fork"),
    pytest.mark.filterwarnings("ignore:This process .* is multi-threaded"),
]
TABLE = "width,mass,class\n1,2,a\n2,1,a\n4,5,b\n5,?,b\n5,4,b\n"
COMMAND = """
import sys
from perceptron_viz.cli.main import main
main(sys.argv[1:])
print("pandas" in sys.modules)
"""


@pytest.fixture(autouse=True)
def _whatever_threads_other_tests_left(monkeypatch):
    monkeypatch.setattr(forks, "can_fork", lambda: True)


def test_a_result_comes_back_from_a_copy_and_stays_read_only():
    done = []
    worker, data = forks.apart(lambda: (os.getpid(), pv.datasets.belt()), lambda: done.append(1))
    assert worker != os.getpid() and done == [1]
    assert data.X.tolist() == pv.datasets.belt().X.tolist() and not data.raw.flags.writeable


def test_a_refusal_is_not_worked_out_twice():
    def refuse():
        raise pv.PerceptronVizError(str(os.getpid()))

    with pytest.raises(pv.PerceptronVizError) as refusal:
        forks.apart(refuse, list)
    assert int(str(refusal.value)) != os.getpid()


def test_work_is_done_here_if_the_copy_dies():
    parent = os.getpid()
    assert forks.apart(lambda: "here" if os.getpid() == parent else os._exit(9), list) == "here"


def test_a_copy_does_not_outlive_an_interrupt():
    reading, writing = os.pipe()

    def interrupt():
        os.close(writing)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        forks.apart(lambda: os.read(reading, 1), interrupt)
    os.set_blocking(reading, False)
    assert os.read(reading, 1) == b""  # nobody holds the other end
    os.close(reading)


def test_a_film_of_a_file_is_that_of_a_pipe_without_the_readers_libraries():
    Path("parts.csv").write_text(TABLE)
    runs = {}
    for source in "parts.csv", "-":
        arguments = ["animate", "--data", source, "--title", "Parts", "--out", "a.png"]
        done = subprocess.run(
            [sys.executable, "-c", COMMAND, *arguments], input=TABLE, capture_output=True, text=True
        )
        assert done.stderr.count("Left out 1 row (no value for mass): line 5.") == 1
        runs[done.stdout.split()[-1]] = Path("a.png").read_bytes()
    assert list(runs) == ["False", "True"] and runs["False"] == runs["True"]
