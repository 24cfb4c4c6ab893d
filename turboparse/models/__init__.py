"""Models: templates plus a decoder, and the file that holds them."""
