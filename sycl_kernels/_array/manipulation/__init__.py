"""Array manipulation. Whatever is a view in NumPy is one here."""
