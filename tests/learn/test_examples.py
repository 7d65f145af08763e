import json
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
pytestmark = pytest.mark.slow


@pytest.mark.skipif(not find_spec("nbclient"), reason="needs nbclient")
def test_the_notebook_goes_from_a_batch_to_a_plot(tmp_path):
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(EXAMPLES / "dataset.ipynb", as_version=4)
    NotebookClient(
        notebook, timeout=500, startup_timeout=300, resources={"metadata": {"path": tmp_path}}
    ).execute()
    assert any("image/png" in output.get("data", ()) for output in notebook.cells[-1].outputs)


@pytest.mark.skipif(not find_spec("sb3_contrib"), reason="needs sb3-contrib")
def test_a_policy_trains_and_then_plays_as_a_bot(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    train = [sys.executable, EXAMPLES / "maskable_ppo/train.py", "policy.zip"]
    subprocess.run([*train, "--steps", "2048", "--games", "4", "--goal", "0"], cwd=tmp_path, check=True)
    bot = shlex.join([sys.executable, str(EXAMPLES / "maskable_ppo/bot.py"), "policy.zip"])
    done = cli("run", "--game", "catan", bot, "@W", "--turn-limit", 60, "--no-timeout", "--json")
    policy = json.loads(done.stdout)["players"][0]
    assert (policy["name"], policy["fault"]) == ("maskable-ppo", None)


def test_a_halite_policy_trains_and_then_outmines_random_as_a_bot(cli, tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "halite/train.py", "policy.npy"], cwd=tmp_path, check=True)
    bot = shlex.join([sys.executable, str(EXAMPLES / "halite/policy.py"), "policy.npy"])
    done = cli("run", bot, "@random", "--seed", 1, "--width", 32, "--no-timeout", "--json")
    policy, random = json.loads(done.stdout)["players"]
    assert policy["fault"] is None and policy["score"] > 5000 + random["score"]  # doing nothing keeps 5,000
