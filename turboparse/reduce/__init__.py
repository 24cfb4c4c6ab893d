"""Trees and graphs to dependency trees, and back."""
