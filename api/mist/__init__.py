"""The API for batteries, results, the leaderboard and releases."""
