"""The laptop's addresses, with the one that a phone in the room is likeliest to reach first."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from typing import NamedTuple

import psutil

_TUNNEL = re.compile(r"^(u?tun|tap|wg|ppp|zt|ipsec|gpd)|vpn|tailscale|wireguard|zerotier|lynx", re.IGNORECASE)
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vboxnet|lx[cd]|podman|cni)|vmware|virtualbox", re.IGNORECASE
)


class Interface(NamedTuple):
    """One address of a network interface that is up."""

    name: str
    address: str
    point_to_point: bool = False

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self.address).is_loopback

    @property
    def is_vpn(self) -> bool:
        return self.point_to_point or bool(_TUNNEL.search(self.name))

    @property
    def is_virtual(self) -> bool:
        """It leads only to containers or virtual machines."""
        return bool(_VIRTUAL.search(self.name))

    @property
    def label(self) -> str:
        kind = "VPN" if self.is_vpn else "virtual" if self.is_virtual else ""
        return f"{self.name} ({kind})" if kind else self.name


def own_interfaces() -> list[Interface]:
    """Asks the system, and sends nothing."""
    states = psutil.net_if_stats()
    return [
        Interface(name, one.address, "pointopoint" in states[name].flags)
        for name, addresses in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for one in addresses
        if one.family in (socket.AF_INET, socket.AF_INET6)
    ]


def served_by(bound: str, interfaces: Iterable[Interface]) -> list[Interface]:
    """Where a socket that is bound to this address answers, the best first. There is always one."""
    listening = ipaddress.ip_address(bound)

    def is_served(one: Interface) -> bool:
        address = ipaddress.ip_address(one.address)
        if not listening.is_unspecified:
            return address == listening
        # No browser takes a link-local IPv6 address in a link.
        return address.version == 4 or (listening.version == 6 and not address.is_link_local)

    fallback = Interface(bound, "127.0.0.1" if listening.is_unspecified else bound)
    return sorted(filter(is_served, interfaces), key=_remoteness) or [fallback]


def _remoteness(one: Interface) -> tuple[int, ...]:
    address = ipaddress.ip_address(one.address)
    return (
        one.is_loopback,
        one.is_virtual,
        one.is_vpn,
        address.is_link_local,
        address.version,
        not address.is_private,
    )
