"""A desk of the learning benchmark, with a real model as its agent."""
