"""Jobs under a deadline, dates and sizes."""

import threading
import time
import unittest
from unittest import mock

from fetchlib.base import jobs, limits
from fetchlib.base.dates import iso_date
from fetchlib.errors import Failure


class Jobs(unittest.TestCase):
    def test_one_job_s_fault_costs_no_other_and_quotes_nothing(self):
        works = (mock.Mock(side_effect=KeyError("obey")), mock.Mock(side_effect=MemoryError), str)
        results = dict(jobs.run_all([("", work) for work in works], time.monotonic() + 60))
        self.assertEqual((results[0].code, results[1].code, results[2]), (70, 70, ""))
        self.assertEqual(results[0].cause, "an internal error (KeyError) stopped the reading")
        self.assertIn("memory limit", results[1].cause)

    def test_at_the_deadline_each_job_has_its_cause(self):
        released = threading.Event()
        self.addCleanup(released.set)
        hung = [("one host", released.wait)] * (jobs.PER_HOST + 1)
        with mock.patch("time.monotonic", side_effect=[0] * (2 + jobs.PER_HOST) + [9] * 9):
            causes = [failure.cause for _, failure in jobs.run_all(hung, 0.01)]
        expected = ["timed out at the deadline"] * jobs.PER_HOST + [
            "not started before the deadline"
        ]
        self.assertEqual(causes, expected)

    def test_only_as_many_run_as_are_wanted(self):
        works, done = [mock.Mock() for _ in range(5)], []
        for index, _ in jobs.run_all(
            [("", work) for work in works], time.monotonic() + 60, lambda: 2 - len(done)
        ):
            done.append(index)
        self.assertEqual([work.call_count for work in works], [1, 1, 0, 0, 0])


class Dates(unittest.TestCase):
    def test_forms(self):
        for text in (
            "2025-04-12T08:00Z",
            "2025/4/12",
            "20250412",
            "2025년 4월 12일",
            "April 12th, 2025",
            "Sat, 12 Apr 2025 08:00:00 GMT",
        ):
            self.assertEqual(iso_date(text), "2025-04-12", text)

    def test_what_is_not_one_certain_day(self):
        for text in (
            "01/02/2024",
            "2025-13-01",
            "0001-01-01",
            "April 2025",
            "yesterday",
            "2025-04-",
        ):
            self.assertEqual(iso_date(text), "", text)


class Sizes(unittest.TestCase):
    def test_a_file_may_be_larger_than_a_page(self):
        for opening, limit in (
            (b"<p>", limits.MAX_PAGE),
            (b"%PDF-1.4", limits.MAX_FILE),
            (b"PK\x03\x04", limits.MAX_FILE),
        ):
            limits.check_size(limit, opening)
            with self.assertRaisesRegex(Failure, f"limit of {limit >> 20} MB"):
                limits.check_size(limit + 1, opening)
