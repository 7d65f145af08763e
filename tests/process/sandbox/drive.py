"""Runs one job from stdin through a launcher, as whichever user started this, and prints how it went."""

import json
import sys

from arena.errors import UsageError
from arena.process.exchange import ask
from arena.process.launch import Launch
from arena.process.launcher import Launcher
from arena.process.limits import Limits
from arena.process.sandbox.building import build_confined


def play(job, limits):
    stderr = bytearray()
    launch, *rivals = (Launch(**{**each, "argv": tuple(each["argv"])}) for each in job["table"])
    with Launcher(limits) as launcher:
        child = launcher.start(launch, stderr.extend, rivals)
        line = ask(child, b"go\n", 120).line
    answer = {"line": line.decode()} if isinstance(line, bytes) else line._asdict()
    return {**answer, "stderr": stderr.decode()}


def build(job, limits):
    try:
        status, output = build_confined(job["build"], job["folder"], {}, limits)
    except UsageError as error:
        return {"error": str(error)}
    return {"status": status, "output": output}


job = json.load(sys.stdin)
limits = Limits(**{**job["limits"], "runtimes": tuple(job["limits"].get("runtimes", ()))})
print(json.dumps((build if "build" in job else play)(job, limits)))
