"""Build the C kernels where there is a compiler. Everything else is in pyproject.toml."""

import sysconfig
from glob import glob

from setuptools import Extension, setup

# One wheel serves every Python from 3.11, except the free-threaded ones.
stable_abi = not sysconfig.get_config_var("Py_GIL_DISABLED")
kernels = Extension(
    "guesscost.solvers.native.kernels",
    sources=sorted(glob("src/guesscost/solvers/native/*.c")),
    depends=sorted(glob("src/guesscost/solvers/native/*.h")),
    # A fused multiply-add would round differently from the Python twins. -g0 shortens the build.
    extra_compile_args=["-O3", "-ffp-contract=off", "-fvisibility=hidden", "-g0"],
    py_limited_api=stable_abi,
    optional=True,
)
options = {"bdist_wheel": {"py_limited_api": "cp311"}} if stable_abi else {}
setup(ext_modules=[kernels], options=options)
