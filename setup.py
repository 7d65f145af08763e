"""Compiles the hot modules with mypyc where there is a C compiler, and puts the starter kits in the wheel.

A module whose first line is `# compiled: GROUP` goes into that group's shared library.
ARENA_COMPILE lists the groups to build, or says `none`; by default all are built.
"""

import os
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from setuptools import setup
from setuptools._distutils import ccompiler, sysconfig
from setuptools.command.build_py import build_py
from setuptools.errors import CCompilerError, PlatformError

MARKER = "# compiled: "
C_FLAGS = [
    "-ffp-contract=off",  # a fused multiply-add rounds differently, and both builds must play the same games
    "-fno-semantic-interposition",  # else GCC inlines no call within a shared library
    "--param=max-inline-insns-auto=150",  # mypyc's error paths make even a small function look large to GCC
    "--param=inline-unit-growth=60",
    "-fno-plt",
]


def groups():
    found = defaultdict(list)
    for path in sorted(Path("arena").rglob("*.py")):
        first_line = path.read_text(encoding="utf-8").partition("\n")[0]
        if first_line.startswith(MARKER):
            found[first_line.removeprefix(MARKER)].append(str(path))
    return found


def can_compile():
    compiler = ccompiler.new_compiler()
    sysconfig.customize_compiler(compiler)
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe.c")
        probe.write_text("#include <Python.h>\n")
        try:
            compiler.compile([str(probe)], output_dir=folder, include_dirs=[sysconfig.get_python_inc()])
        except (CCompilerError, PlatformError, OSError):
            return False
    return True


def extensions():
    wanted = os.environ.get("ARENA_COMPILE", "").split()
    if wanted == ["none"] or sys.platform == "win32" or not can_compile():
        return []
    from mypyc.build import mypycify

    built = []
    for group, paths in groups().items():
        if not wanted or group in wanted:
            built += mypycify(
                ["--config-file=mypyc.ini", *paths],
                opt_level="3",
                debug_level="0",
                group_name=f"arena.compiled_{group}",
                target_dir=f"build/mypyc/{group}",
            )
    for extension in built:
        extension.extra_compile_args = [*extension.extra_compile_args, *C_FLAGS]
    return built


class BuildWithKits(build_py):
    """Copies what `arena new` hands out into `arena/kits`. The Python SDK is a package of its own."""

    def run(self):
        super().run()
        kits = Path(self.build_lib, "arena/kits")
        products = ("build", "target", "node_modules", "__pycache__", "*.class", "*.log", "*.egg-info")
        for folder, left_out in (("starter_bots", products), ("sdk", (*products, "python"))):
            shutil.copytree(
                folder, kits / folder, ignore=shutil.ignore_patterns(*left_out), dirs_exist_ok=True
            )
        shutil.copy("LICENSE", kits)


setup(ext_modules=extensions(), cmdclass={"build_py": BuildWithKits})
