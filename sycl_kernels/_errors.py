"""The exceptions that Python has no built-in class for."""


class Error(RuntimeError):
    """The base of this package's own exceptions."""


class DeviceError(Error):
    """A device is missing or cannot do what was asked of it."""


class CompileError(Error):
    """A kernel failed to compile."""
