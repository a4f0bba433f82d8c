"""Opening any input and writing any output. Import each module alone: some bring in numba.

- Every file goes through `disk`; `suffixes`, `names` and `stamps` say what may be written where.
- `opening` makes a genome of `drawings`, `picbreeder` files and a PNG's `embedding`.
- `exports` and `sets` write `pictures`, `vectors`, `shaders` and `layers` by one set of `options`.
  Pixels come in `strips`, on `workers`, and go to `png` or the `encoder`.
- Grow reads `problems`, `tables` and `fields`, keeps `champions` and `checkpoints`, and writes
  `networks`.
"""
