"""Raw text on its way to a tokeniser."""

from dataclasses import dataclass

from turboparse.errors import InputError


@dataclass(slots=True)
class Passage:
    """A paragraph, or a bounded piece of a long one. No sentence runs from one passage into the next.

    A passage holds more than white space, but may start and end with some. Joined, a file's passages are
    the file.
    """

    text: str
    starts_paragraph: bool = True
    path: str = ""
    line: int = 0

    def error(self, cause: str) -> InputError:
        return InputError(self.path, self.line, cause)
