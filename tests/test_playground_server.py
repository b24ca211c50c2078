"""The playground's server, asked directly."""

import http.client
import json
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import perceptron_viz as pv
from benchmarks.playground import served

STATE = {
    "source": "belt",
    "points": [[3, 3, 1], [4, 3, 1], [1, 1, -1]],
    "view": [[-7.6, -5.6], [7.6, 5.6]],
    "switches": {
        "scale": "raw", "order": "cyclic", "ties": "mistake", "bias": "on", "lift": "none",
        "answer": "last",
    },
}  # fmt: skip


@pytest.fixture(scope="module")
def address():
    with served("--dataset belt") as (printed, _):
        yield urlsplit(printed)


def ask(address, action="edit", body=None, path=None, **headers):
    connection = http.client.HTTPConnection(address.hostname, address.port)
    content = body if body is None or isinstance(body, str) else json.dumps(body)
    method = "GET" if body is None else "POST"
    connection.request(method, path or address.path + action, content, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode("utf-8-sig")


def test_only_its_own_page_is_answered(address):
    request = {"state": STATE, "edit": {"kind": "none"}}
    assert address.hostname == "127.0.0.1" and len(address.path) > 30
    assert json.loads(ask(address, body=request)[1])["run"]["updates"] == 7
    assert ask(address, body=request, Origin=f"http://{address.netloc}")[0] == 200
    assert ask(address, "", Host=f"localhost:{address.port}")[0] == 200
    for headers in {"Host": "example.org"}, {"Origin": "http://example.org"}, {"Origin": "null"}:
        assert ask(address, "", **headers)[0] == ask(address, body=request, **headers)[0] == 403
    for path in "/", "/edit", address.path[:-2] + "/", "/%C3%A9/":
        status, said = ask(address, path=path)
        assert status == 403 and address.path.strip("/") not in said
    assert [ask(address, action)[0] for action in ("../pyproject.toml", "edit")] == [404, 405]


@pytest.mark.parametrize(
    ("state", "edit", "named"),
    [
        ({"points": [[1, 2]]}, {}, "points must be 3 finite numbers"),
        ({"points": [[1, "NaN", 1]]}, {}, "finite"),
        ({"points": [[1e300, 2, 1]]}, {}, "up to 1e+100"),
        ({"points": [[1, 2, 0]]}, {}, "-1 or 1"),
        ({"points": [[1, 2, 1]] * 5000}, {"kind": "add", "at": [1, 1], "label": 1}, "5,000 points"),
        ({"view": [[0, 0], [0, 0]]}, {}, "view"),
        ({"source": "/etc/hosts"}, {}, "Unknown source"),
        ({"switches": {}}, {}, "Unknown scale"),
        ({}, {"kind": "paint"}, "Unknown kind of edit"),
        ({}, {"kind": "move", "row": 3, "by": [1, 1]}, "row must be"),
        ({}, {"kind": "move", "by": None}, "finite"),
        ({}, {"kind": "load", "source": "iris"}, "Unknown source"),
    ],
)
def test_a_bad_request_gets_a_clear_error(address, state, edit, named):
    status, said = ask(address, body={"state": STATE | state, "edit": {"kind": "none"} | edit})
    assert status == 400 and named in said


def test_what_is_not_a_request_is_refused(address):
    for body in "{", "[]", "[" * 100_000, "{}":
        assert ask(address, body=body)[0] == 400
    assert ask(address, body="", **{"Content-Length": "2000000"})[0] == 413


POINTS = st.tuples(st.integers(-30, 30), st.integers(-30, 30), st.sampled_from([-1, 1]))


@settings(max_examples=40)
@given(
    st.lists(POINTS, max_size=9),
    st.sampled_from(["belt", "circles", "empty"]),
    st.sampled_from(["raw", "centred", "standardised", "minmax"]),
    st.sampled_from(["none", "product", "quadratic"]),
    st.tuples(st.integers(-300, 300), st.integers(-300, 300)),
)
def test_any_small_table_has_a_picture_and_is_read_back_whole(
    address, tmp_path_factory, points, source, scale, lift, by
):
    switches = STATE["switches"] | {"scale": scale, "lift": lift}
    state = STATE | {"points": points, "source": source, "switches": switches}
    request = {"state": state, "edit": {"kind": "move", "by": by}, "hurried": True}
    status, said = ask(address, body=request)
    assert status == 200 and "NaN" not in said
    reply = json.loads(said)
    moved = np.reshape(reply["state"]["points"], (-1, 3))
    shift = np.array(by) * [0.02, -0.02]
    assert moved[:, :2] == pytest.approx(np.reshape(points, (-1, 3))[:, :2] + shift)
    if reply["run"]:
        file = tmp_path_factory.mktemp("table") / "points.csv"
        file.write_text(ask(address, "table", {"state": reply["state"]})[1])
        data = pv.load_table(file)
        assert np.column_stack([data.X, data.y]).tolist() == moved.tolist()


def test_a_busy_port_and_unsuitable_data_get_one_message(cli):
    Path("many.csv").write_text("".join(f"{row / 7},{row % 9},{row % 2}\n" for row in range(5001)))
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        for options, named in [
            (f"--port {port}", f"Cannot listen on port {port}"),
            ("--dataset iris", "--features A,B"),
            ("--data many.csv", "up to 5,000 points"),
            ("--dataset xor --initial-w 1,2,3", "one weight for each feature"),
            ("--dataset xor --test-share 0.5", "--test-share cannot be used"),
        ]:
            status, printed, said = cli(f"play {options}")
            assert (status, printed, said.count("Error")) == (1, "", 1) and named in said


@pytest.mark.parametrize("inherited", ["default_int_handler", "SIG_IGN"])
def test_it_stops_quietly_on_ctrl_c(inherited):
    # Windows cannot send Ctrl-C to one other process, so a request makes this one send its own.
    script = f"""
import signal
from perceptron_viz.cli.main import main
from perceptron_viz.playground.replies import Playground
Playground.table = lambda *_: signal.raise_signal(signal.SIGINT) or b""
signal.signal(signal.SIGINT, signal.{inherited})
main("play --no-open --port 0".split())
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    server = subprocess.Popen([sys.executable, "-c", script], **pipes)
    try:
        address = urlsplit(server.stdout.readline().strip())
        assert ask(address, "")[0] == 200
        with suppress(OSError, http.client.HTTPException):  # it may stop before it answers
            ask(address, "table", {})
        _, said = server.communicate(timeout=120)  # only a hang takes so long
    finally:
        server.kill()
    assert server.returncode == 0 and "Traceback" not in said
