"""A world's contact hook."""

import reprlib
from collections.abc import Callable

from ._native import HookContact
from ._space import InSpace


class Hooking(InSpace):
    """The part of `World` that deals with the contact hook."""

    # Kept for copies and pickles, since a snapshot has no hook.
    _hook: tuple[Callable[[HookContact], None] | None, str | None] = (None, None)

    def set_contact_hook(self, function: Callable[[HookContact], None] | None = None, wgsl: str | None = None) -> None:
        """Lets your code change each solid pair before it is solved, or removes the hook. It wakes every body.

        The CPU backend needs `function`, which sets attributes of a `HookContact`. It is called with the GIL, at
        least once for each moving body of each pair in each step, so it is slow. Calls come on any thread and in any
        order, so the answer must follow from the argument alone. Using a world in it raises `RuntimeError`. If it
        raises, that pair is left as it was, and `step` raises the first such exception once the step is over.

        The GPU backend needs `wgsl`, which defines `fn contact_hook(contact: ptr<function, ShingleHookContact>)`.
        The struct has the same fields, and each tag is a `vec2u` of its low and high halves. On either backend, a
        mistake in it raises `ValueError` with its line, and the hook before it stays.

        In 3D, both have the vector `surface_velocity` in place of `surface_speed`.

        Numbers that a hook sets are clamped to their ranges, and ignored if they are not finite.
        """
        if function is not None and not callable(function):
            raise TypeError(f"function is {reprlib.repr(function)}; it must be callable (pass WGSL as wgsl=)")
        if wgsl is not None and not isinstance(wgsl, str):
            raise TypeError(f"wgsl is {reprlib.repr(wgsl)}; it must be a string")
        on_cpu = self._engine.adapter() is None
        if on_cpu and function is None and wgsl is not None:
            raise ValueError("function is missing; the CPU backend cannot run WGSL")
        if not on_cpu and wgsl is None and function is not None:
            raise ValueError('wgsl is missing; the GPU cannot call a Python function, which needs backend="cpu"')
        self._engine.set_contact_hook(function, wgsl)
        self._hook = (function, wgsl)
