"""The database: its tables, their migrations, and the one place that writes frames."""
