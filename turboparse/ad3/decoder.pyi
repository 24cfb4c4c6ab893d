from typing import Self, final

from turboparse.ad3.relaxation import Relaxation
from turboparse.decode.parts import Parts

@final
class Ad3(Relaxation):
    tolerance: float
    def __new__(cls, margin: float = 1) -> Self: ...
    def relaxed(self, parts: Parts) -> dict[int, float]: ...
