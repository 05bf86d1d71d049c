"""Work that spans the apps, such as backups, health checks and deleting a person. It has no models."""
