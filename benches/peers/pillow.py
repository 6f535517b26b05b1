"""Pillow with NumPy as a peer converter. It stays running, so that Python's start-up is not timed.

For each line of tab-separated files, `pillow.py OUT` writes an exact index PNG of each, and then answers.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PIL import Image


def convert(job: tuple[int, str]) -> None:
    number, path = job
    pixels = np.asarray(Image.open(path).convert("RGBA")).view("<u4")[..., 0]
    # Sorting only the visible pixels is several times faster than sorting them all.
    visible = pixels >= 1 << 24
    colors, inverse = np.unique(pixels[visible], return_inverse=True)
    palette = np.concatenate([[0], colors]).astype("<u4").tobytes()
    indices = np.zeros(pixels.shape, np.uint8 if len(colors) < 256 else np.uint16)
    indices[visible] = inverse + 1
    out = os.path.join(sys.argv[1], str(number))
    Image.fromarray(indices).save(out + ".png", compress_level=1)
    with open(out + ".rgba", "wb") as file:
        file.write(palette)


with ThreadPoolExecutor(os.cpu_count()) as pool:
    for line in sys.stdin:
        list(pool.map(convert, enumerate(line.rstrip("\n").split("\t"))))
        print("done", flush=True)
