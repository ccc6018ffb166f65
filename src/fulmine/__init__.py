"""A virtual development kit for the Fulmine secure IoT chip."""
