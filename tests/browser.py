"""The system's Chromium and Firefox, for the tests and the benchmark of the pages."""

import json
import os
import shutil
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

PROGRAMS = {
    "chromium": ["chromium", "chromium-browser", "google-chrome"],
    "firefox": ["firefox-esr", "firefox"],
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
FEATURES_OFF = [
    # This list replaces Playwright's own, so it repeats those that would use the network.
    *("AimEnabled", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
    *("HttpsUpgrades", "LensOverlay", "PaintHolding", "PreconnectToSearch"),
    # These start a process, or load a page of the browser's own, that no test looks at.
    *("RenderDocument", "SpareRendererForSitePerProcess"),
    *("InitialWebUI", "WebUIOmniboxAimPopup", "WebUIOmniboxPopup", "WebUIReloadButton"),
]
QUICK = ["--in-process-gpu", f"--disable-features={','.join(FEATURES_OFF)}"]
"""With these options, Chromium needs less time to start and to load a page."""
QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    # These start fewer processes.
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
    "browser.newtabpage.enabled": False,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
}
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "End": "\ue010"}


def find_browser(name):
    on_the_path = filter(None, map(shutil.which, PROGRAMS[name]))
    return os.environ.get(f"LAZYTREE_{name.upper()}") or next(on_the_path, None)


def launch(playwright, *options):
    program = find_browser("chromium")
    return playwright.chromium.launch(executable_path=program, args=[*QUIET, *options])


@contextmanager
def firefox():
    """A tab of Firefox. Playwright needs a build of its own, so this speaks WebDriver BiDi."""
    from websockets.sync.client import connect

    with TemporaryDirectory() as profile:
        lines = (f'user_pref("{name}", {json.dumps(to)});' for name, to in QUIET_FIREFOX.items())
        Path(profile, "user.js").write_text("\n".join(lines))
        options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile]
        command, pipe = [find_browser("firefox"), *options, "about:blank"], subprocess.PIPE
        with subprocess.Popen(command, stdout=pipe, stderr=subprocess.STDOUT, text=True) as process:
            try:
                address = next(line.split()[-1] for line in process.stdout if "ws://" in line)
                with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                    yield FirefoxTab(socket)
            finally:
                process.terminate()


class FirefoxTab:
    """As much of Playwright's `Page` as the tests of both browsers use."""

    def __init__(self, socket):
        self.socket, self.keyboard, self.trouble, self.size = socket, self, [], None
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = {"context": self.send("browsingContext.create", type="tab")["context"]}

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(timeout=60)))["type"] == "event":
            self.trouble.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", **self.tab, url=url, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", **self.tab, wait="complete")

    def set_viewport_size(self, size):
        self.send("browsingContext.setViewport", **self.tab, viewport=size)

    def evaluate(self, function, argument=None):
        call = f"(async () => JSON.stringify(await ({function})({json.dumps(argument)}) ?? null))()"
        reply = self.send("script.evaluate", target=self.tab, expression=call, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def type(self, text):
        keys = (KEYS["Enter"] if key == "\n" else key for key in text)
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.send("input.performActions", **self.tab, actions=[keyboard])

    def press(self, key):
        self.type(KEYS.get(key, key))

    def screenshot(self, path):
        Path(path).write_bytes(
            b64decode(self.send("browsingContext.captureScreenshot", **self.tab)["data"])
        )
