"""What an instructor hands on: the students' starter repository, and bundles for grading platforms."""
