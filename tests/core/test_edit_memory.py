import gc
from importlib.resources import files

from ovule.core import edit, load
from ovule.core.parts.structure import Structure


def test_more_edits_keep_no_more_old_pictures_alive():
    genome, alive = load(files("ovule.seeds") / "butterfly.svg"), []
    for _ in range(2):
        for _ in range(10):
            genome = edit.move(genome, "eyespot", 0.002, 0)
        gc.collect()
        alive.append(sum(type(each) is Structure for each in gc.get_objects()))
    assert alive[1] <= alive[0]
