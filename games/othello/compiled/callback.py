"""A call from compiled code back into Python, which is how a long search can be stopped.

Python acts on Ctrl-C, and lets another thread run, only while it runs Python. Whatever the call
raises leaves the compiled code as it would any other.
"""

from collections.abc import Callable
from typing import Any

from numba import int64, void
from numba.core.cgutils import if_unlikely, is_null
from numba.extending import intrinsic


def _call_python(typing: Any, function: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        python, (address, integer) = context.get_python_api(builder), arguments
        boxed = python.long_from_longlong(integer)
        answer = python.call_function_objargs(builder.inttoptr(address, python.pyobj), [boxed])
        python.decref(boxed)
        with if_unlikely(builder, is_null(builder, answer)):
            context.call_conv.return_exc(builder)
        python.decref(answer)

    return void(int64, int64), generate


call_python: Callable[[int, int], None] = intrinsic(_call_python)
"""Call the Python function that has this `id` with a number. The caller must keep it alive."""
