from typing import Self, final

from turboparse.ad3.parse_graph import ParseGraph

@final
class Flow:
    def __new__(cls, graph: ParseGraph) -> Self: ...
