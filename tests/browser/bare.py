"""For tests of a renderer's parts, which need a page but no match."""

from tests.browser.visitor import Visitors


def shared_visitor(browser, site, **settings):
    """One stranger for a whole module, as a browser context costs more than such a test."""
    visitors = Visitors(browser, site)
    visitor = visitors.stranger(**settings)
    visitor.page.goto("/accounts/login/")
    yield visitor
    visitors.close()
    assert not (faults := visitors.faults()), faults
