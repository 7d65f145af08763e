"""Which mechanism works on this machine, found by trying each."""

import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.errors import UsageError
from arena.process.child import SandboxError
from arena.process.launch import SHELL, Launch
from arena.process.limits import Limits
from arena.process.sandbox import landlock
from arena.process.sandbox.confinement import BUBBLEWRAP, LANDLOCK, Plan
from arena.process.sandbox.planner import Mechanism, SandboxPlanner
from arena.process.sandbox.seccomp import compile_filter

MECHANISMS = (BUBBLEWRAP, LANDLOCK)
CHOICE_VARIABLE = "ARENA_SANDBOX"
TRIAL_SECONDS = 60

RunPlan = Callable[[Plan, float], tuple[int | None, str]]
"""Carries out a plan within some seconds, and returns the exit status and stderr."""

_NAMESPACE_SWITCHES = (
    ("kernel/apparmor_restrict_unprivileged_userns", "1", "0"),
    ("kernel/unprivileged_userns_clone", "0", "1"),
    ("user/max_user_namespaces", "0", "15000"),
)
_chosen: dict[str, Mechanism] = {}


class Obstacle(NamedTuple):
    cause: str
    remedy: str


def wanted_mechanism() -> str:
    """The name of the only one that the environment allows, or "" if it allows any."""
    wanted = os.environ.get(CHOICE_VARIABLE, "").strip().lower()
    if wanted not in ("", *MECHANISMS):
        raise UsageError(f"{CHOICE_VARIABLE} is {wanted!r}: set it to {' or '.join(MECHANISMS)}, or unset it")
    return wanted


def choose_mechanism(run: RunPlan) -> Mechanism:
    """The first that works, or the one that the environment names. Raises `UsageError` where none does."""
    wanted = wanted_mechanism()
    if wanted in _chosen:
        return _chosen[wanted]
    lines = ["this machine cannot confine a bot, so none was run"]
    for name in [wanted] if wanted else MECHANISMS:
        found = examine(name, run)
        if isinstance(found, Mechanism):
            return _chosen.setdefault(wanted, found)
        lines.append(f"  {name}: {found.cause}. {found.remedy}")
    raise UsageError("\n".join(lines))


def examine(name: str, run: RunPlan) -> Mechanism | Obstacle:
    mechanism = _equip(name)
    if isinstance(mechanism, Obstacle):
        return mechanism
    planner, launch = SandboxPlanner(mechanism, Limits()), Launch((SHELL, "-c", "(: > written)"), "/tmp")
    try:
        status, stderr = run(planner.plan(launch, planner.layout(launch)), TRIAL_SECONDS)
    except SandboxError as error:
        status, stderr = 1, error.args[0]
    if status == 0:
        return mechanism
    cause = stderr.strip().partition("\n")[0] or f"a trial ended with status {status}"
    return Obstacle(cause, _bubblewrap_remedy(cause) if name == BUBBLEWRAP else "Use bubblewrap.")


def _equip(name: str) -> Mechanism | Obstacle:
    if sys.platform != "linux":
        return Obstacle("the sandbox needs Linux", "Run Arena in a Linux virtual machine.")
    tools = {}
    if os.geteuid() == 0:
        if not (found := shutil.which("setpriv", path=os.defpath)):
            return Obstacle("setpriv was not found", "Install the package util-linux.")
        tools["setpriv"] = found
    if name == BUBBLEWRAP:
        if not (found := shutil.which("bwrap")):
            return Obstacle("bwrap was not found", "Install the package bubblewrap, 0.8 or later.")
        tools["bwrap"] = found
    elif landlock.version() < landlock.OLDEST_VERSION:
        cause = "the kernel's Landlock is too old" if landlock.version() else "the kernel offers no Landlock"
        return Obstacle(cause, "Use Linux 6.2 or later, with landlock in the lsm= boot parameter.")
    try:
        signals = name == BUBBLEWRAP or landlock.version() >= landlock.SIGNALS_VERSION
        return Mechanism(name, tools, compile_filter(metadata=name == BUBBLEWRAP, signals=signals))
    except OSError as error:
        return Obstacle(str(error), "Install the package libseccomp2 (libseccomp on Fedora and Arch).")


def _bubblewrap_remedy(cause: str) -> str:
    if "Unknown option" in cause:
        return "Install bubblewrap 0.8 or later."
    for switch, closed, opened in _NAMESPACE_SWITCHES:
        with suppress(OSError):
            if Path("/proc/sys", switch).read_text().strip() == closed:
                return f"Allow user namespaces: sudo sysctl {switch.replace('/', '.')}={opened}"
    return "Allow this process to create namespaces and to mount /proc; a container usually forbids that."
