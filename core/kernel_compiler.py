"""numba's compiler, made to optimise a kernel once, and as a whole.

Left alone, numba optimises each function that a kernel calls and makes machine code for it. Then
it links a copy into the caller and does both again, at every level. Here only the kernel gets
that treatment, which halves the time and gives equally fast code.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes


class KernelCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = _Whole(codegen, function.__qualname__)
        self.state.library.enable_object_caching()
        with _making(codegen, _Piece):  # Also of numba's own functions, such as `min`.
            return super().compile_extra(function)


class RoutineCompiler(Compiler):  # type: ignore[misc]
    """Without the slow passes for array expressions and comprehensions, which need to allocate."""

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        needless = InlineClosureLikes, NopythonRewrites
        pipeline.passes = [each for each in pipeline.passes if each[0] not in needless]
        return [pipeline]


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """Without numba's quick first round, which leaves raw pieces harder to vectorise."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _Piece(JITCodeLibrary):  # type: ignore[misc]
    """Code that Python cannot call, and which is only ever linked into other code."""

    codegen = SimpleNamespace(set_env=lambda *_: None)  # There is no machine code to give it to.

    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        # Each function has a variable for Python's side of it. Unless the unused ones can be
        # dropped, loading a kernel imports the module of every function in it.
        for variable in self._final_module.global_variables:
            if variable.linkage == Linkage.common:
                variable.linkage = Linkage.linkonce_odr
        self._finalized = True

    @classmethod
    def _unserialize(cls, codegen: Any, state: object) -> Any:
        """What comes from the cache is another kernel, which Python may call too."""
        with _making(codegen, JITCodeLibrary):
            return codegen.unserialize_library(state)


@contextmanager
def _making(codegen: Any, kind: type) -> Iterator[None]:
    """No other thread is affected, for numba compiles under one lock."""
    usual, codegen._library_class = codegen._library_class, kind
    try:
        yield
    finally:
        codegen._library_class = usual
