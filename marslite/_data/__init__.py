"""From the user's table to one checked `Sample`, and the `Schema` that reads new rows alike."""
