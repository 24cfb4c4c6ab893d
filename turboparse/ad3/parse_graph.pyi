from typing import final

@final
class ParseGraph: ...
