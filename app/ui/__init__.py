"""The windows. This is the only package that imports Qt, and it holds views only."""
