from collections.abc import Sequence

class Projectiviser:
    def __call__(self, heads: Sequence[int], single_root: bool = True) -> list[int]: ...
