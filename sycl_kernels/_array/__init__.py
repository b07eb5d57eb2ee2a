"""The array API standard, composed from the native primitives."""
