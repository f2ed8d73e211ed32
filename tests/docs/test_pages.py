import re
import subprocess

from tablecast.settings import Settings
from tests.support.programs import ROOT, program
from tests.support.server import until

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = {
        page: {
            (page.parent / link).resolve()
            for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
        }
        for page in PAGES
    }
    assert [
        (page.name, link) for page, targets in links.items() for link in targets if not link.exists()
    ] == []
    assert set(PAGES) - links[ROOT / "README.md"] == {ROOT / "README.md"}


def test_every_setting_is_documented_with_its_default(page):
    documented = page("docs/configuration.md").table("Setting")
    assert set(documented) == set(Settings.model_fields)
    for name, field in Settings.model_fields.items():
        if isinstance(field.default, int | float | str) and field.default != "":
            assert documented[name][0] == [str(field.default).lower()], name


def test_the_readmes_game_from_the_shell(page, serve, tmp_path):
    for name in ("mosquitto_sub", "mosquitto_pub"):
        program(name, "apt install mosquitto-clients")
    server = serve(quick_start_seconds=0)
    section = page("README.md").text.split("## A game from the shell")[1]
    watch, play = [
        re.sub(r"(mosquitto_[ps]ub)", rf"\1 -h 127.0.0.1 -p {server.mqtt_port}", block)
        for block in re.findall(r"```sh\n(.*?)```", section, re.DOTALL)[:2]
    ]
    *functions, ann_ready, bob_ready, ann_plays, bob_snaps = play.splitlines()
    screen = tmp_path / "screen"

    def type_in(line, then):
        subprocess.run(["sh", "-e", "-c", "\n".join([*functions, line])], check=True, timeout=30)
        return until(lambda: re.search(then, screen.read_text()), then)

    with screen.open("w") as output, subprocess.Popen(["sh", "-c", f"exec {watch}"], stdout=output) as sub:
        try:
            type_in(ann_ready, "status LOBBY")
            card = type_in(bob_ready, r'moves .*?"card":(\d+)')[1]
            type_in(ann_plays.replace('"card":1', f'"card":{card}'), "snap/timer 5")
            type_in(bob_snaps, "snap/timer 0\n(.*\n)?turn bob")
        finally:
            sub.kill()
