from typing import final

from turboparse.decode.decoder import Decoder

@final
class Chart(Decoder):
    def __init__(self, kinds: int = ..., outermost_only: bool = False) -> None: ...
