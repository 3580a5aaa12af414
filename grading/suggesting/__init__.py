"""What the machine says of an answer: running the engine, and adjusting its predictions by tutors' decisions."""
