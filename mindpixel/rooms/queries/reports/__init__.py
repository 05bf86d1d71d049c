"""What a room found, for its page and its downloads."""
