from turboparse.decode.decoder import Decoder

class Chart(Decoder):
    def __init__(self, kinds: int = ..., outermost_only: bool = False) -> None: ...
