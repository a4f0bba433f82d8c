"""Drawing to genome: Risi's CPPN-Compiler, with colour, stacking and radial symmetry added."""

from ovule.core.compiler.drawings import compile_drawing

__all__ = ["compile_drawing"]
