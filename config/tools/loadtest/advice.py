"""A site's refusals, each with what the person who started the load can do about it."""

LIMITS = {
    "too_many_rooms": "Raise PLAYHALL_MAX_ROOMS, PLAYHALL_MAX_ROOMS_PER_ADDRESS or "
    "PLAYHALL_MAX_ROOMS_PER_USER on the site; for the last, more tokens also help.",
    "too_many_sockets": "Give more tokens, or raise PLAYHALL_MAX_SOCKETS_PER_USER on the site.",
    "room_full": "Ask for fewer --players, or for more seats with --option.",
}
LIMITS_ON_SPECTATORS = {
    "too_many_sockets": "Raise PLAYHALL_MAX_STRANGERS_PER_ADDRESS or PLAYHALL_MAX_STRANGERS "
    "on the site."
}


def explain(code: str, message: str, *, plays: bool = True) -> str:
    advice = (LIMITS if plays else LIMITS_ON_SPECTATORS).get(code, "")
    return f"The site refused ({code}): {message} {advice}".strip()
