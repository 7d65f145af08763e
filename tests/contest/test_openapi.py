import subprocess

import pytest

from bench.contest import shell_bot

# Small ids and the names of real bots, so that requests get past the first look-up.
CONFIG = """
[dictionaries.names]
values = ["ada", "random"]
[dictionaries.numbers]
values = [0, 1, 2]
[parameters]
"path.name" = { dictionary = "names", probability = 0.7 }
"path.number" = { dictionary = "numbers", probability = 0.7 }
"path.id" = { dictionary = "numbers", probability = 0.7 }
"path.seat" = { dictionary = "numbers", probability = 0.7 }
"body.bots[*]" = { dictionary = "names", probability = 0.9 }
"query.seconds" = 0
"""
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


@pytest.mark.slow
@pytest.mark.parametrize("role", ["organiser", "entrant"])
def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(serve, tmp_path, role):
    pytest.importorskip("schemathesis")
    daemon = serve("--builtin", "@random")
    ada = daemon.enrol("Ada")
    ada.submit("ada", shell_bot())
    daemon.organiser.call("POST", "/api/tournaments", rounds=1)
    ada.await_state("/api/tournaments/1", "finished")
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    token = (daemon.organiser if role == "organiser" else ada).token
    command = [
        "schemathesis",
        "run",
        f"{daemon.url}openapi.json",
        "--header",
        f"Authorization: Bearer {token}",
    ]
    command += ["--checks", CHECKS, "--phases", "examples,fuzzing", "--max-examples", "12", "--seed", "1"]
    command += ["--suppress-health-check", "all", "--request-timeout", "300"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
