"""Why a device is missing or unusable, for exceptions and for `doctor` alike.

Nothing here needs the native module or dpctl, since either may be what is broken.
"""
