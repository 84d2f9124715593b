"""The cache, and files that are replaced whole."""

import errno
import os
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

from fetchlib import cache
from fetchlib.base import atomic
from fetchlib.base.records import Form, Source
from fetchlib.errors import Failure

SOURCE = Source(Form.TEXT, "등대\nLamp", "http://site.example/", "direct", notes=("a note",))
PAGE = cache.CachedPage(SOURCE, {}, 0)


class OnDisk(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        self.in_home = self.folder / "home/.cache/web-skill"
        self.in_temp = self.folder / f"web-skill-{os.getuid()}"
        places = {"HOME": str(self.folder / "home"), "TMPDIR": str(self.folder)}
        patch = mock.patch.dict(os.environ, places, clear=True)
        patch.start()
        self.addCleanup(patch.stop)


class Cache(OnDisk):
    def test_a_page_comes_back_with_its_notes(self):
        cache.Cache().keep_page("key", PAGE)
        page = cache.Cache().page("key").source
        self.assertEqual((page[:4], page.notes, page.from_cache), (SOURCE[:4], SOURCE.notes, True))
        self.assertIsNone(cache.Cache().page("other"))

    def test_an_entry_from_the_future_or_of_another_user_is_a_miss(self):
        kept = cache.Cache()
        kept.keep_page("key", PAGE)
        with mock.patch("os.getuid", return_value=os.getuid() + 1):
            self.assertIsNone(kept.page("key"))
        os.utime(next(self.in_home.iterdir()), (time.time() + 600,) * 2)
        self.assertIsNone(kept.page("key"))

    def test_without_a_home_it_is_in_a_private_temporary_folder(self):
        (self.folder / "home").touch()
        self.assertEqual(cache.Cache().folder, str(self.in_temp))
        self.assertEqual(self.in_temp.stat().st_mode & 0o777, 0o700)

    def test_a_sandbox_may_forbid_what_the_permissions_allow(self):
        real_open = os.open

        def sandboxed(path, *rest):
            if "/home/.cache/" in path:
                raise PermissionError(errno.EACCES, "Permission denied")
            return real_open(path, *rest)

        with mock.patch("os.open", sandboxed):
            self.assertEqual(cache.Cache().folder, str(self.in_temp))

    def test_a_temporary_folder_that_others_could_have_made_is_not_used(self):
        (self.folder / "home").touch()
        self.in_temp.mkdir()
        self.in_temp.chmod(0o755)
        self.assertEqual(cache.Cache().folder, "")
        self.in_temp.chmod(0o700)
        other = os.getuid() + 1
        foreign = self.in_temp.rename(self.folder / f"web-skill-{other}")
        with mock.patch("os.getuid", return_value=other):
            self.assertEqual(cache.Cache().folder, "")
        self.in_temp.symlink_to(foreign)
        self.assertEqual(cache.Cache().folder, "")

    @mock.patch("time.time", lambda: 1000)
    def test_a_pause_holds_for_the_run_without_a_disk(self):
        nowhere = cache.Cache()
        nowhere.folder = ""
        nowhere.pause("service", 30, "HTTP 429")
        self.assertEqual(
            nowhere.why_paused("service"), "passed over for another 30 s after: HTTP 429"
        )

    def test_a_long_pause_outlives_the_pages(self):
        cache.Cache().pause("service", 5500, "spent")
        cache.Cache().keep_page("old", PAGE)
        for path in self.in_home.iterdir():
            os.utime(path, (time.time() - 3700,) * 2)
        cache.Cache().keep_page("new", PAGE)
        self.assertEqual(len(list(self.in_home.iterdir())), 2)
        self.assertIn("another 30 min", cache.Cache().why_paused("service"))

    def test_the_number_of_entries_is_bounded(self):
        with mock.patch.object(cache, "MAX_ENTRIES", 3):
            for key in "abcde":
                cache.Cache().keep_page(key, PAGE)
        self.assertEqual(len(list(self.in_home.iterdir())), 3)


class Replacing(OnDisk):
    def write(self, path, data=b"new"):
        with atomic.user_file(str(path)) as file:
            file.write(data)

    def test_a_file_keeps_its_mode_and_a_link_stays_a_link(self):
        real, link = self.folder / "real", self.folder / "link"
        real.touch(0o600)
        link.symlink_to(real)
        self.write(link)
        self.assertEqual((real.read_bytes(), real.stat().st_mode & 0o777), (b"new", 0o600))
        self.assertTrue(link.is_symlink())

    def test_a_failure_leaves_the_old_file_and_no_other(self):
        path = self.folder / "page"
        path.write_bytes(b"old")
        with self.assertRaises(KeyboardInterrupt), atomic.user_file(str(path)) as file:
            file.write(b"half")
            raise KeyboardInterrupt
        self.assertEqual([each.read_bytes() for each in self.folder.iterdir()], [b"old"])

    def test_only_a_dead_run_s_temporary_file_is_swept(self):
        for name in (".0123456789abcdef.tmp", "mine.tmp", ".mine.tmp"):
            (self.folder / name).touch()
        with atomic.user_file(str(self.folder / "slow")):
            self.write(self.folder / "quick")
        self.assertEqual(
            sorted(os.listdir(self.folder)), [".mine.tmp", "mine.tmp", "quick", "slow"]
        )

    def test_what_is_not_a_regular_file_is_not_replaced(self):
        os.mkfifo(self.folder / "pipe")
        for path in (self.folder / "pipe", self.folder, f"{self.folder}/new/"):
            self.assertRaisesRegex(Failure, "not a regular file", self.write, path)
