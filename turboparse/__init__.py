"""Fast dependency parsing, and reductions that make it parse constituent trees and graphs."""

__version__ = "0.1.0"
