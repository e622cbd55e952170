"""A GTP engine with one fault, as `mock_engine.py FAULT FILE`. FILE gets its process ids."""

import os
import subprocess
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    fault, pids = sys.argv[1:]
    child = subprocess.Popen(
        [sys.executable, "-S", "-c", "import time; time.sleep(300)"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    with Path(pids).open("a") as file:
        print(os.getpid(), child.pid, file=file)
    print("A banner", flush=True)
    for line in sys.stdin:
        if not line.startswith("genmove"):
            print("? no\n" if fault == "refuses" and line.startswith("play") else "=\n", flush=True)
        elif fault == "hangs":
            time.sleep(300)
        elif fault == "dies":
            sys.exit("out of memory")
        else:
            while fault == "babbles":
                print("x" * 10_000)
            print(f"= {fault}\n", flush=True)
