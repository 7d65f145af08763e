"""All five SDKs, each under a bot that reports what it read, against the same recorded input."""

import json
import os
import re
import shutil
import subprocess
import threading
from contextlib import suppress

import pytest

from arena.kits.starter import KITS
from arena.match import building
from arena.match.manifest import read_manifest
from tests.sdk.toolchains import ROOT, require_toolchain
from tests.sdk.transcripts import GAMES, HERE, as_input, expected, marked, observed


@pytest.fixture(scope="module", params=KITS)
def built(request, tmp_path_factory):
    language = request.param
    require_toolchain(language)
    folder = tmp_path_factory.mktemp(language)
    for part in (ROOT / "starter_bots/halite", ROOT / "sdk", HERE / "reporters"):
        shutil.copytree(part / language, folder, dirs_exist_ok=True)
    building.built(folder)
    return folder


@pytest.fixture
def reporter(built):
    """Runs the reporter for a game on some input, which it is sent in pieces of the given size."""

    def run(game, data, piece=1 << 30):
        for log in built.glob("*.log"):
            log.unlink()
        command = f"exec {read_manifest(built).run} {game}"
        reading, writing = os.pipe()
        pipe = subprocess.PIPE
        with subprocess.Popen(command, shell=True, cwd=built, stdin=reading, stdout=pipe, stderr=pipe) as bot:
            os.close(reading)
            threading.Thread(target=send, args=(writing, data, piece)).start()
            output = bot.communicate()
        return subprocess.CompletedProcess(command, bot.returncode, *output)

    return run


def send(descriptor, data, piece):
    with suppress(BrokenPipeError), open(descriptor, "wb") as pipe:
        for start in range(0, len(data), piece):
            pipe.write(data[start : start + piece])
            pipe.flush()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("piece", [1 << 30, 7], ids=["whole", "in pieces"])
def test_every_sdk_reads_and_answers_alike(reporter, built, game, piece):
    done = reporter(game, as_input(marked(game, "<<")), piece)
    assert done.returncode == 0, done.stderr
    assert observed(done, built) == expected(game)


def test_a_long_config_with_unknown_keys_is_read(reporter, built):
    config, *rest = marked("graphwar", "<<")
    unknown = '{"a":"\\"},[:\\\\","b":[{"seed":1},2],"c":"%s",' % ("é" * 100_000)
    done = reporter("graphwar", as_input([unknown + config[1:], *rest]))
    assert observed(done, built) == expected("graphwar")


@pytest.mark.parametrize("title", ["null", ' "a" \\n\\\n\t/, é ♠ 🂡 \x7f\x80\u07ff\u0800\uffff "'])
def test_an_option_that_is_text_is_read_as_it_was_written(reporter, built, title):
    config, *rest = marked("small", "<<")
    config = config.replace('"options":{', f'"options":{{"title":{json.dumps(title)},')
    done = reporter("small", as_input([config, *rest]))
    assert json.loads(observed(done, built)["!!"][0])["text"] == title


def test_a_tiny_number_is_read(reporter):
    lines = [line.replace("observation 0.0", "observation 1e-320") for line in marked("small", "<<")]
    assert reporter("small", as_input(lines)).stdout.decode().splitlines() == marked("small", ">>")


def test_a_stray_print_is_kept_and_the_log_is_named_after_the_seat(reporter, built):
    done = reporter("halite", as_input(marked("halite", "<<")))
    [log] = built.glob("*.log")
    assert re.fullmatch(r"bot-2-[0-9a-f]{8}\.log", log.name)
    assert b"stray\n" in done.stderr + log.read_bytes()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("lines", [0, 4, 45])
def test_a_bot_exits_quietly_wherever_its_input_ends(reporter, game, lines):
    done = reporter(game, as_input(marked(game, "<<")[:lines]))
    assert done.returncode == 0
    assert [line for line in done.stderr.splitlines() if not line.startswith((b"@arena", b"stray"))] == []
    assert b"again" not in done.stdout


@pytest.mark.parametrize(
    ("game", "other"), [("halite", "catan"), ("catan", "halite"), ("graphwar", "catan"), ("small", "catan")]
)
def test_a_bot_in_the_wrong_game_says_so(reporter, game, other):
    done = reporter(game, as_input(marked(other, "<<")))
    assert done.returncode != 0
    assert b"--game" in done.stderr and b"--game small" not in done.stderr  # no game has that name
