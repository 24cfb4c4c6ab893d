from typing import final

from turboparse.decode.decoder import Decoder

MAX_CHART_WORDS: int

@final
class Climb(Decoder): ...
