"""Opening any input and writing any output. Import each module alone: some bring in numba."""
