"""The emulators that can run the board. `base` says what each is given and offers."""
