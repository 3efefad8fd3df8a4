"""Confining the current process on Linux, for good, with no set-up and no root.

Landlock decides which files the process may open, and a seccomp filter which system calls. Both
are allow-lists: anything that nobody thought of is refused.
"""

import errno
import fcntl
import importlib.util
import math
import os
import resource
import site
import sys
import sysconfig
import termios
import time
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fsync
    stat fstat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 chdir ftruncate
    brk mmap munmap mremap mprotect madvise futex rseq set_robust_list
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group
    clock_gettime clock_getres gettimeofday time times nanosleep clock_nanosleep alarm setitimer
    getpid gettid getuid geteuid getgid getegid getrandom getrusage uname sysinfo
    sched_getaffinity sched_yield epoll_create1 poll select pselect6
"""
CLONE_THREAD = 0x10000
OPEN_FILES = 64
SYSTEM_FILES = """
    /usr/share/fonts /usr/local/share/fonts /etc/fonts /etc/mime.types /etc/localtime
    /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us
"""
"""The system files that matplotlib, openpyxl and scikit-learn look up."""


def limit(seconds: float, memory: int, output: int) -> None:
    """Cap further CPU time and memory, and a file's size. The caps outlast the supervisor."""
    with Path("/proc/self/statm").open("rb") as sizes:
        mapped = int(sizes.read().split()[0]) * resource.getpagesize()
    caps = {
        resource.RLIMIT_CPU: math.ceil(time.process_time() + seconds),
        resource.RLIMIT_AS: mapped + memory,
        resource.RLIMIT_FSIZE: output,
    }
    for kind, cap in (caps | {resource.RLIMIT_CORE: 0, resource.RLIMIT_NOFILE: OPEN_FILES}).items():
        ceiling = resource.getrlimit(kind)[1]
        cap = cap if ceiling == resource.RLIM_INFINITY else min(cap, ceiling)
        resource.setrlimit(kind, (cap, cap))


def confine(packages: tuple[str, ...] | None, scratch: str, files: str) -> None:
    """From now on, this process may write only in the scratch folder.

    It may also read Python's own files, `files` and the packages. None stands for all packages.
    """
    rules = file_rules(packages).allow_read_write(scratch)
    if files:
        rules.allow_read(files)
    rules.apply()
    system_calls().load()


@cache
def file_rules(packages: tuple[str, ...] | None) -> Any:
    from py_landlock import AccessFs, Landlock

    vars(os).setdefault("O_PATH", 0o10000000)  # py_landlock needs it. Some conda Pythons lack it.
    rules = Landlock(strict=False)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    paths = [*readable(()), *installed()] if packages is None else readable(packages)
    for path in {path.resolve() for path in filter(os.path.exists, paths)}:
        listing = AccessFs.READ_DIR if path.is_dir() else 0
        rules.add_path_rule(path, access=AccessFs.READ_FILE | listing)
    rules.add_path_rule(sysconfig.get_path("stdlib"), access=AccessFs.READ_DIR)
    rules.add_path_rule(sysconfig.get_path("purelib"), access=AccessFs.READ_DIR)
    return rules


@cache
def system_calls() -> Any:
    import pyseccomp

    calls = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))

    def allow(name: str, position: int, value: int, mask: int = 0xFFFFFFFF) -> None:
        condition = pyseccomp.Arg(position, pyseccomp.MASKED_EQ, mask, value)
        calls.add_rule(pyseccomp.ALLOW, name, condition)

    for name in SYSTEM_CALLS.split():
        calls.add_rule(pyseccomp.ALLOW, name)
    allow("clone", 0, CLONE_THREAD, CLONE_THREAD)  # Threads, but no processes.
    # The flags of clone3 cannot be filtered.
    calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")
    allow("openat", 2, 0, os.O_TRUNC)  # Before Linux 6.2, Landlock lets a reader truncate.
    allow("openat", 2, os.O_WRONLY, os.O_ACCMODE)
    allow("openat", 2, os.O_RDWR, os.O_ACCMODE)
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", 1, command)
    for command in (fcntl.F_GETLK, fcntl.F_SETLK):  # SQLite locks even a file that it only reads.
        allow("fcntl", 1, command)
    for command in (termios.FIOCLEX, termios.TCGETS):
        allow("ioctl", 1, command)
    return calls


def readable(packages: Iterable[str]) -> Iterator[Path]:
    """The standard library, the packages, and the shared libraries that they load."""
    for folder in {sysconfig.get_path("stdlib"), sysconfig.get_config_var("DESTSHARED")} - {None}:
        yield from (path for path in Path(folder).glob("*") if not path.name.endswith("-packages"))
    for spec in filter(None, map(importlib.util.find_spec, packages)):
        for place in spec.submodule_search_locations or [str(spec.origin)]:
            yield from (Path(place), Path(f"{place}.libs"))
    for folder in (Path(sys.base_prefix, "lib"), Path("/usr/lib"), Path("/usr/lib64")):
        yield from folder.glob("*.so*")
    yield from (*Path("/usr/lib").glob("*-linux-*"), *Path("/lib").glob("*-linux-*"))
    yield from map(Path, ("/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/urandom"))


def installed() -> Iterator[Path]:
    """The installed packages and their system files. Our packages hold answers, so are left out."""
    for folder in [*site.getsitepackages(), site.getusersitepackages()]:
        found = Path(folder).glob("*")
        yield from (path for path in found if not path.name.startswith(("cartlib", "autograder")))
    yield from map(Path, SYSTEM_FILES.split())
