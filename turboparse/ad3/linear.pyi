from typing import Self

from turboparse.ad3.relaxation import Relaxation

class Program: ...

class LinearProgram(Relaxation):
    def __new__(cls, integer: bool = False) -> Self: ...
