"""The icon and style sheet."""
