"""Times a lab's pytorch.py by the method of measure.c. pytorch.c runs it, as

    python3 time_pytorch.py SCRIPT RUNS

in a folder that holds the arrays, as NAME.input and NAME.updated. It rewrites the updated ones,
and writes the milliseconds of each run to pytorch.times.
"""

import runpy
import sys
from pathlib import Path

UNUSABLE = 3
WARM_UPS = 10

try:
    import torch

    torch.ones(1, device="cuda").sum().item()
except Exception:  # A build for the processor only, or for other cards.
    sys.exit(UNUSABLE)


def view(contents: bytearray) -> torch.Tensor:
    return torch.frombuffer(contents, dtype=torch.uint8)


def load(pattern: str) -> dict[str, torch.Tensor]:
    return {path.stem: view(bytearray(path.read_bytes())).cuda() for path in Path().glob(pattern)}


def main(script: str, runs: int) -> None:
    originals = load("*.updated")
    updated = {name: array.clone() for name, array in originals.items()}
    run = runpy.run_path(script)["prepare"](**load("*.input"), **updated)
    # Reading four times the L2 cache's size empties it.
    cache_bytes = getattr(torch.cuda.get_device_properties(0), "L2_cache_size", 64 << 20)
    eviction = torch.ones(cache_bytes, dtype=torch.float32, device="cuda")
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))

    times = []
    for _ in range(WARM_UPS + runs):
        for name, array in updated.items():
            array.copy_(originals[name])
        eviction.sum()
        start.record()
        run()
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop))

    for name, array in updated.items():
        contents = bytearray(array.numel())
        view(contents).copy_(array)
        Path(f"{name}.updated").write_bytes(contents)
    Path("pytorch.times").write_text(" ".join(map(str, times[WARM_UPS:])))


main(sys.argv[1], int(sys.argv[2]))
