"""The results of a room, for its report page and its downloads."""
