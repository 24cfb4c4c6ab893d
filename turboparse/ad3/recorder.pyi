from typing import Self, final

from turboparse.decode.decoder import Decoder
from turboparse.decode.parts import Parts

@final
class Recorder(Decoder):
    def __new__(cls, decoder: Decoder) -> Self: ...
    @property
    def problems(self) -> list[tuple[Parts, list[float]]]: ...
