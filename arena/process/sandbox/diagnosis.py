"""What `arena doctor` reports: the mechanisms that work here, and the toolchains that work in them."""

import shutil

from msgspec import Struct

from arena.errors import UsageError
from arena.process.launch import SHELL, Launch
from arena.process.launcher import Launcher
from arena.process.limits import Limits
from arena.process.sandbox.planner import SandboxPlanner, lay_out
from arena.process.sandbox.support import MECHANISMS, TRIAL_SECONDS, Obstacle, examine, wanted_mechanism
from arena.process.tree_clock import GROUP_REMEDY, has_groups, has_task_clocks

TOOLCHAINS = {
    "Python": "python3 --version",
    "C++": "c++ --version",
    "Rust": "cargo --version",
    "Java": "javac -version",
    "Node": "node --version",
}


class Availability(Struct):
    name: str
    works: bool
    detail: str


class SandboxReport(Struct):
    """`sandbox` names the mechanism that bots are given, if there is one.

    `clocks` are the ways to count the CPU time of a child that nobody waits for. One is enough.
    """

    sandbox: str | None
    mechanisms: list[Availability]
    toolchains: list[Availability]
    clocks: list[Availability]


def diagnose(limits: Limits) -> SandboxReport:
    wanted_mechanism()  # a mistyped name is an error, and not a finding about the machine
    with Launcher(limits) as launcher:
        mechanisms = []
        for name in MECHANISMS:
            found = examine(name, launcher.run)
            obstacle = f"{found.cause}. {found.remedy}" if isinstance(found, Obstacle) else ""
            mechanisms.append(Availability(name, not obstacle, obstacle))
        try:
            chosen = launcher.mechanism()
        except UsageError:
            return SandboxReport(None, mechanisms, [], [])
        planner, toolchains = SandboxPlanner(chosen, limits), []
        for name, command in TOOLCHAINS.items():
            launch = Launch((SHELL, "-c", f"{command} >&2"), "/tmp")
            plan = planner.plan(launch, lay_out(launch, (), limits.runtimes, build=True))
            status, output = launcher.run(plan, TRIAL_SECONDS)
            toolchains.append(Availability(name, status == 0, _detail(command.split()[0], status, output)))
        return SandboxReport(chosen.name, mechanisms, toolchains, _clocks())


def _clocks() -> list[Availability]:
    found = (
        ("control group", has_groups(), GROUP_REMEDY),
        ("task clock", has_task_clocks(), "Allow it with: sudo sysctl kernel.perf_event_paranoid=2"),
    )
    any_works = any(works for _, works, _ in found)
    return [Availability(name, works, "" if any_works else remedy) for name, works, remedy in found]


def _detail(program: str, status: int | None, output: str) -> str:
    if status != 127:
        return output.strip().partition("\n")[0]
    if found := shutil.which(program):
        return f"{found} is outside the sandbox: add its installation with --runtime DIR"
    return f"{program} is not installed"
