"""The application: everything that touches a device, a file, the log or a screen."""
