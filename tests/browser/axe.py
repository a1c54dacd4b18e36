"""Checks a page's accessibility with axe."""

from tests import needs
from tests.site import ROOT

SOURCE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SCAN = """async () => {
  const finite = document.getAnimations().filter((each) => each.effect.getTiming().iterations < 9);
  await Promise.allSettled(finite.map((each) => each.finished));
  // Preloading copies the style sheets inline, against the CSP, for an experimental rule alone.
  return (await axe.run({ preload: false, resultTypes: ["violations"] })).violations;
}"""


def assert_accessible(page):
    """Asserts that axe finds no fault at all in the page, in the light theme or the dark."""
    if not SOURCE.exists():
        needs.missing("axe-core", "install Node.js and run `npm ci`")
    page.evaluate(SOURCE.read_text())  # Unlike a script tag, this is not subject to the CSP.
    faults = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        faults += [
            f"{scheme}: {fault['id']} at {node['target']}: {node['failureSummary']}"
            for fault in page.evaluate(SCAN)
            for node in fault["nodes"]
        ]
    assert not faults, "\n".join([page.url, *faults])
