"""The features of the site itself: its public pages, the admin site, accounts and its looks."""

from io import BytesIO

from PIL import Image

from config.tools.client import ToolError
from tests.bench.speed.scenes.features.tour import REGULAR

PASSWORD = "seven green herons"
ALL_TIME = "started_at__gte=2000-01-01+00:00Z&{0}started_at__lt=2999-01-01+00:00Z"
SEARCHES = [f"q={REGULAR}", "q=player+00003", "q=e", "q=nobody", "q=R000005"]
ADMIN_LISTS = {
    "lobby/user": ["", "is_guest__exact=1", "is_muted__exact=1", "o=-3", "q=e", f"q={REGULAR}"],
    "lobby/room": [
        "",
        "state=live",
        "game=duel&private__exact=1",
        "phase__exact=paused",
        *SEARCHES,
    ],
    "lobby/match": [
        "",
        "state=live",
        "state=over",
        "game=duel&rated__exact=1",
        "reason__exact=aborted",
        "reason__exact=abandoned",
        ALL_TIME.format(""),
        *SEARCHES,
        f"q={REGULAR}&game=duel",
    ],
    "lobby/result": [
        "",
        "match__game=duel&match__rated__exact=1",
        "match__reason__exact=aborted",
        "match__reason__exact=abandoned",
        "match__" + ALL_TIME.format("match__"),
        *SEARCHES,
        f"q={REGULAR}&match__game=duel",
    ],
    "lobby/notice": [""],
    "admin/logentry": [""],
}


async def pages(tour):
    visitor = tour.person().client
    await tour.get(tour.stranger, "/accounts/login/", "/accounts/signup/", "/healthz")
    await tour.get(visitor, "/", f"/players/{REGULAR}/", "/leaderboard/reversi/", "/accounts/")
    await tour.get(visitor, "/queue/reversi/", "/static/client/kit.js")
    await tour.get(visitor, "/api/games", "/api/rooms", f"/api/players/{REGULAR}", "/api/schema")
    with tour.timing("socket the hall, until its list"):
        hall = await tour.socket("/ws/hall/")
        await hall.until("hall")
    await hall.close()


async def admin(tour):
    admin, query = tour.administrator, tour.server.site.query
    await tour.get(admin, "/admin/")
    for name, queries in ADMIN_LISTS.items():
        await tour.get(admin, *(f"/admin/{name}/?{each}".rstrip("?") for each in queries))
    ((user,),) = query("select id from lobby_user where username = ?", REGULAR)
    ((match, room),) = query("select id, room_id from lobby_match order by started_at limit 1")
    tour.names |= {"user": user, "match": match, "room": room}
    for kind in ("user", "match", "room"):
        await tour.get(admin, f"/admin/lobby/{kind}/{{{kind}}}/change/")
    for action in ("mute", "unmute", "ban", "unban"):
        await tour.form(admin, "/admin/lobby/user/", action, action=action, _selected_action=user)
    everything = {"action": "export", "select_across": 1, "_selected_action": 1}
    await tour.form(admin, "/admin/lobby/result/", "export all", expect=[200], **everything)


async def accounts(tour):
    await tour.form(tour.client(), "/accounts/guest/", nickname="a guest")
    browser, name, changed = tour.client(), "newcomer", f"{PASSWORD}!"
    twice = {"password1": PASSWORD, "password2": PASSWORD}
    await tour.form(browser, "/accounts/signup/", username=name, **twice)
    await tour.form(browser, "/accounts/logout/")
    await tour.form(browser, "/accounts/login/", username=name, password=PASSWORD)
    await tour.form(browser, "/accounts/", "a token", expect=[200, 302], label="bot")
    twice = {"new_password1": changed, "new_password2": changed}
    await tour.form(browser, "/accounts/password/", old_password=PASSWORD, **twice)
    await tour.form(browser, "/accounts/delete/", password=changed)
    if tour.server.site.query("select id from lobby_user where username = ?", name):
        raise ToolError("The account was not deleted.")  # A lost login would redirect too.


async def languages(tour):
    reader = tour.person().client
    await tour.form(reader, "/language/", language="ar")
    await tour.get(reader, "/?in-arabic", f"/players/{REGULAR}/?in-arabic")


async def branding(tour):
    width, photo = tour.amount(64, 4000), BytesIO()
    Image.effect_noise((width, width * 3 // 4), 20).convert("RGB").save(photo, "JPEG")
    photo.seek(0)
    looks = {"name": "Chess club", "accent": "#2255aa", "logo": photo}
    await tour.form(tour.administrator, "/admin/lobby/branding/", **looks)
    await tour.get(tour.stranger, "/?with-a-logo", "/manifest.webmanifest")
