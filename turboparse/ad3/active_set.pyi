from typing import final

@final
class ActiveSets: ...
