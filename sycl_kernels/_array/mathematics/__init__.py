"""Mathematical functions that are more than a row of the native table."""
