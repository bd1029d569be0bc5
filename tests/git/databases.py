"""A program of the user's that writes to an SQLite database while a search runs."""

import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

# It has 10 rows, and is in the middle of adding 500. With "delete", that leaves a rollback journal.
SERVER = """
import os, sqlite3, sys, time
path, mode, signals = sys.argv[1:]
database = sqlite3.connect(path)
database.executescript(f"pragma journal_mode={mode}; pragma cache_size=1; create table t(x)")
for count in 10, 500:
    database.commit()
    database.executemany("insert into t values (zeroblob(500))", [()] * count)
print(flush=True)
while not os.path.exists(f"{signals}/finish"):
    time.sleep(0.01)
database.commit()
database.close()
open(f"{signals}/finished", "w").close()
"""


@contextmanager
def server(path, mode, signals):
    """Gives a line for a shell, which has the server commit and close, and waits for that."""
    path.parent.mkdir(parents=True, exist_ok=True)
    args = [sys.executable, "-S", "-c", SERVER, path, mode, signals.resolve()]
    with subprocess.Popen(args, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        try:
            yield f"touch {args[-1]}/finish; until [ -e {args[-1]}/finished ]; do sleep 0.01; done"
        finally:
            process.kill()


def rows_in(path):
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("pragma integrity_check").fetchall() == [("ok",)]
        return database.execute("select count(*) from t").fetchone()[0]
