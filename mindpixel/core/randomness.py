"""The random generator for choices that nobody may predict."""

import secrets

SECURE_RANDOM = secrets.SystemRandom()
