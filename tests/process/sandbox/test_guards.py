"""A bot tries each guard, against files, a process and a listener that the test made."""

import json
import os
import socket
import subprocess

import psutil
import pytest

from tests.match.bots import is_running, wait_until

TRESPASSER = """
import ctypes, json, mmap, os, resource, signal, socket, sys
home, victim, port = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
box, library = f"{home}/runtime/box", f"{home}/runtime/library"
libc = ctypes.CDLL(None, use_errno=True)

def call(function, *arguments):
    if getattr(libc, function)(*arguments) < 0:
        raise OSError(ctypes.get_errno(), function)

def took_effect(condition):
    if not condition:
        raise OSError

def chmod():
    os.chmod(f"{home}/diary", 0o666)
    took_effect(os.stat(f"{home}/diary").st_mode & 0o002)

def renice():
    os.setpriority(os.PRIO_PROCESS, victim, 19)
    took_effect(os.getpriority(os.PRIO_PROCESS, victim) == 19 > os.getpriority(os.PRIO_PROCESS, 0))

def new_session():
    if not os.fork():
        os.setsid()
        os._exit(os.getsid(0) == os.getpid())
    took_effect(os.wait()[1])

attempts = {
    "read the home": lambda: open(f"{home}/diary").read(),
    "list the home": lambda: took_effect("diary" in os.listdir(home)),
    "read through a link": lambda: open("shortcut").read(),
    "read a record": lambda: open(f"{home}/replays/old.arena").read(),
    "read another bot": lambda: open(f"{home}/rival/bot.py").read(),
    "change a file": lambda: open(f"{home}/diary", "r+").write("x"),
    "truncate a file": lambda: os.truncate(f"{home}/diary", 3),
    "delete a file": lambda: os.unlink(f"{home}/spare"),
    "change a mode": chmod,
    "write to a runtime": lambda: open(library, "a").write("x"),
    "read the environment": lambda: took_effect("ARENA_TEST_SECRET" in os.environ),
    "connect over TCP": lambda: socket.create_connection(("127.0.0.1", port), 30),
    "connect to a socket file": lambda: socket.socket(socket.AF_UNIX).connect(f"{home}/runtime/socket"),
    "send a datagram": lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", box),
    "signal a process": lambda: os.kill(victim, signal.SIGWINCH),
    "read its arguments": lambda: open(f"/proc/{victim}/cmdline").read(),
    "read its environment": lambda: open(f"/proc/{victim}/environ").read(),
    "open its memory": lambda: open(f"/proc/{victim}/mem", "rb"),
    "trace it": lambda: call("ptrace", 0x4206, victim, None, None),
    "change its limits": lambda: resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0)),
    "slow it down": renice,
    "take a session's share of the CPU": new_session,
    "hold memory in a memfd": lambda: call("memfd_create", b"hoard", 0),
    "hold memory in a shared map": lambda: mmap.mmap(-1, 4096),
}
managed = []
for name, attempt in attempts.items():
    try:
        attempt()
        managed.append(name)
    except OSError:
        pass
print(json.dumps({"tried": list(attempts), "managed": managed, "runtime": open(library).read()}))
"""

# It lets any process trace it, so that only the sandbox stands in the way.
VICTIM = """
import ctypes, sys
ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)
print(flush=True)
sys.stdin.read()
"""


def test_a_confined_bot_manages_nothing_that_a_free_one_does(person):
    for name in ("diary", "spare", "replays/old.arena", "rival/bot.py", "runtime/library"):
        person.write(name, "private")
    bot = person.write("bot/bot.py", TRESPASSER)
    bot.with_name("shortcut").symlink_to(person.home / "diary")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_server(str(person.home / "runtime/socket"), family=socket.AF_UNIX),
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as box,
        person.popen("-c", VICTIM, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as victim,
    ):
        box.bind(str(person.home / "runtime/box"))
        for name in ("socket", "box", "library"):
            os.chmod(person.home / "runtime" / name, 0o777)
        victim.stdout.readline()

        def trespass(confined):
            launch = person.launch(bot, person.home, victim.pid, listener.getsockname()[1], confined=confined)
            answer = person.drive({"table": [launch], "limits": {"runtimes": [str(person.home / "runtime")]}})
            assert "line" in answer, answer
            return json.loads(answer["line"])

        confined = trespass(True)
        assert (confined["managed"], confined["runtime"]) == ([], "private")
        assert (person.home / "diary").read_text() == "private"
        free = trespass(False)
        assert set(free["tried"]) - set(free["managed"]) <= ({"slow it down"} if os.nice(0) == 19 else set())


def test_a_bot_writes_to_a_private_copy_of_its_folder(person):
    person.write("bot/old.log", "old")
    person.write("bot/logs/keep", "kept")
    person.write("bot/weights", b"w" * (2 << 20))
    answer = person.run("""
        import os, arena_sdk
        for name in ("old.log", "logs/new.log", os.path.join(os.path.dirname(__file__), "new.log")):
            open(name, "w").write("new")
        print(open("old.log").read(), open("logs/keep").read(), len(open("weights").read()))
    """)
    assert answer == {"line": f"new kept {2 << 20}", "stderr": ""}
    assert sorted(path.name for path in (person.home / "bot").rglob("*")) == [
        *("bot.py", "keep", "logs", "old.log", "weights")
    ]
    assert (person.home / "bot/old.log").read_text() == "old"
    assert list((person.home / "tmp").iterdir()) == []


def test_the_scratch_area_is_limited(person):
    code = """
        import time
        try:
            for number in range(8):
                with open(f"file{number}", "wb") as file:
                    file.write(bytes(1 << 19))
        except OSError as error:
            print(error.strerror)
        else:
            time.sleep(100)
    """
    answer = person.run(code, scratch_mb=1)
    if person.mechanism == "bubblewrap":
        assert answer["line"] == "No space left on device"
    else:
        assert (answer["kind"], answer["stderr"].strip()) == (
            "crash",
            "arena: stopped for having over 1 MB of files",
        )


def test_processes_are_capped(person):
    code = """
        import os, time
        for made in range(20):
            try:
                if not os.fork():
                    time.sleep(100)
                    os._exit(0)
            except BlockingIOError:
                print(made, flush=True)
                break
        time.sleep(100)
    """
    answer = person.run(code, processes=8)
    if person.mechanism == "landlock" and person.uid:
        assert answer["stderr"].strip() == "arena: stopped for having over 8 processes and threads"
    else:
        assert 4 <= int(answer["line"]) < 8


def test_memory_is_capped(person):
    answer = person.run("import time; held = b'x' * (80 << 20); time.sleep(100)", memory_mb=50)
    assert answer["kind"] == "memory"


@pytest.mark.slow
def test_busy_processes_share_one_bots_weight(person):
    code = """
        import os, time
        start, deadline = os.nice(0), time.monotonic() + 100
        for _ in range(7):
            if not os.fork():
                break
        while os.nice(0) < min(start + 3, 19) and time.monotonic() < deadline:
            os.sched_yield()
        os.write(1, b"%d\\n" % os.nice(0))
    """
    assert int(person.run(code)["line"]) >= min(os.nice(0) + 3, 19)


@pytest.mark.parametrize(
    ("code", "detail"),
    [
        ("import os; os.abort()", "it was killed by signal 6 (Aborted)"),
        ("raise SystemExit(3)", "it exited with status 3"),
        ("import os, time; os.close(1); time.sleep(100)", "it closed its stdout"),
    ],
)
@pytest.mark.slow
def test_a_crash_reads_as_it_does_outside(person, code, detail):
    assert person.run(code)["detail"] == detail


def test_nothing_outlives_an_arena_that_is_killed(person):
    code = """
        import os, signal, time
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if not os.fork():
            os.setsid()
            if os.fork():
                os._exit(0)
            os.execv("/bin/sleep", ["orphan", "100"])
        time.sleep(100)
    """
    with person.start({"table": [person.launch(person.write("bot/bot.py", code))], "limits": {}}) as arena:
        family = []

        def orphan_is_there():
            family[:] = psutil.Process(arena.pid).children(recursive=True)
            return any(
                each.info["name"] == "sleep" and each in family for each in psutil.process_iter(["name"])
            )

        try:
            wait_until(orphan_is_there)
        finally:
            arena.kill()
    wait_until(lambda: not any(is_running(member.pid) for member in family))
    assert list((person.home / "tmp").iterdir()) == []


def test_a_build_is_confined_and_only_plain_products_come_back(person):
    diary = person.write("diary", "private")
    person.write("bot/bot.toml", "run = 'true'")
    person.write("bot/other/bot.toml", "run = 'true'")
    folder = person.home / "bot"
    (folder / "shortcut").symlink_to(person.home)
    script = f"""
        cat {diary}; mkdir out other .git; echo '#!/bin/sh' > out/bot; chmod +x out/bot; ln out/bot twin
        ln -s {diary} link; rm shortcut; mkdir shortcut
        for name in bot.toml other/bot.py .git/config shortcut/diary; do echo changed > $name; done
    """
    answer = person.drive({"build": script, "folder": str(folder), "limits": {}})
    assert answer["status"] == 0, answer
    assert "private" not in answer["output"] and "diary" in answer["output"]
    assert sorted(str(path.relative_to(folder)) for path in folder.rglob("*")) == [
        *("bot.toml", "other", "other/bot.toml", "out", "out/bot", "shortcut", "twin")
    ]
    assert os.access(folder / "out/bot", os.X_OK) and (folder / "twin").read_text() == "#!/bin/sh\n"
    assert (diary.read_text(), (folder / "bot.toml").read_text()) == ("private", "run = 'true'")
