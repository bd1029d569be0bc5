"""What differs between operating systems. The two modules have the same public names."""

import sys

if sys.platform == "win32":
    from guesscost.system import windows as system
else:
    from guesscost.system import posix as system

__all__ = ["system"]
