"""A course's own versions of the model. The training itself is in `grading.engine.training`."""
