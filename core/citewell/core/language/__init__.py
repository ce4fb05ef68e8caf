"""The only place that knows English."""
