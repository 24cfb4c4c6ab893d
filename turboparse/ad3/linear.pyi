from typing import Self, final

from turboparse.ad3.relaxation import Relaxation

@final
class Program: ...

@final
class LinearProgram(Relaxation):
    def __new__(cls, integer: bool = False) -> Self: ...
