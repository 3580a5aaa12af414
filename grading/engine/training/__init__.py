"""Fine-tuning an encoder on tutors' decisions. `recipe`, `examples` and `report` load without torch."""
