"""Labels for words: a cascade that guesses from spelling, prunes in context, and decides in sequence."""
