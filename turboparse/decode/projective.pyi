from collections.abc import Sequence

from typing_extensions import disjoint_base

@disjoint_base
class Subtrees: ...

@disjoint_base
class Projectiviser:
    def __call__(self, heads: Sequence[int], single_root: bool = True) -> list[int]: ...
