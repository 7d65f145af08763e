"""How many matches this machine can play at once, and fairly."""

import os
import resource
import sys

from arena.errors import UsageError
from arena.match.idle_bots import MAX_WAITING
from arena.process.quota import cpu_quota
from arena.process.tree_clock import MOST_TASK_CLOCKS

MAX_JOBS = 1024
_DESCRIPTORS_A_BOT = 4 + MOST_TASK_CLOCKS
_DESCRIPTORS_A_WORKER = 2
_SPARE_DESCRIPTORS = 32


def allowed_cpus() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else list(range(os.cpu_count() or 1))


def cores() -> int:
    """The cores that this process may use, within the quota of a container or a service."""
    return max(1, int(min(len(allowed_cpus()), cpu_quota())))


def default_jobs(thinkers: int) -> int:
    """As many as leave a core for each of the bots that think at once in a match."""
    return max(1, cores() // max(1, thinkers))


def pin_sets(jobs: int) -> list[list[int]]:
    """An equal share of the cores for each job."""
    if sys.platform != "linux":
        raise UsageError("pinning needs Linux")
    cpus = allowed_cpus()
    if jobs > len(cpus):
        raise UsageError(f"cannot pin {jobs} jobs to {len(cpus)} cores: lower --jobs, or leave out --pin")
    share = len(cpus) // jobs
    return [cpus[job * share : (job + 1) * share] for job in range(jobs)]


def reserve_descriptors(jobs: int, processes: int) -> None:
    """Raise the limit on open files to what `jobs` tables of `processes` bots need, or refuse the run."""
    bots = processes + MAX_WAITING if processes else 0
    needed = _SPARE_DESCRIPTORS + max(jobs * _DESCRIPTORS_A_WORKER, bots * _DESCRIPTORS_A_BOT)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return
    if hard != resource.RLIM_INFINITY and hard < needed:
        raise UsageError(
            f"this run needs {needed} file descriptors, and the limit on open files is {hard}: "
            "raise it with ulimit -n"
        )
    resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
