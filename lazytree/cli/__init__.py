"""The entry point of the command line, and the options and printing that its commands share."""
