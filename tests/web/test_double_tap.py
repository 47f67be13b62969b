"""A thumb's second tap can land on the screen that the first one brought."""

import pytest
from screens import HOMES, Screen, opened


@pytest.mark.parametrize("home", HOMES)
def test_a_second_tap_on_the_next_screen_plays_nothing_until_a_moment_has_passed(browser, tmp_path, home):
    with (
        opened(home, "--campaign", tmp_path / "campaign") as address,
        browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True) as context,
    ):
        context.add_init_script("Date.now = () => Number(sessionStorage.getItem('clock'))")
        screen = Screen(context, address)
        screen.go()
        screen.press("Start the demo")
        travel = screen.page.get_by_role("button", name="Travel 1 turn").first
        with screen.page.expect_navigation():
            travel.tap()
        screen.sees("08:10")
        screen.page.evaluate("addEventListener('submit', () => (window.isSent = true), true)")
        travel.tap()
        assert not screen.page.evaluate("window.isSent")
        screen.page.evaluate("sessionStorage.setItem('clock', 600)")
        screen.page.wait_for_timeout(600)  # The browser counts taps by its own clock.
        with screen.page.expect_navigation():
            travel.tap()
        screen.sees("08:20")


def test_a_second_tap_plays_nothing_while_the_next_screens_scripts_are_on_their_way(browser, tmp_path):
    with (
        opened("server", "--campaign", tmp_path / "campaign") as address,
        browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True) as context,
    ):
        context.add_init_script("Date.now = () => Number(sessionStorage.getItem('clock'))")
        screen = Screen(context, address)
        screen.go()
        screen.press("Start the demo")
        screen.page.route("**/static/page.js", lambda route: None)
        travel = screen.page.get_by_role("button", name="Travel 1 turn").first
        with screen.page.expect_navigation(wait_until="commit"):
            travel.tap()
        screen.sees("08:10")
        screen.page.wait_for_timeout(600)
        screen.page.evaluate("addEventListener('click', (tap) => (window.isStopped = tap.defaultPrevented))")
        travel.tap()
        assert screen.page.evaluate("window.isStopped")
