"""The share of the CPU that a container or a service, such as one with systemd's `CPUQuota=`, may use."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import inf
from pathlib import Path


@cache
def cpu_quota() -> float:
    """In cores; infinite where there is none."""
    return min(_quotas(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")), default=inf)


def _quotas(membership: Path, mounts: Path) -> Iterator[float]:
    """Those of this process's control group and of each one above it; see cgroups(7)."""
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, path = line.split(":", 2)
        if not controllers:  # version 2
            top, names = mounts, ["cpu.max"]
        elif "cpu" in controllers.split(","):
            top, names = mounts / "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # a container hides the groups above it; "max" is no quota
                quota, period = map(int, " ".join((top / folder / n).read_text() for n in names).split())
                if quota > 0:
                    yield quota / period
