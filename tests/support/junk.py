"""Files of every kind that the window opens: sound, cut short, scrambled and misnamed."""

import gzip
import shutil
from importlib.resources import files

from PIL import Image, ImageDraw

from ovule.core.files.genomes import save
from ovule.core.files.opening import load
from ovule.core.files.pictures import save_picture


def fill(folder, rng):
    """Sessions and champions are not among them: whoever uses the folder saves those."""
    for name in ("face.svg", "centipede.svg", "snowflake.svg"):
        (folder / name).write_bytes((files("ovule.seeds") / name).read_bytes())
    genome = load(folder / "face.svg")
    save(genome, folder / "genome.json")
    save_picture(genome, folder / "bred.png", (64, 64))
    (folder / "packed.svgz").write_bytes(gzip.compress((folder / "face.svg").read_bytes()))
    (folder / "&lt;&[!] é.csv").write_text("a,b,out\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n")
    (folder / "blank.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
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
