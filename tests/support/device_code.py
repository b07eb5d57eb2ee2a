"""Reads the GPUs' code out of a library."""

import re
import struct

SPIRV_MAGIC = b"\x03\x02\x23\x07"


def fatbin_parts(content):
    """For each part of each CUDA fatbin: its architecture, and its PTX version or None."""
    for match in re.finditer(rb"\x50\xed\x55\xba\x01\x00\x10\x00", content):
        at = match.end() + 8
        end = at + struct.unpack_from("<Q", content, match.end())[0]
        while at < end:
            kind, header, size, minor, major, number, flags = struct.unpack_from(
                "<H2xIQ8xHHI8xQ", content, at
            )
            name = f"sm_{number}" + "a" * (flags >> 20 & 1)
            yield name, (major, minor) if kind == 1 else None
            at += header + size


def code_object_versions(content):
    """From the ELF headers, whose ABI version 3 stands for version 5."""
    return {version[0] + 2 for version in re.findall(rb"(?s)\x7fELF\x02\x01\x01\x40(.)", content)}


def amd_targets(content):
    return {name.decode() for name in re.findall(rb"amdgcn-amd-amdhsa--(gfx[0-9a-f]+)", content)}


def amd_metadata(content, key):
    """Every kernel's value of an unsigned field of the MessagePack notes."""
    widths = {0xCC: 1, 0xCD: 2, 0xCE: 4}
    for match in re.finditer(re.escape(key.encode()), content):
        tag, start = content[match.end()], match.end() + 1
        yield int.from_bytes(content[start : start + widths[tag]]) if tag in widths else tag


def kernel_names(content):
    pattern = rb"\0(_ZTS\w+)\.kd\0|\0\.nv\.constant0\.(_ZTS\w+)\0"
    return {(amd or nvidia).decode() for amd, nvidia in re.findall(pattern, content)}
