"""The command line. A command imports only what it uses."""
