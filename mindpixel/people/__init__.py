"""Guests, accounts and rate limits."""
