"""Raw text on its way to a tokeniser."""

from dataclasses import dataclass, field

from turboparse.errors import InputError


@dataclass(slots=True)
class Passage:
    """A paragraph, or a bounded piece of a long one. No sentence runs from one passage into the next.

    A passage holds more than white space, but may start and end with some. Joined, a file's passages are
    the file.
    """

    text: str
    starts_paragraph: bool = True
    path: str = field(default="", compare=False)
    line: int = field(default=0, compare=False)

    def error(self, cause: str) -> InputError:
        return InputError(self.path, self.line, cause)
