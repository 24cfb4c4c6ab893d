"""`turboparse decode-graph`."""

from turboparse.cli.decoding import decoding_command
from turboparse.reduce.graphs.encoding import GRAPH_SCHEMES, GraphEncoding

HELP = """Turn encoded dependency trees into graphs.

\b
Example:
  turboparse parse -m dm.model test.sdp | turboparse decode-graph
"""


def assume(scheme: str, format: str) -> GraphEncoding:
    return GraphEncoding(scheme=scheme, format=format or "sdp")


command = decoding_command(GraphEncoding, GRAPH_SCHEMES, assume, HELP)
