from typing_extensions import disjoint_base

from turboparse.decode.decoder import Decoder

@disjoint_base
class Relaxation(Decoder):
    margin: float
    iterations: int
    climbs: bool
