from guesscost.plan import *
from guesscost.problem import *
from guesscost.errors import *

__version__ = "0.1.0"
