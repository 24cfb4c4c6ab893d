from turboparse.ad3.relaxation import Relaxation
from turboparse.decode.parts import Parts

class Ad3(Relaxation):
    penalty: float
    tolerance: float
    def relaxed(self, parts: Parts) -> dict[int, float]: ...
