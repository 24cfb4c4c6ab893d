"""Models: templates plus a decoder, and the file that holds them."""

from turboparse.models.model import Model, load

__all__ = ["Model", "load"]
