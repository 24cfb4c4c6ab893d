from typing import final

@final
class Gains: ...
