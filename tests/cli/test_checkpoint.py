"""A fit that is killed, and run again."""

import signal
import subprocess
import time

import numpy as np
import pytest

from command import CUSTOMERS, run


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "rows.npy"
    np.save(path, np.random.default_rng(0).random((60_000, 8), np.float32))
    return path


LONG = ["-k", "40", "--tol", "0", "--restarts", "3", "--json"]


def kill_when_kept(checkpoint, least_bytes, *arguments):
    """Returns the least size that the checkpoint had on the way."""
    command = ["kentron", "fit", *map(str, arguments), "--checkpoint", checkpoint, "--threads", "1"]
    sizes = []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as fit:
        while fit.poll() is None:
            sizes.append(checkpoint.stat().st_size if checkpoint.exists() else 0)
            if sizes[-1] >= least_bytes:
                fit.kill()
            time.sleep(0.001)
    assert fit.returncode == -signal.SIGKILL
    return min(sizes)


@pytest.mark.parametrize(
    ("options", "step"), [([], 500_000), (["--metric", "manhattan", "--max-iter", "9"], 10**7)]
)
def test_a_killed_fit_resumes_to_the_same_result(data, tmp_path, options, step):
    checkpoint, labels = tmp_path / "fit.checkpoint", tmp_path / "labels.npy"
    expected = run("fit", data, *LONG, *options, "--out", labels).stdout
    expected_labels = labels.read_bytes()
    labels.unlink()
    kill_when_kept(checkpoint, step, data, *LONG, *options, "--out", labels)
    assert list(tmp_path.iterdir()) == [checkpoint]
    # It goes on from all that is whole, and does not start again.
    assert kill_when_kept(checkpoint, 2 * step, data, *LONG, *options) > step / 2
    checkpoint.write_bytes(checkpoint.read_bytes()[:-7])
    resumed = [*options, "--checkpoint", checkpoint, "--memory", "1M", "--out", labels]
    assert run("fit", data, *LONG, *resumed).stdout == expected
    assert labels.read_bytes() == expected_labels
    assert list(tmp_path.iterdir()) == [labels]


def test_a_table_with_a_checkpoint_gives_what_it_does_without(tmp_path):
    options = ["-k", "2..6", "--describe", "member", "--out", "-", "--model"]
    plain = run("fit", CUSTOMERS, *options, tmp_path / "plain.json")
    kept = run("fit", CUSTOMERS, *options, tmp_path / "kept.json", "--checkpoint", tmp_path / "c")
    assert (kept.stdout, kept.stderr) == (plain.stdout, plain.stderr)
    assert (tmp_path / "kept.json").read_bytes() == (tmp_path / "plain.json").read_bytes()


def test_the_checkpoint_of_another_fit_is_refused_and_kept(data, tmp_path):
    checkpoint, other = tmp_path / "fit.checkpoint", tmp_path / "other.npy"
    kill_when_kept(checkpoint, 600_000, data, *LONG)
    kept = checkpoint.read_bytes()
    rows = np.load(data)
    rows[31_234, 3] /= 2
    np.save(other, rows)
    for arguments in ([other, *LONG], [data, *LONG, "--seed", "1"], [data, "-k", "41"]):
        refused = run("fit", *arguments, "--checkpoint", checkpoint, status=1)
        assert b"other data, other options" in refused.stderr
    run("fit", data, "--columns", "nowhere", "--checkpoint", checkpoint, status=1)
    assert checkpoint.read_bytes() == kept


def test_no_other_file_is_lost_and_a_refused_fit_leaves_none(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    assert b"some other file" in run("fit", CUSTOMERS, "--checkpoint", notes, status=1).stderr
    assert notes.read_text() == "mine"
    checkpoint = tmp_path / "c"
    run("fit", CUSTOMERS, "--checkpoint", checkpoint, "--out", checkpoint, status=2)
    run("fit", CUSTOMERS, "--checkpoint", checkpoint, "-k", "9999", status=1)
    assert not checkpoint.exists()


def test_it_may_lie_among_the_parts(data, tmp_path):
    (tmp_path / "part.npy").symlink_to(data)
    kill_when_kept(tmp_path / "progress", 600_000, tmp_path, *LONG)
    resumed = run("fit", tmp_path, *LONG, "--checkpoint", tmp_path / "progress")
    assert resumed.stdout == run("fit", data, *LONG).stdout
