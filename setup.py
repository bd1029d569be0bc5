"""Build the C kernels where there is a compiler. Everything else is in pyproject.toml."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from glob import glob
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildKernels(build_ext):
    def get_libraries(self, extension):
        """With MinGW, setuptools would link python311.dll, which later Pythons lack."""
        is_for_all = sys.platform == "win32" and extension.py_limited_api
        return ["python3"] if is_for_all else super().get_libraries(extension)

    def build_extension(self, extension):
        """Side by side, where setuptools compiles the files of one extension in turn."""
        compile_all = self.compiler.compile

        def compile_one(source, extra_postargs, **options):
            # -O3 more than doubles the time that these take to compile, and gains nothing.
            level = ["-O2"] if "rising_" in source else []
            return compile_all([source], extra_postargs=[*extra_postargs, *level], **options)

        def compile_each(sources, **options):
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                made = pool.map(lambda source: compile_one(source, **options), sources)
                return [name for objects in made for name in objects]

        self.compiler.compile = compile_each
        super().build_extension(extension)


def has_mingw():
    """Tell whether gcc is MinGW's. That of Cygwin or MSYS2 would abort the whole install."""
    gcc = shutil.which("gcc")
    return (
        bool(gcc) and b"mingw" in subprocess.run([gcc, "-dumpmachine"], capture_output=True).stdout
    )


def description():
    """The README without its relative links, which would lead nowhere on a package index."""
    text = re.sub(r"!\[.*\]\(.*\)\n", "", Path("README.md").read_text(encoding="utf-8"))
    return re.sub(r"\[([^]]+)\]\(([^)#]+)[^)]*\)", r"\1 (`\2`)", text)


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
if sys.platform == "win32" and has_mingw():  # MSVC has no 128-bit integers.
    options["build_ext"] = {"compiler": "mingw32"}
    # There GCC spills vectors to a stack that it has not aligned (its bug 54412).
    kernels.extra_compile_args += ["-DMS_WIN64=", "-Wa,-muse-unaligned-vector-move"]
    kernels.extra_link_args += ["-static"]
setup(
    ext_modules=[kernels],
    options=options,
    cmdclass={"build_ext": BuildKernels},
    long_description=description(),
    long_description_content_type="text/markdown",
)
