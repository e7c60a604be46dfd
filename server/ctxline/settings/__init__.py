"""ctxline's own settings. pydantic validates them; everything else sees plain values."""
