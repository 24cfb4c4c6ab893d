from turboparse.decode.decoder import Decoder

class Relaxation(Decoder):
    margin: float
    iterations: int
    climbs: bool
