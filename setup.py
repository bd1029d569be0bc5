"""Build the C kernels where there is a compiler. Everything else is in pyproject.toml."""

from glob import glob

from setuptools import Extension, setup

kernels = Extension(
    "guesscost.solvers.native.kernels",
    sources=sorted(glob("src/guesscost/solvers/native/*.c")),
    depends=sorted(glob("src/guesscost/solvers/native/*.h")),
    # A fused multiply-add would round differently from the Python twins.
    extra_compile_args=["-O3", "-ffp-contract=off", "-fvisibility=hidden"],
    py_limited_api=True,
    optional=True,
)
setup(ext_modules=[kernels], options={"bdist_wheel": {"py_limited_api": "cp311"}})
