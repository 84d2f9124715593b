"""Our stand-in for typing.NamedTuple makes the same records."""

from __future__ import annotations

import typing
import unittest

from fetchlib.base import typed


def facts_of_a_record(base):
    class Lamp(base):
        """A light."""

        name: str
        wicks: int = 2
        UNIT = "wick"

        @property
        def label(self):
            return f"{self.name}, {self.wicks} {self.UNIT}s"

        @classmethod
        def usual(cls):
            return cls("usual")

        def __bool__(self):
            return self.wicks > 0

    lamp = Lamp.usual()
    dark = lamp._replace(wicks=0)
    return lamp, repr(lamp), lamp._asdict(), dark.label, bool(dark), Lamp.__doc__, Lamp.__module__


class Records(unittest.TestCase):
    def test_fields_defaults_and_methods(self):
        self.assertEqual(facts_of_a_record(typed.NamedTuple), facts_of_a_record(typing.NamedTuple))
