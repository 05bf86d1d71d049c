"""SQL helpers, bulk loading, locks and the PostgreSQL backend. This package knows no models."""
