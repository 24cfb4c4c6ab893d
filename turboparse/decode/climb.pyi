from turboparse.decode.decoder import Decoder

MAX_CHART_WORDS: int

class Climb(Decoder): ...
