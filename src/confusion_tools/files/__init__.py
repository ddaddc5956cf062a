"""The only code that opens users' files. A reader boils a file down to its handler's input."""
