"""The institution's own language model: its endpoint, a tutor's approval of it, and its second readings."""
