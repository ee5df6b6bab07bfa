"""reMarkable pages, notebooks and backups."""
