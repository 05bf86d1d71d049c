"""The interview as its takers, its judges and the moderators see it."""
