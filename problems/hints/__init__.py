"""Hint steps and worked solutions."""
