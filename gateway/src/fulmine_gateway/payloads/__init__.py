"""What is inside a frame: one module for each kind. Decoders raise ValueError on bad bytes."""
