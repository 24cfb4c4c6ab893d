"""`turboparse decode-ctree`."""

from turboparse.cli.decoding import decoding_command
from turboparse.reduce.schemes import TREE_SCHEMES
from turboparse.reduce.trees.encoding import TreeEncoding, holds_gaps

HELP = """Turn encoded dependency trees into constituent trees.

\b
Example:
  turboparse parse -m const.model --from tagged test.txt | turboparse decode-ctree
"""


def assume(scheme: str, format: str) -> TreeEncoding:
    format = format or "brackets"
    return TreeEncoding(scheme=scheme, format=format, gaps=holds_gaps(format))


command = decoding_command(TreeEncoding, TREE_SCHEMES, assume, HELP)
