"""The exceptions that Python has no built-in class for."""


class Error(RuntimeError):
    """The base of this package's own exceptions.

    Bad arguments raise what NumPy would, such as `ValueError` or `TypeError`, and a full device
    raises `MemoryError`.

    Examples:
        >>> issubclass(sk.DeviceError, sk.Error), issubclass(sk.Error, RuntimeError)
        (True, True)
    """

    __module__ = "sycl_kernels"


class DeviceError(Error):
    """A device is missing or cannot do what was asked of it. The message gives the way out.

    Examples:
        >>> try:
        ...     sk.Device("gpu:99")
        ... except sk.DeviceError as error:
        ...     print(str(error)[:33])
        no usable device matches 'gpu:99'
    """

    __module__ = "sycl_kernels"


class NoRoutineError(DeviceError):
    """The device has no library for this work. Given our arrays, NumPy then does it on the host."""

    def __reduce__(self) -> tuple[object, ...]:
        return DeviceError, self.args


class CompileError(Error):
    """A kernel failed to compile, or there is no compiler. The message quotes the compiler.

    Examples:
        >>> issubclass(sk.CompileError, sk.Error)
        True
    """

    __module__ = "sycl_kernels"
