"""The Minimum Intelligent Signal Test: batteries, results, machines, releases and the leaderboard."""
