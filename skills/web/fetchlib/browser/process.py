"""Start Chromium without a network, so that nothing of it outlives this process."""

from __future__ import annotations

import os
import subprocess
import tempfile
from contextlib import suppress
from shutil import which

from fetchlib.browser.devtools import DevTools
from fetchlib.browser.program import SETTING, is_root
from fetchlib.errors import UNREADABLE, Failure

_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # addresses too, not only names
    # A second lock: whatever is not intercepted is sent to a proxy that cannot be resolved.
    "--proxy-server=http://nowhere.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    # WebRTC's UDP passes by the resolver. Chrome and its headless shell spell this differently.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)
_UNWANTED_FEATURES = (
    "MediaRouter",  # these two send multicast
    "WebRtcHideLocalIpsWithMdns",
    "HttpsUpgrades",  # the URL that was given is the one to ask for
    "HttpsFirstBalancedModeAutoEnable",
    "BackForwardCache",  # the rest only cost time
    "OptimizationHints",
    "SpareRendererForSitePerProcess",
    "Translate",
    "InitialWebUI",  # an unseen toolbar, which doubles the work of showing a page
    "WebUIReloadButton",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
)
_FLAGS = (
    *_NO_NETWORK,
    *"""--headless --remote-debugging-pipe --no-startup-window --no-first-run --disable-gpu
    --disable-background-networking --disable-component-update --disable-sync --disable-extensions
    --disable-component-extensions-with-background-pages --disable-default-apps --disable-breakpad
    --disable-background-timer-throttling --disable-renderer-backgrounding --mute-audio
    --disable-backgrounding-occluded-windows --password-store=basic --use-mock-keychain
    --deny-permission-prompts --js-flags=--max-old-space-size=1024
    --blink-settings=imagesEnabled=false""".split(),
    "--disable-features=" + ",".join(_UNWANTED_FEATURES),
)
_PASSED_ON = ("PATH", "LANG", "TZ", "LD_LIBRARY_PATH", "FONTCONFIG_FILE", "CHROME_DEVEL_SANDBOX")
_OPENERS = ("xdg-email", "xdg-open")
_ON_DESCRIPTORS_3_AND_4 = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null'
# A shell that kills the browser and removes its folder once its input ends, which happens when we
# close it or die, even by SIGKILL. It tries again, since a dying browser may still write a file.
_KEEPER = """
read -r group
read -r _
[ -z "$group" ] || kill -s KILL -- "-$group"
for try in 1 2 3 4 5; do
  command -p rm -rf -- "$1" && break
  command -p sleep 1
done
"""
_TIME_TO_CLEAN_UP = 2  # seconds
_LOG_OPENING = 8192  # bytes


class Chromium:
    def __init__(self, program: str) -> None:
        try:
            self._folder = tempfile.mkdtemp(prefix="web-skill-browser-")
            self._log = os.path.join(self._folder, "log")
            self._keeper = self._start_keeper()
            browser = self._start(program)
        except OSError as error:
            cause = f"the browser could not be started ({error.strerror})"
            raise Failure(UNREADABLE, cause, "Check that TMPDIR is writable.") from None
        assert self._keeper.stdin and browser.stdin and browser.stdout
        self._browser = browser  # never waited for, so its number cannot pass to another process
        with suppress(BrokenPipeError):
            self._keeper.stdin.write(b"%d\n" % browser.pid)
        self.devtools = DevTools(browser.stdin, browser.stdout, self._why_it_ended)

    def _start_keeper(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER, "keeper", self._folder],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def _path_without_openers(self) -> str:
        """A page can make Chromium run these, so they are shadowed by a program that is idle."""
        for name in _OPENERS:
            os.symlink(which("true", path=os.defpath) or "", os.path.join(self._folder, name))
        return self._folder + os.pathsep + os.environ.get("PATH", os.defpath)

    def _start(self, program: str) -> subprocess.Popen[bytes]:
        command = [program, *_FLAGS, f"--user-data-dir={self._folder}/profile"]
        if is_root():
            command.append("--no-sandbox")
        environment = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        # Chromium makes a socket in TMPDIR, and gives up if that path is long.
        environment.update(HOME=self._folder, TMPDIR=".", PATH=self._path_without_openers())
        with open(self._log, "wb") as log:
            return subprocess.Popen(
                ["/bin/sh", "-c", _ON_DESCRIPTORS_3_AND_4, "browser", *command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self._folder,
                env=environment,
                start_new_session=True,
            )

    def _why_it_ended(self, has_answered: bool) -> Failure:
        if has_answered:
            return Failure(UNREADABLE, "the browser stopped", "Try again, or another source.")
        complaint = b""
        with suppress(OSError), open(self._log, "rb") as log:
            complaint = log.read(_LOG_OPENING)
        if b"sandbox" in complaint.lower() and not is_root():
            remedy = "Allow user namespaces, or install its helper (Debian: chromium-sandbox)."
            return Failure(UNREADABLE, "the browser could not set up its sandbox", remedy)
        remedy = f"Set {SETTING} to a Chromium or Chrome that works."
        return Failure(UNREADABLE, "the browser did not start", remedy)

    def close(self) -> None:
        assert self._keeper.stdin
        self._keeper.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._keeper.wait(_TIME_TO_CLEAN_UP)
