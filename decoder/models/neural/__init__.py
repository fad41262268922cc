"""The networks that need torch. They share one transcriber, and differ in their heads."""
