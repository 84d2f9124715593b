import unittest

from fetchlib.base import urls
from fetchlib.errors import Failure
from fetchlib.net import guard


class Addresses(unittest.TestCase):
    def test_kinds_of_address(self):
        table = {
            guard.PUBLIC: "203.0.113.7 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::cb00:7107",
            guard.LOOPBACK: "127.0.0.1 127.9.9.9 0.0.0.0 :: ::1 ::ffff:127.0.0.1 ::127.0.0.1 2002:7f00:1::",
            guard.PRIVATE: "10.0.0.1 172.31.255.255 192.168.1.1 100.64.0.1 198.18.0.1 224.0.0.1 fc00::1 fec0::1 64:ff9b::a00:1",
            guard.SHUT: "169.254.169.254 ::ffff:a9fe:a9fe 100.100.100.200 fe80::1%eth0 fd00:ec2::254",
        }
        for kind, addresses in table.items():
            self.assertEqual([a for a in addresses.split() if guard.kind_of_address(a) != kind], [])

    def test_kinds_of_unresolved_name(self):
        table = {
            guard.PUBLIC: "site.example localhost.example",
            guard.LOOPBACK: "localhost app.localhost.",
            guard.PRIVATE: "wiki printer.local db.internal",
            guard.SHUT: "metadata.google.internal 0x7f.1 2130706433",
        }
        for kind, names in table.items():
            self.assertEqual(
                [name for name in names.split() if guard.kind_of_name(name) != kind], []
            )

    def test_a_link_local_address_is_opened_only_by_its_own_entry(self):
        for entry in ("169.254.7.7", "169.254.7.0/24"):
            guard.Guard(False, entry).check("printer.local", ["169.254.7.7"])
        for entry in ("169.254.7.8", "169.0.0.0/8", "printer.local"):
            with self.assertRaisesRegex(Failure, "link-local"):
                guard.Guard(True, entry).check("printer.local", ["169.254.7.7"])

    def test_a_redirect_keeps_the_fragment_unless_it_has_its_own(self):
        url = urls.parse("https://site.example/a#mine")
        self.assertEqual(
            [url.follow(to).fragment for to in ("/b", "/b#theirs")], ["mine", "theirs"]
        )

    def test_the_length_of_a_url(self):
        longest = "https://site.example/".ljust(urls.MAX_LENGTH, "a")
        self.assertEqual(urls.parse(longest).address, longest)
        self.assertRaisesRegex(Failure, "limit of 8,000", urls.parse, longest + "a")

    def test_secrets_are_not_shown(self):
        for given, shown in (
            ("https://me:pw@site.example/a", "https://site.example/a"),
            ("https://me:p/w@site.example/a", "https://site.example/a"),
            (
                "https://site.example/?api_key=abc&key=name",
                "https://site.example/?api_key=***&key=name",
            ),
            ("https://site.example/@me", "https://site.example/@me"),
        ):
            self.assertEqual(urls.shown(given), shown)
