"""A fitted tree for people to read: as rules, as one row's path, and as a picture."""
