"""The files as they are now, and a record of which of them a build looked at."""
