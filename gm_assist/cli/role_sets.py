"""The flags of `deal` that give roles in place of a scenario, and that keep, list and forget sets of them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import click

from gm_assist.errors import Invalid
from gm_assist.text import printable, quoted

if TYPE_CHECKING:
    from gm_assist.session.role_sets import RoleSet


def with_role_flags(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--forget", metavar="SET", help="Forget a kept set."),
        click.option("--sets", "list_sets", is_flag=True, help="List the kept sets."),
        click.option("--set", "reuse", metavar="SET", help="Deal a kept set."),
        click.option("--keep", metavar="SET", help="Keep these roles for next time, under this name."),
        click.option(
            "--know", metavar="ROLE", multiple=True, help="Those who get ROLE know each other. Repeatable."
        ),
        click.option(
            "--roles",
            metavar="ROLES",
            help='Deal these roles: a list, a table or JSON. "..." fills the seats left.',
        ),
    ):
        command = option(command)
    return command


class RoleFlags(NamedTuple):
    """What was given for each of `with_role_flags`."""

    roles: str | None
    know: tuple[str, ...]
    keep: str | None
    reuse: str | None
    list_sets: bool
    forget: str | None

    @property
    def deals_nothing(self) -> bool:
        return self.list_sets or self.forget is not None

    def role_set(self) -> "RoleSet | None":
        """None if a scenario is to be dealt."""
        if self.roles is not None and self.reuse is not None:
            raise click.UsageError("Give --roles or --set, and not both.")
        if self.roles is not None:
            from gm_assist.session.role_sets import parse_roles

            return parse_roles(self.roles).with_knowing(self.know)
        if self.reuse is not None:
            from gm_assist.session.role_sets import kept_set

            return kept_set(self.reuse).with_knowing(self.know)
        if self.know or self.keep is not None:
            raise click.UsageError(f"{'--know' if self.know else '--keep'} needs --roles or --set.")
        return None


def list_or_forget(flags: RoleFlags, words: tuple[str, ...]) -> None:
    from gm_assist.session.role_sets import forget_set, kept_sets

    if words or flags.know or any(one is not None for one in (flags.roles, flags.keep, flags.reuse)):
        raise click.UsageError("--sets and --forget deal nothing, so they take no players or roles.")
    if flags.forget is not None:
        was = forget_set(flags.forget)
        click.echo(printable(f"Forgot {quoted(flags.forget)}, which was: {was.described()}"))
    if flags.list_sets:
        lines = [f"{name}: {roles.described()}" for name, roles in kept_sets().items()]
        click.echo(printable("\n".join(lines)) or "No set is kept. --keep SET, beside --roles, keeps one.")


def keep(name: str, roles: "RoleSet") -> None:
    from gm_assist.session.role_sets import NameTaken, keep_set

    try:
        keep_set(name, roles)
    except NameTaken as taken:
        raise Invalid(f"{taken}\nChoose another name, or --forget that one first.") from None
    click.echo(printable(f"Kept {quoted(name)}: {roles.described()}"))
