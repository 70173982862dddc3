"""Runs one piece of work for the Go harness: serve.py FRAMEWORK WORK ARRAYS SETTINGS.

It prints the work's answer on the shared inputs, and then the seconds per unit of one round for each line it reads.
"""

import importlib
import json
import sys
import time

from safetensors.numpy import load_file


def main() -> None:
    framework, work, arrays, settings = sys.argv[1:]
    module = importlib.import_module({"PyTorch": "with_torch", "JAX": "with_jax"}[framework])
    answer, run_round = getattr(module, work)(load_file(arrays), json.loads(settings))
    run_round()  # Compiles, and fills the allocator's pools.
    print(json.dumps(answer), flush=True)
    for _ in sys.stdin:
        start = time.perf_counter()
        units = run_round()
        print((time.perf_counter() - start) / units, flush=True)


if __name__ == "__main__":
    main()
