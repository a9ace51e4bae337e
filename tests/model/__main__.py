"""From tests/, `python3 -m model BINARY FIRST [LAST]` compares those seeds and keeps failures."""

import pathlib
import shutil
import sys
import tempfile

from .compare import disagreement

binary = pathlib.Path(sys.argv[1]).resolve()
seeds = range(int(sys.argv[2]), int(sys.argv[-1]) + 1)
failures = 0
for seed in seeds:
    folder = pathlib.Path(tempfile.mkdtemp(prefix=f"model-{seed}-"))
    if found := disagreement(binary, folder, seed):
        failures += 1
        print(f"seed {seed}, in {folder}: {found}", flush=True)
    else:
        shutil.rmtree(folder)
print(f"{len(seeds) - failures} of {len(seeds)} seeds agree")
sys.exit(failures > 0)
