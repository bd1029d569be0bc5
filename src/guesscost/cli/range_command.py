"""Commands whose argument is a range."""

import re

import click


class RangeCommand(click.Command):
    """Takes -5..5 for a range, where click would see an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [param for param in self.params if isinstance(param, click.Option)]
        valued = {name for option in options if not option.is_flag for name in option.opts}
        shielded = [
            f" {arg}" if re.match(r"-[\d.]", arg) and before not in valued else arg
            for before, arg in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, shielded)
