"""Limits on control groups, as Slurm, systemd and containers set them."""

import os
from pathlib import Path

import pytest

from guesscost.solvers import machine

NESTED_2 = {
    "job/memory.max": "1000",
    "job/memory.current": "700",
    "job/memory.stat": "anon 500\ninactive_file 150\nactive_file 50",
    "job/cpu.max": "250000 100000",
    "job/step/memory.max": "max",
    "job/step/cpu.max": "max 100000",
}
NESTED_1 = {
    "memory/job/step/memory.limit_in_bytes": "1000",
    "memory/job/step/memory.usage_in_bytes": "700",
    "memory/job/step/memory.stat": "active_file 1\ntotal_inactive_file 150\ntotal_active_file 50",
    "cpu/job/cpu.cfs_quota_us": "300000",
    "cpu/job/cpu.cfs_period_us": "100000",
    "cpu/cpu.cfs_quota_us": "-1",
    "cpu/cpu.cfs_period_us": "100000",
}
CONTAINER = {name.replace("job/", ""): text for name, text in NESTED_2.items()}


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/job/step", NESTED_2),
        ("4:memory:/job/step\n2:cpu,cpuacct:/job/step\n0::/", NESTED_1),
        ("0::/as/the/host/names/it", CONTAINER),
    ],
)
def test_the_tightest_limit_holds_less_what_is_in_use(monkeypatch, membership, files):
    tree = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (tree | {"proc/self/cgroup": membership}).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text + "\n")
    monkeypatch.setattr(machine, "SYSTEM", ".")
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert (min(machine.free_memory()), machine.cores()) == (500, 3)
