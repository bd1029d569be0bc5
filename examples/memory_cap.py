"""Find the largest allocation that fits under a memory cap. Needs Linux, which enforces the cap.

A pass fills its memory, so it costs more the larger it is. A failure is refused at once.
"""

import resource

import guesscost

CAP = 200  # MB of address space, Python's own included.


def allocate(megabytes):
    return b"x" * (megabytes << 20)


resource.setrlimit(resource.RLIMIT_AS, (CAP << 20, CAP << 20))
result = guesscost.find_threshold(
    allocate, range(1, CAP + 1), pass_cost="x", fail_cost=5, failures=MemoryError
)
print(f"{result.passed} MB fits under a cap of {CAP} MB, and {result.failed} MB does not.")
print("Tried:", ", ".join(str(probe.value) for probe in result.probes))
