"""A workload whose memory grows with the square of its length, under a cap of 600 MB. Needs Linux.

guesscost run 1.. -- python examples/numpy_memory.py {}
"""

import os
import resource
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each thread's stack would count against the cap.
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))


def attend(length):
    import numpy as np

    tokens = np.ones((length, 16))
    return np.exp(tokens @ tokens.T / 16).sum()


attend(int(sys.argv[1]))
