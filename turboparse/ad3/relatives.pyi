from typing import final

from turboparse.ad3.relaxation import Relaxation

@final
class Subgradient(Relaxation): ...

@final
class BeliefPropagation(Relaxation): ...
