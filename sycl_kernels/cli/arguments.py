"""The arguments that several commands take."""

import argparse

import sycl_kernels as sk


def add_devices(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "devices", nargs="*", metavar="device", help="such as cuda:0 (default: all usable)"
    )


def chosen_devices(args: argparse.Namespace) -> "list[sk.Device]":
    """With none usable, asking for the current device raises the error that says why."""
    usable = [device for device in sk.devices() if device.usable]
    return list(map(sk.Device, args.devices)) or usable or [sk.current_device()]
