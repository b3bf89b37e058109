"""Strings to tokens, features and vectors."""
