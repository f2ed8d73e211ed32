"""The author's loop: `tablecast new`, then `tablecast dev` while the file is edited."""

import subprocess
import sys

from playwright.sync_api import expect

from tests.support.cli import output


def test_from_a_new_game_through_an_error_to_its_end(visit, tmp_path):
    output("new", "duel", cwd=tmp_path)
    file = tmp_path / "duel.py"
    flags = ["--port", "0", "--no-open", "--options", '{"botSeconds": 0}', "--think-seconds", "0.02"]
    command = [sys.executable, "-m", "tablecast", "dev", file, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as dev:
        try:
            author = visit(dev.stdout.readline().split()[1])
            work(author, file)
            author.page.close()
        finally:
            dev.kill()


def work(author, file):
    page, source = author.page, file.read_text()
    ann, bob, tv = (page.frame_locator(f"iframe[title={title}]") for title in ("Ann", "Bob", "Television"))

    def hand(seat):
        expect(seat.locator(".as-hand .card")).to_have_count(5)
        return seat.locator(".as-hand .w-words").all_inner_texts()

    first_deal, card = hand(ann), hand(ann)[0]
    assert not {*first_deal} & {*hand(bob)}
    ann.get_by_role("button", name=card, exact=True).click()
    ann.get_by_role("button", name="Play", exact=True).click()
    expect(tv.locator(".last-move")).to_have_text(f"Ann played {card}.")
    assert tv.locator(".as-hand").count() == 0

    file.write_text(source.replace("} played {", "} threw {"))
    expect(bob.locator(".last-move")).to_have_text(f"Ann threw {card}.")

    file.write_text(source.replace("*self.played, move", "*self.playd, move"))
    line = source[: source.index("*self.played, move")].count("\n") + 1
    expect(page.get_by_role("alert")).to_contain_text(
        f"Did you mean `played`? Raised in apply, duel.py line {line}."
    )
    expect(page.locator("mark")).to_contain_text("self.playd")
    file.write_text(source)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(tv.locator(".last-move")).to_have_text(f"Ann played {card}.")

    author.click("Back")
    assert hand(ann) == first_deal
    author.fill("Seed", 7)
    author.click("New game")
    expect(ann.locator(".as-hand .w-words")).not_to_have_text(first_deal)

    page.get_by_label("Who plays Ann").select_option("easy")
    page.get_by_label("Who plays Bob").select_option("hard")
    expect(tv.locator(".summary")).to_be_visible()
    expect(page.locator(".dev-move")).to_have_count(11)
