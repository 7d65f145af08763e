"""The probe bot: a deterministic Halite bot that takes almost no time, so that the engine is timed."""

import subprocess
from pathlib import Path


def build_probe(folder: Path) -> Path:
    probe = folder / "probe_bot"
    subprocess.run(["cc", "-O2", "-o", probe, Path(__file__).with_suffix(".c")], check=True)
    return probe
