"""The activation functions. The kernel and the docs are tested against this table."""

from enum import StrEnum


class Activation(StrEnum):
    """What a node does to z, its combined input."""

    formula: str

    IDENTITY = "identity", "z"
    ABS = "abs", "|z|"
    SIN = "sin", "sin z"
    COS = "cos", "cos z"
    RELU = "relu", "max(0, z)"
    SAW = "saw", "z − floor(z + ½)"
    GAUSSIAN = "gaussian", "exp(−z²)"
    SIGNED_GAUSSIAN = "signed_gaussian", "2·exp(−z²) − 1"
    SIGMOID = "sigmoid", "2 / (1 + exp(−z)) − 1"
    TANH = "tanh", "tanh z"
    POSITIVE_TANH = "positive_tanh", "max(0, tanh z)"
    SQUARE = "square", "z²"
    SQRT = "sqrt", "√|z|"

    def __new__(cls, name: str, formula: str = "") -> "Activation":
        member = str.__new__(cls, name)
        member._value_ = name
        member.formula = formula
        return member


PAPER_ACTIVATIONS = (
    Activation.SIGMOID,
    Activation.GAUSSIAN,
    Activation.ABS,
    Activation.COS,
    Activation.SIN,
)
"""What new nodes choose from in Risi's CPPN-Compiler paper."""
