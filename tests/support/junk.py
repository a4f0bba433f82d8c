"""Files of every kind that the window opens: sound, cut short, scrambled and misnamed."""

import gzip
import shutil
from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw

from ovule.core.files.genomes import save
from ovule.core.files.opening import load
from ovule.core.files.pictures import save_picture

_MARKED = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 400">
<rect width="400" height="400"/><circle cx="200" cy="200" r="120" fill="white"/>
<circle cx="150" cy="170" r="20" fill="red"/><circle cx="200" cy="130" r="12" fill="yellow"/>
</svg>"""


def fill(folder, rng):
    """Sessions and champions are not among them: whoever uses the folder saves those."""
    for name in ("face.svg", "centipede.svg", "snowflake.svg"):
        (folder / name).write_bytes((files("ovule.seeds") / name).read_bytes())
    genome = load(folder / "face.svg")
    save(genome, folder / "genome.json")
    save_picture(genome, folder / "bred.png", (64, 64))
    (folder / "packed.svgz").write_bytes(gzip.compress((folder / "face.svg").read_bytes()))
    (folder / "&lt;&[!] é.csv").write_text("a,b,out\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n")
    _add_data_sets(folder, np.random.default_rng(rng.getrandbits(32)))
    (folder / "blank.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    (folder / "marked.svg").write_text(_MARKED)
    photo = Image.new("RGB", (120, 80), "white")
    ImageDraw.Draw(photo).polygon([(10, 70), (60, 5), (110, 60)], "teal")
    for suffix in ("png", "jpg", "webp"):
        photo.save(folder / f"photo.{suffix}")
    photo.resize((300, 1)).save(folder / "thread.png")
    for path in sorted(folder.iterdir()):
        spoil(path, rng)
    for suffix in ("ovule", "zip", "xml", "txt"):
        shutil.copy(folder / "genome.json", folder / f"misnamed.{suffix}")
    (folder / "folder.svg").mkdir()


def _add_data_sets(folder, rng):
    """A table with gaps, words and amounts, and images to classify or to copy."""
    rows = [
        f"{rng.normal(at % 3):.2f},{'' if at % 9 == 0 else rng.integers(900)},"
        f"{rng.choice(['wet', 'dry'])},{rng.normal():.3f},{['<b>rose', 'R&D', 'iris'][at % 3]}"
        for at in range(40)
    ]
    (folder / "data table.csv").write_text("\n".join(["height,mass,soil,yield,species", *rows]))
    images = rng.random((30, 4, 5))
    np.savez(folder / "data images.npz", x=images, y=np.arange(30) % 3)
    np.savez(folder / "data maps.npz", x=images, y=1 - images)


def spoil(path, rng):
    """Put a damaged copy beside `path`."""
    data = bytearray(path.read_bytes())
    if data and rng.random() < 0.5:
        data[rng.randrange(len(data))] = rng.randrange(256)
    else:
        del data[rng.randint(0, len(data)) :]
    spoilt = path.with_name(f"spoilt{rng.randrange(100)}{path.suffix}")
    spoilt.write_bytes(data)
    return spoilt
