"""Importing a task's module declares it, and every worker imports this one."""

from tutormark.courses.previews import prepare

__all__ = ["prepare"]
