"""Build the C kernels where there is a compiler. Everything else is in pyproject.toml."""

import os
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from glob import glob

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildSideBySide(build_ext):
    """setuptools compiles the files of one extension in turn."""

    def build_extension(self, extension):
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
setup(ext_modules=[kernels], options=options, cmdclass={"build_ext": BuildSideBySide})
