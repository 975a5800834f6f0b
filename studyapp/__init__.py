"""An offline desktop app for learning neural networks."""
