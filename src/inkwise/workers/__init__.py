"""The processes that do the work of the commands and of the service."""
