"""A plain file server, and a reader who uses a site's pages in Chromium."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from autograder.site import cache, libraries
from autograder.syllabus import functions, solved

AXE = {"axe-core": ("4.14.1", "axe.min.js")}
AXE_HASH = "46049dc5bdee412ff559ffb0f58537c1cbd36140184399aac407f1d86f18d5e7"
PATIENCE = 240_000
PHONE = {"width": 375, "height": 740}


class PlainFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_arguments):
        pass


@contextmanager
def served(folder, handler=PlainFiles):
    """The address of a folder, which is a sub-path of the server's."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        server.shutdown()


def solution(name):
    return solved(functions()[name].source)


class Reader:
    def __init__(self, page, address):
        self.page, self.address = page, address
        self.faults = []
        """Script errors, missing files, and requests to anywhere but the site."""
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("request", self.note_request)
        page.on("response", lambda r: r.status >= 400 and self.faults.append(r.url))

    def note_request(self, request):
        if not request.url.startswith((self.address, "data:", "blob:")):
            self.faults.append(request.url)

    def open(self, name):
        self.page.goto(f"{self.address}{name}.html")
        expect(self.page.locator("body")).to_have_attribute(
            "data-python", "ready", timeout=PATIENCE
        )
        return self

    def other_tab(self):
        return Reader(self.page.context.new_page(), self.address)

    def editor(self, box):
        return self.page.locator(f"{box} > .editor .cm-content")

    def text(self, box):
        return "\n".join(self.editor(box).locator(".cm-line").all_text_contents())

    def type(self, box, text):
        self.editor(box).click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def press(self, box, button):
        """Press a box's button, and return the reply once it has come."""
        self.page.locator(box).get_by_role("button", name=button, exact=True).first.click()
        return self.reply(f"{box} > .reply")

    def reply(self, place):
        reply = self.page.locator(place)
        expect(reply).not_to_have_attribute("data-busy", "true", timeout=PATIENCE)
        return reply.inner_text()

    def check(self, name, code, button="Check"):
        self.type(f"#exercise-{name}", code)
        return self.press(f"#exercise-{name}", button)

    def run_lines(self, name, code):
        box = f"#exercise-{name} .own"
        self.page.locator(box).evaluate("box => { box.open = true }")
        self.type(box, code)
        return self.press(box, "Run")

    def wait_for_figures(self):
        expect(self.page.locator("[data-state=computing]")).to_have_count(0, timeout=PATIENCE)

    def download(self, folder):
        with self.page.expect_download() as started:
            self.page.locator("[data-action=download]").last.click()
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path

    def load(self, content):
        file = {"name": "work.ipynb", "mimeType": "application/json", "buffer": content}
        self.page.locator("#file").set_input_files(file)
        return self.reply("#file-note")

    def barriers(self):
        """What axe-core finds wrong with the page as it is now, and whether it scrolls sideways."""
        axe = cache.disk_cache().cache(libraries.fetch_from_npm)(AXE, AXE_HASH)["axe-core"]
        self.page.evaluate(axe["axe.min.js"].decode())
        found = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        barriers = [(fault["id"], fault["nodes"][0]["html"][:200]) for fault in found]
        if self.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            barriers.append("The page is wider than the screen.")
        return barriers
