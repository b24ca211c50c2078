"""One file a picture. A panel turns a moment into marks."""
