"""Training the adapters that ship with tutormark. See docs/marking.md."""
